"""Collects an X conversation, an account's mentions or a search."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta

from tirai_worker.collectors.base import (
    Comment,
    Cursor,
    Notice,
    Page,
    Pause,
    Retry,
    ServiceError,
    Skip,
)
from tirai_worker.collectors.client import Json
from tirai_worker.collectors.paging import turn_page
from tirai_worker.collectors.services import most_for_a_post
from tirai_worker.collectors.targets import Target
from tirai_worker.collectors.x_client import XClient
from tirai_worker.collectors.x_posts import read_posts

ROUND_SECONDS = 15.0
_SMALLEST_PAGE = 10
_RECENT = timedelta(days=7)


class XCollector:
    """Cursor: what was `found` out about the target, the `paging` and `newest` id of the pass in
    progress, and the `since_id` that the last pass reached, so that nothing is bought twice."""

    def __init__(
        self, client: XClient, target: Target, *, watch: bool = False, budget: int | None = None
    ) -> None:
        self.client = client
        self.target = target
        self.watch = watch
        self.budget = budget

    def pages(self, cursor: Cursor) -> Iterator[Page]:
        return self.client.billed(self._pages(cursor))

    def _pages(self, cursor: Cursor) -> Iterator[Page]:
        if "found" not in cursor:
            self._affordable(_SMALLEST_PAGE)
            page = self._find()
            cursor = page.cursor
            yield page
        while True:
            page = self._step(cursor)
            yield page
            if page.done or page.wait:
                return
            cursor = page.cursor

    def _affordable(self, least: int) -> int:
        """How many posts may be asked for, were each by a new author."""
        if self.budget is None:
            return 100
        count = (self.budget - self.client.spent) // most_for_a_post(names=self.client.names)
        if count < least:
            raise Pause("x_budget", "The spending cap for X is reached. Raise it to go on.")
        return min(count, 100)

    def _step(self, cursor: Cursor) -> Page:
        found, paging = cursor["found"], cursor.get("paging") or {}
        started = cursor["started"] if paging else datetime.now(UTC).timestamp()
        try:
            answer = self._list(cursor, paging.get("token"))
        except Skip as skip:
            return self._recover(cursor, skip)
        page = read_posts(self.client, answer, found.get("owner"), found.get("root"))
        ids = [comment.id for comment in page.comments]
        if not ids and not paging and not cursor.get("passes"):
            if found.get("missing"):
                raise Skip("not_found", "The post was not found: it is deleted or protected.")
            if page.notices and "meta" not in answer:
                raise Skip("forbidden", f"X refused ({page.notices[0].message}).")

        newest = newest_id(*ids, cursor.get("newest"))
        token = answer.get("meta", {}).get("next_token")
        if self.watch and not cursor.get("passes") and "root" not in found:
            token = None  # a watch on a query does not buy its whole past
        if following := turn_page(paging, token, ids, page, self.target.ref):
            page.cursor = cursor | {"paging": following, "newest": newest, "started": started}
            page.wait = 1 if found.get("archive") else 0  # the archive allows a request a second
            return page
        page.cursor = {
            "found": found | {"archive": None},
            "since_id": newest_id(newest, cursor.get("since_id")),
            "passes": cursor.get("passes", 0) + 1,
        }
        page.done = not self.watch
        if self.watch:
            page.wait, page.swept_at = ROUND_SECONDS, datetime.fromtimestamp(started, UTC)
        return page

    def _list(self, cursor: Cursor, token: str | None) -> Json:
        found, api = cursor["found"], self.client.api
        since = "since_id" if cursor.get("since_id") else "start_time"
        common = self.client.fields | {
            "max_results": self._affordable(_SMALLEST_PAGE),
            since: cursor.get(since),
        }
        if "query" not in found:
            mentions = api.get_users_mentions
            return self.client.call(mentions, found["owner"], pagination_token=token, **common)
        search = api.search_recent_tweets
        if found.get("archive"):
            search, common["start_time"] = api.search_all_tweets, found["archive"]
        return self.client.call(search, found["query"], next_token=token, **common)

    def _recover(self, cursor: Cursor, skip: Skip) -> Page:
        found = cursor["found"]
        if skip.code == "bad_query" and cursor.get("paging"):
            raise Retry("failed", str(skip))  # the same query gave the earlier pages
        if found.get("archive") and not cursor.get("paging"):
            message = f"Only the last 7 days were read: the archive is closed to this app. {skip}"
            notice = Notice("recent_only", found["root"], message)
            return Page([], cursor | {"found": found | {"archive": None}}, notices=[notice])
        if any(cursor.get(name) and name in str(skip) for name in ("since_id", "start_time")):
            # It has left the 7 days that search covers, as has all that was read before it.
            return Page([], cursor | {"since_id": None, "start_time": None})
        raise skip

    def _find(self) -> Page:
        if self.target.kind == "conversation":
            return self._find_conversation(self.target.ref)
        if self.target.kind != "mentions":
            return Page([], {"found": {"query": self.target.ref}}, title=self.target.ref)
        user = self.client.call(self.client.api.get_user, username=self.target.ref).get("data")
        if not user:
            raise Skip("not_found", f"No X account is called @{self.target.ref}.")
        self.client.charge([], [user])
        return Page([], {"found": {"owner": user["id"]}}, title=f"@{self.target.ref}")

    def _find_conversation(self, root: str) -> Page:
        post, missing = self._look_up(root)
        if post and post.container_id and post.container_id != root:
            root = post.container_id  # the link was to a reply
            post, _ = self._look_up(root)
        found: Cursor = {"root": root, "query": f"conversation_id:{root}", "missing": missing}
        page = Page([], {"found": found})
        if post:
            found["owner"] = post.author_id
            if post.published_at and post.published_at < datetime.now(UTC) - _RECENT:
                found["archive"] = timestamp(post.published_at)
            if post.author_name:
                page.title = page.titles[root] = post.author_name
        elif not missing:
            message = "The first post could not be looked up, so only the last 7 days were read."
            page.notices.append(Notice("recent_only", root, message))
        return page

    def _look_up(self, post_id: str) -> tuple[Comment | None, bool]:
        """The post if it can be had, and whether X said that it is gone."""
        try:
            answer = self.client.call(self.client.api.get_tweet, post_id, **self.client.fields)
        except ServiceError as error:
            if isinstance(error, Pause):
                raise
            return None, False
        page = read_posts(self.client, answer, None)
        return (page.comments[0], False) if page.comments else (None, bool(page.notices))


def timestamp(time: datetime) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ")


def newest_id(*ids: str | None) -> str | None:
    """Ids rise with time."""
    return max(filter(None, ids), key=lambda digits: (len(digits), digits), default=None)
