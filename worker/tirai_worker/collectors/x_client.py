"""Calls to the X API, with their price counted and their errors sorted."""

import logging
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

import requests
import tweepy
from requests.adapters import HTTPAdapter

from tirai_worker.collectors.base import Pause, Retry, Skip
from tirai_worker.collectors.client import TIMEOUT, Client, Json, Login, Unauthorized, silence
from tirai_worker.collectors.services import HOW_TO_GET_A_KEY, POST_PRICE, USER_PRICE

TWEEPY_ORIGIN = "https://api.twitter.com"
_FIELDS = "author_id,conversation_id,created_at,note_tweet,referenced_tweets"

# Below this level tweepy logs whole answers, with people's text in them.
logging.getLogger("tweepy.client").setLevel(logging.INFO)


class _Transport(HTTPAdapter):
    """Gives tweepy's requests the right origin, a time-out and the token."""

    def __init__(self, origin: str, token: Callable[[], str]) -> None:
        super().__init__()
        self._origin = origin
        self._token = token

    def send(self, request: Any, *args: Any, **options: Any) -> requests.Response:
        request = request.copy()
        request.url = self._origin + request.url.removeprefix(TWEEPY_ORIGIN)
        request.headers["Authorization"] = f"Bearer {self._token()}"
        options["timeout"] = TIMEOUT
        options["proxies"] = requests.utils.get_environ_proxies(request.url)
        return super().send(request, *args, **options)


class XClient(Client):
    """`spent` is in thousandths of a dollar, at list price."""

    platform = "x"

    def __init__(self, access: str | Login, origin: str, *, names: bool) -> None:
        super().__init__(access)
        self.names = names
        self.fields = {"tweet_fields": _FIELDS} | ({"expansions": "author_id"} if names else {})
        self.api = tweepy.Client("", return_type=dict)
        self.rules = tweepy.StreamingClient("", return_type=dict)
        self.rules.session = self.api.session
        transport = _Transport(origin, lambda: self._secret)
        self.api.session.mount(f"{TWEEPY_ORIGIN}/", transport)
        self._bought: set[tuple[int, str]] = set()
        self._day = datetime.now(UTC).date()

    def call[T](self, method: Callable[..., T], *arguments: Any, **parameters: Any) -> T:
        """Call a method of `api` or `rules`."""
        return self._signed(lambda: self._execute(method, arguments, parameters))

    def open_stream(self, parameters: dict[str, str]) -> requests.Response:
        """The filtered stream; tweepy's own loop would reconnect for ever, even on 401 and 402."""

        def connect() -> requests.Response:
            url = f"{TWEEPY_ORIGIN}/2/tweets/search/stream"
            query = {name.replace("_", "."): value for name, value in parameters.items()}
            response = self.api.session.get(url, params=query, stream=True)
            if response.status_code != 200:
                raise tweepy.HTTPException(response)
            return response

        return self.call(connect)

    def charge(self, posts: list[Json], users: list[Json]) -> None:
        """Count what an answer held. X bills each post and user once a UTC day."""
        if self._day != (today := datetime.now(UTC).date()):
            self._day, self._bought = today, set()
        items = {(POST_PRICE, p["id"]) for p in posts} | {(USER_PRICE, u["id"]) for u in users}
        self.spent += sum(price for price, _ in items - self._bought)
        self._bought |= items

    def describe(self, problem: Json) -> str:
        """One entry of an answer's `errors`."""
        return self._quote(problem.get("detail") or problem.get("message") or problem.get("title"))

    def close(self) -> None:
        self.api.session.close()

    def _execute[T](self, method: Callable[..., T], arguments: Any, parameters: Any) -> T:
        try:
            return method(*arguments, **parameters)
        except tweepy.HTTPException as error:
            raise self._explain(error) from None
        except requests.RequestException as error:
            raise silence("X", error) from None

    def _explain(self, error: tweepy.HTTPException) -> Exception:
        response = error.response
        status, body, said = response.status_code, response.text.lower(), self._quote(error)
        if status == 401:
            return Unauthorized()
        if status == 402:
            return Pause("x_credits", "The X credits are used up. Buy more, then resume.")
        if status == 429 and ("usage-capped" in body or "usagecap" in body):
            message = "The X app has reached its usage cap. Resume when X has lifted it."
            return Pause("x_usage_cap", message)
        if status == 429:
            now, reset = datetime.now(UTC), response.headers.get("x-rate-limit-reset", "")
            until = datetime.fromtimestamp(int(reset), UTC) if reset.isdigit() else now
            until = max(until, now + timedelta(seconds=1 if reset else 15))
            return Pause("rate_limit", "X asked Tirai to slow down.", until)
        codes = {400: "bad_query", 403: "forbidden", 404: "not_found", 501: "not_found"}
        if status in codes:
            return Skip(codes[status], f"X refused ({said}).")
        return Retry("unavailable", f"X failed ({said}).")

    def _bad_key(self) -> Pause:
        return Pause("bad_key", f"X refused the bearer token. {HOW_TO_GET_A_KEY['x']}")
