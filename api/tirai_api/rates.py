"""Requests a minute for each key, counted in Redis when there is one, else in this process."""

import math
import time

from limits import RateLimitItemPerMinute
from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage
from limits.strategies import FixedWindowRateLimiter

from tirai.settings import Settings
from tirai_api.errors import Failure
from tirai_worker.keys import Key

_REDIS_TIMEOUT = 0.25
_REDIS_REST = 5.0  # seconds without Redis after it failed, so that requests do not wait for it


class RateLimiter:
    def __init__(self, settings: Settings) -> None:
        self._default = settings.rate_limit
        self._own = self._shared = FixedWindowRateLimiter(MemoryStorage())
        self._rest_until = 0.0
        if settings.redis_url:
            url = settings.redis_url.replace("unix://", "redis+unix://")
            storage = RedisStorage(
                url,
                key_prefix="tirai:rates",
                wrap_exceptions=True,
                socket_timeout=_REDIS_TIMEOUT,
                socket_connect_timeout=_REDIS_TIMEOUT,
            )
            self._shared = FixedWindowRateLimiter(storage)

    def count(self, key: Key) -> None:
        """Count one request, and refuse it if the key is past its limit."""
        limit = key.rate_limit
        if limit is None:
            limit = 0 if key.scope == "owner" else self._default
        if not limit:
            return
        if time.monotonic() >= self._rest_until:
            try:
                _hit(self._shared, key, limit)
                return
            except StorageError:
                self._rest_until = time.monotonic() + _REDIS_REST
        _hit(self._own, key, limit)


def _hit(limiter: FixedWindowRateLimiter, key: Key, limit: int) -> None:
    item = RateLimitItemPerMinute(limit)
    if not limiter.hit(item, key.prefix, str(key.id)):
        reset = limiter.get_window_stats(item, key.prefix, str(key.id)).reset_time
        wait = max(1, math.ceil(reset - time.time()))
        message = f"This key may make {limit} requests a minute. Try again in {wait} s."
        raise Failure(429, message, headers={"Retry-After": str(wait)})
