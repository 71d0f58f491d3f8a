"""What the YouTube and X clients share: signing in, counting the cost and keeping secrets."""

from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, Protocol

from tirai_worker.collectors.base import Page, Pause, Retry, ServiceError

Json = dict[str, Any]

TIMEOUT = 30.0
NAMES = {"youtube": "YouTube", "x": "X"}


class Login(Protocol):
    """The owner's OAuth grant."""

    def token(self) -> str:
        """An access token that should be good."""

    def renew(self, refused: str) -> str:
        """Another one, after the service refused this one."""


class Unauthorized(Exception):
    """HTTP 401."""


def reconnect(platform: str) -> Pause:
    hint = " Google ends logins after 7 days while its project is in Testing."
    return Pause(
        "reconnect",
        f"The {NAMES[platform]} login has expired. Connect it again in the dashboard."
        + (hint if platform == "youtube" else ""),
    )


def silence(service: str, error: Exception) -> Retry:
    """`unreachable` if the request surely never left, or else `no_answer`.

    Only the error's type is told, because its text may hold the address with the key.
    """
    from urllib3.exceptions import MaxRetryError

    never_left = bool(error.args) and isinstance(error.args[0], MaxRetryError)
    message = f"{service} did not answer ({type(error).__name__})."
    return Retry("unreachable" if never_left else "no_answer", message)


def parse_time(text: str | None) -> datetime | None:
    try:
        time = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    return time.astimezone(UTC) if time.tzinfo else time.replace(tzinfo=UTC)


class Client:
    """Holds a key or a login. One thread uses it at a time.

    Subclasses add the secret in their transport, below the vendor's library, which would
    otherwise put it in its logs and exceptions.
    """

    platform: str

    def __init__(self, access: str | Login) -> None:
        self.key = access if isinstance(access, str) else None
        self.login = None if isinstance(access, str) else access
        self.spent = 0
        self._billed = 0
        self._secret = self.key or ""

    def take_cost(self) -> int:
        """What was spent since this was last asked."""
        cost, self._billed = self.spent - self._billed, self.spent
        return cost

    def billed(self, pages: Iterator[Page]) -> Iterator[Page]:
        """The pages, and any error that ends them, each with its cost."""
        try:
            for page in pages:
                page.cost = self.take_cost()
                yield page
        except ServiceError as error:
            error.cost = self.take_cost()
            raise
        finally:
            self.close()

    def close(self) -> None:
        raise NotImplementedError

    def _signed[T](self, send: Callable[[], T]) -> T:
        """Send, and once more with a renewed login if the service refuses the first."""
        if self.login:
            self._secret = self.login.token()
        try:
            return send()
        except Unauthorized:
            if not self.login:
                raise self._bad_key() from None
        self._secret = self.login.renew(self._secret)
        try:
            return send()
        except Unauthorized:
            raise reconnect(self.platform) from None

    def _bad_key(self) -> Pause:
        raise NotImplementedError

    def _quote(self, message: object) -> str:
        """The service's own words, made safe to store and show."""
        return " ".join(str(message).replace(self._secret, "[secret]").split())[:300]
