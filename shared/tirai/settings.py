"""Every setting, read from `TIRAI_*` environment variables."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any, Literal

from platformdirs import user_data_path
from pydantic import Field, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from tirai.errors import TiraiError

MEGABYTE = 1024 * 1024


class Settings(BaseSettings):
    """An empty variable counts as unset."""

    model_config = SettingsConfigDict(
        env_prefix="TIRAI_", env_ignore_empty=True, hide_input_in_errors=True
    )

    home: Path = Field(
        default_factory=lambda: user_data_path("tirai", appauthor=False),
        description="The data folder.",
    )
    database_url: str | None = Field(
        default=None, repr=False, description="A PostgreSQL or SQLite URL; else SQLite in home."
    )
    redis_url: str | None = Field(
        default=None, repr=False, description="Jobs run on RQ workers when this is set."
    )
    model: Path | None = Field(default=None, description="A model file to use.")
    corpora: Path | None = Field(default=None, description="The folder of training corpora.")
    allowed_hosts: Annotated[list[str], NoDecode] = Field(
        default=[], description="Host names that the server answers to, separated by commas."
    )
    secret_key: SecretStr | None = Field(
        default=None, description="Encrypts stored credentials; made at first start if unset."
    )

    youtube_api_key: SecretStr | None = Field(default=None, description="Reads YouTube comments.")
    youtube_api_url: str | None = Field(default=None, description="Replaces YouTube's origin.")
    youtube_oauth_url: str | None = Field(
        default=None, description="Replaces the origin of Google's token service."
    )
    youtube_daily_quota: int = Field(
        default=10_000, gt=0, description="The units that the Google Cloud project has each day."
    )
    x_bearer_token: SecretStr | None = Field(default=None, description="Reads posts on X.")
    x_api_url: str | None = Field(default=None, description="Replaces X's origin.")
    x_budget: float = Field(
        default=5.0, gt=0, description="US dollars that a scan, or a watch each day, may cost."
    )
    x_author_names: bool = Field(
        default=True, description="Buy authors' names from X; without them a post costs a third."
    )

    rate_limit: int = Field(
        default=6000, ge=0, description="Requests a minute for each API key; 0 for no limit."
    )
    max_upload_mb: int = Field(default=200, gt=0, description="The largest upload over HTTP.")
    lease_seconds: float = Field(
        default=20.0, ge=1, description="How long a silent worker keeps its job."
    )
    log_level: Literal["debug", "info", "warning", "error"] = Field(
        default="info", description="The least serious log line that is written."
    )
    log_format: Literal["auto", "text", "json"] = Field(
        default="auto", description="auto is text on a terminal, and JSON lines elsewhere."
    )

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _split_hosts(cls, value: Any) -> Any:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("log_level", "log_format", mode="before")
    @classmethod
    def _any_case(cls, value: str) -> str:
        return value.lower()

    @field_validator("home")
    @classmethod
    def _absolute(cls, value: Path) -> Path:
        return value.expanduser().absolute()

    def make_home(self) -> Path:
        """The data folder, created so that only its owner can read it."""
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise TiraiError(
                f"Cannot create the data folder {self.home}: {error.strerror}. Set TIRAI_HOME."
            ) from None
        return self.home

    def get_secret_key(self) -> str:
        """`secret_key`, or else the one in the data folder, which the first caller makes."""
        if self.secret_key:
            return self.secret_key.get_secret_value()
        path = self.make_home() / "secret.key"
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=self.home) as draft:
                draft.write(secrets.token_urlsafe(32))
                draft.flush()
                os.fsync(draft.fileno())
                with suppress(FileExistsError):  # another process was first
                    os.link(draft.name, path)
        return path.read_text().strip()


def load_settings(**overrides: Any) -> Settings:
    """The settings, or a `TiraiError` that names each bad variable."""
    try:
        return Settings(**overrides)
    except ValidationError as error:
        faults = [f"TIRAI_{str(e['loc'][0]).upper()}: {e['msg']}" for e in error.errors()]
        raise TiraiError("; ".join(faults)) from None
