"""Follows X's filtered stream, and fills each gap between connections by searching."""

import json
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import requests
import tweepy

from tirai_worker.collectors.base import Cursor, Page, Pause, Retry, Skip
from tirai_worker.collectors.client import Json
from tirai_worker.collectors.x import XCollector, newest_id, timestamp
from tirai_worker.collectors.x_posts import read_posts

TAG = "tirai"
RECONNECT_SECONDS = 2.0


class XStreamCollector(XCollector):
    """X allows one connection. While another holds it, this watch polls search instead."""

    def _pages(self, cursor: Cursor) -> Iterator[Page]:
        self._affordable(1)
        rules = self.client.call(self.client.rules.get_rules).get("data", [])
        known = next((rule for rule in rules if rule["value"] == self.target.ref), None)
        rule = known or self._add_rule()
        try:
            stream = self.client.open_stream(self.client.fields)
        except Pause as pause:
            if pause.code != "rate_limit":
                raise
            # Left in place, the rule would bill its posts to the other connection.
            self._remove_rules([rule])
            yield from super()._pages(cursor)
            return
        with stream:
            self._remove_rules([other for other in rules if other is not known])
            if cursor.get("since_id") or cursor.get("start_time"):
                for page in super()._pages(cursor):
                    cursor = page.cursor
                    yield replace(page, wait=0)
            yield from self._follow(stream, rule, cursor)

    def _follow(self, stream: requests.Response, rule: Json, cursor: Cursor) -> Iterator[Page]:
        # Until a post gives an id, a gap is searched by time, which X wants 10 seconds old.
        start = timestamp(datetime.now(UTC) - timedelta(seconds=10))
        cursor = {"found": {"query": self.target.ref}, "passes": 1, "start_time": start, **cursor}
        yield Page([], cursor, title=self.target.ref, swept_at=datetime.now(UTC))
        try:
            for line in stream.iter_lines(chunk_size=None if stream.raw.chunked else 1):
                message = json.loads(line) if line.strip() else {}
                page = read_posts(self.client, message, None)
                matched = [match["id"] for match in message.get("matching_rules", [rule])]
                if rule["id"] not in matched:
                    page.comments = []
                ids = [comment.id for comment in page.comments]
                cursor = cursor | {"since_id": newest_id(*ids, cursor.get("since_id"))}
                yield replace(page, cursor=cursor, swept_at=datetime.now(UTC))
                self._affordable(1)
        except (requests.RequestException, ValueError) as error:
            raise Retry("unreachable", f"X's stream broke ({type(error).__name__}).") from None
        yield Page([], cursor, wait=RECONNECT_SECONDS)

    def _add_rule(self) -> Json:
        rule = tweepy.StreamRule(self.target.ref, TAG)
        answer = self.client.call(self.client.rules.add_rules, rule)
        if not answer.get("data"):
            said = "; ".join(map(self.client.describe, answer.get("errors", [])))
            raise Skip("bad_query", f"X refused the stream rule ({said}).")
        return answer["data"][0]

    def _remove_rules(self, rules: list[Json]) -> None:
        """Rules that other programs made stay."""
        if ids := [rule["id"] for rule in rules if rule.get("tag") == TAG]:
            self.client.call(self.client.rules.delete_rules, ids)
