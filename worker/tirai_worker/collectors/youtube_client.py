"""Calls to the YouTube Data API, with their quota counted and their errors sorted."""

import json
from datetime import UTC, datetime, timedelta
from functools import cache
from http.client import HTTPException
from typing import Any
from urllib.parse import urlencode

import httplib2
import requests
from googleapiclient.discovery import build
from googleapiclient.errors import HttpError

from tirai_worker.budgets import next_reset
from tirai_worker.collectors.base import Pause, Retry, ServiceError, Skip
from tirai_worker.collectors.client import TIMEOUT, Client, Json, Login, Unauthorized, silence
from tirai_worker.collectors.services import HOW_TO_GET_A_KEY

_BAD_KEY = {
    "keyInvalid",
    "keyExpired",
    "accessNotConfigured",
    "ipRefererBlocked",
    "SERVICE_DISABLED",
}
_SKIPS = {
    "commentsDisabled": ("comments_disabled", "Comments are turned off."),
    "videoNotFound": ("not_found", "The video was not found: it is deleted or private."),
    "channelNotFound": ("not_found", "The channel was not found."),
    "playlistNotFound": ("not_found", "The playlist was not found: it is deleted or private."),
    "commentNotFound": ("not_found", "The comment was not found."),
    "liveChatEnded": ("chat_ended", "The live chat has ended."),
    "liveChatNotFound": ("no_live_chat", "The live chat was not found."),
    "liveChatDisabled": ("no_live_chat", "Live chat is turned off."),
}


@cache
def _resource(origin: str, name: str) -> Any:
    """Only builds requests, so threads may share it."""
    options = {"api_endpoint": origin}
    api = build(
        "youtube", "v3", http=httplib2.Http(), static_discovery=True, client_options=options
    )
    return getattr(api, name)()


class YouTubeClient(Client):
    """`spent` is in quota units."""

    platform = "youtube"

    def __init__(self, access: str | Login, origin: str) -> None:
        super().__init__(access)
        self._origin = f"{origin}/"
        self._http = httplib2.Http(timeout=TIMEOUT)
        self._http.follow_redirects = False
        self._session = requests.Session()

    def call(self, method: str, cost: int = 1, **parameters: Any) -> Json:
        """Call a method such as `commentThreads.list`."""
        resource, verb = method.split(".")
        request = getattr(_resource(self._origin, resource), verb)(**parameters)
        return self._signed(lambda: self._execute(request, cost))

    def look_up(self, method: str, **parameters: Any) -> list[Json]:
        """Items that are good to have, such as titles; none if the call fails."""
        try:
            return self.call(method, **parameters).get("items", [])
        except ServiceError:
            return []

    def request(self, uri: str, method: str, *, headers: dict[str, str], body: Any = None) -> Any:
        """The transport that googleapiclient sends through."""
        if self.key:
            uri += ("&" if "?" in uri else "?") + urlencode({"key": self.key})
            return self._http.request(uri, method, body=body, headers=headers)
        # httplib2 would send an action again if its answer were lost; requests would log a key.
        headers = headers | {"authorization": f"Bearer {self._secret}"}
        answer = self._session.request(method, uri, data=body, headers=headers, timeout=TIMEOUT)
        return httplib2.Response({**answer.headers, "status": answer.status_code}), answer.content

    def close(self) -> None:
        self._http.close()
        self._session.close()

    def _execute(self, request: Any, cost: int) -> Json:
        try:
            answer = request.execute(http=self)
        except HttpError as error:
            failure = self._explain(error)
            if not isinstance(failure, Pause | Unauthorized):
                self.spent += cost
            raise failure from None
        except (OSError, HTTPException, httplib2.HttpLib2Error, ValueError) as error:
            self.close()
            raise silence("YouTube", error) from None
        self.spent += cost
        if answer and not isinstance(answer, dict) or answer == "" and request.method == "GET":
            raise Retry("unavailable", "YouTube's answer could not be read.")
        return answer or {}

    def _explain(self, error: HttpError) -> Exception:
        status = error.status_code
        try:
            body = json.loads(error.content)["error"]
            details = [*body.get("errors", []), *body.get("details", [])]
            reasons = [str(detail["reason"]) for detail in details if "reason" in detail]
            words = str(body.get("message", ""))
        except ValueError, KeyError, TypeError, AttributeError:
            reasons, words = [], ""
        said = self._quote(f"{status} {reasons[0] if reasons else ''}: {words}").rstrip(" :.")
        if status == 401:
            return Unauthorized()
        if {"quotaExceeded", "dailyLimitExceeded"}.intersection(reasons):
            message = "Today's YouTube quota is used up. It comes back at midnight Pacific time."
            return Pause("quota", message, next_reset("youtube"))
        if status == 429 or {"rateLimitExceeded", "userRateLimitExceeded"}.intersection(reasons):
            after = error.resp.get("retry-after", "")
            until = datetime.now(UTC) + timedelta(seconds=int(after) if after.isdigit() else 5)
            return Pause("rate_limit", "YouTube asked Tirai to slow down.", until)
        if "API key" in words or any(r in _BAD_KEY or r.startswith("API_KEY") for r in reasons):
            return self._bad_key(f" ({said})")
        for reason in reasons:
            if reason in _SKIPS:
                return Skip(*_SKIPS[reason])
        if status in (403, 404):
            return Skip("forbidden" if status == 403 else "not_found", f"YouTube refused ({said}).")
        code = "bad_page_token" if "invalidPageToken" in reasons else "failed"
        return Retry("unavailable" if status >= 500 else code, f"YouTube failed ({said}).")

    def _bad_key(self, said: str = "") -> Pause:
        return Pause("bad_key", f"YouTube refused the API key{said}. {HOW_TO_GET_A_KEY['youtube']}")
