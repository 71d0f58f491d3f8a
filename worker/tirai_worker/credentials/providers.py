"""Google's and X's OAuth 2 endpoints."""

import time
from dataclasses import dataclass
from typing import Any

from tirai.settings import Settings
from tirai_worker.collectors.base import Retry, Skip
from tirai_worker.collectors.client import NAMES, TIMEOUT, Json
from tirai_worker.collectors.services import X_ORIGIN


@dataclass(frozen=True)
class Provider:
    platform: str
    authorize_url: str
    token_url: str
    revoke_url: str
    scope: str  # the one that acting needs
    parameters: dict[str, str]

    def grant(self, client: Json, **form: str) -> Json:
        """Tokens for a code or a refresh token. `Skip` means that the grant was refused."""
        status, answer = self.post(self.token_url, client, form)
        name = NAMES[self.platform]
        if status in (400, 401, 403):
            error = str(answer.get("error"))
            code = "bad_client" if error in ("invalid_client", "unauthorized_client") else "refused"
            raise Skip(code, f"{name} refused ({error if error.isidentifier() else status}).")
        if "access_token" not in answer:
            raise Retry("unavailable", f"{name}'s login service failed ({status}).")
        tokens = {k: answer[k] for k in ("access_token", "refresh_token", "scope") if k in answer}
        return tokens | {"expires_at": time.time() + float(answer.get("expires_in", 3600))}

    def post(self, url: str, client: Json, form: dict[str, str]) -> tuple[int, Json]:
        import requests

        options: dict[str, Any] = {"data": form | {"client_id": client["id"]}}
        if client["secret"] and self.platform == "x":
            options["auth"] = (client["id"], client["secret"])
        elif client["secret"]:
            options["data"]["client_secret"] = client["secret"]
        try:
            response = requests.post(url, timeout=TIMEOUT, allow_redirects=False, **options)
            return response.status_code, response.json() if response.content else {}
        except requests.RequestException as error:
            message = f"{NAMES[self.platform]}'s login service did not answer"
            raise Retry("unreachable", f"{message} ({type(error).__name__}).") from None


def provider(settings: Settings, platform: str) -> Provider:
    if platform == "youtube":
        origin = (settings.youtube_oauth_url or "https://oauth2.googleapis.com").rstrip("/")
        scope = "https://www.googleapis.com/auth/youtube.force-ssl"
        return Provider(
            platform,
            "https://accounts.google.com/o/oauth2/v2/auth",
            f"{origin}/token",
            f"{origin}/revoke",
            scope,
            {"scope": scope, "access_type": "offline", "prompt": "consent"},
        )
    origin = (settings.x_api_url or X_ORIGIN).rstrip("/")
    return Provider(
        platform,
        "https://x.com/i/oauth2/authorize",
        f"{origin}/2/oauth2/token",
        f"{origin}/2/oauth2/revoke",
        "tweet.moderate.write",
        {"scope": "tweet.read users.read tweet.moderate.write offline.access"},
    )
