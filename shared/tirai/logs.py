"""Structured logs on standard error: `log.info("event", extra={"scan": 3})`."""

import json
import logging
import re
import sys
from datetime import UTC, datetime

from tirai.settings import Settings

_STANDARD_FIELDS = {*vars(logging.makeLogRecord({})), "message", "asctime"}
_SECRET = re.compile(
    r"(\b(?:key|token|access_token|password)=|\bBearer |://[^\s:/@]*:(?=[^\s/]*@))[^\s&\"'@\\]+"
)


def redact(text: str) -> str:
    """The text without the keys, tokens and passwords that URLs and headers carry."""
    return _SECRET.sub(r"\1***", text)


class Formatter(logging.Formatter):
    """One JSON object a line, or the same fields as text."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self.as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        time = datetime.fromtimestamp(record.created, UTC)
        level, event = record.levelname.lower(), record.getMessage()
        fields = {key: value for key, value in vars(record).items() if key not in _STANDARD_FIELDS}
        trace = self.formatException(record.exc_info) if record.exc_info else None
        if self.as_json:
            line = {"time": time.isoformat(), "level": level, "logger": record.name, "event": event}
            line |= fields | ({"traceback": trace} if trace else {})
            return redact(json.dumps(line, default=str))
        pairs = "".join(f" {key}={value!r}" for key, value in fields.items())
        text = f"{time.astimezone():%H:%M:%S} {level:<7} {event}{pairs}"
        return redact(f"{text}\n{trace}" if trace else text)


def configure_logging(settings: Settings) -> None:
    """The level applies to Tirai alone, because other libraries print tokens when debugging."""
    auto = "text" if sys.stderr.isatty() else "json"
    chosen = auto if settings.log_format == "auto" else settings.log_format
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(as_json=chosen == "json"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.getLogger("googleapiclient").setLevel(logging.ERROR)  # warns of refusals that we handle
    for package in ("tirai", "tirai_worker", "tirai_api", "tirai_cli"):
        logging.getLogger(package).setLevel(settings.log_level.upper())
