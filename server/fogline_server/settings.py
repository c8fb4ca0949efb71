"""The server's settings, each read from an environment variable named FOGLINE_*."""

from pathlib import Path
from typing import Literal, Self, TypeAlias

from pydantic import Field, SecretStr, model_validator
from pydantic_settings import BaseSettings, SettingsConfigDict
from sqlalchemy import URL, make_url

Registration: TypeAlias = Literal["open", "invite", "closed"]
Uploaders: TypeAlias = Literal["everyone", "entrants", "nobody"]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="FOGLINE_", env_ignore_empty=True)

    data_dir: Path = Path("data")
    database_url: str | None = Field(default=None, repr=False)
    admin_token: SecretStr | None = None
    registration: Registration = "open"
    invite_code: SecretStr | None = None
    #: Names with commas, for `OfferedGames.parse`.
    games: str = ""
    device: Literal["cpu", "cuda"] = "cpu"
    log_format: Literal["text", "json"] = "text"
    nats_url: SecretStr | None = None
    #: How many of NATS's servers keep the queue of jobs. JetStream allows five.
    nats_replicas: int = Field(default=1, ge=1, le=5)
    #: The most matches that one node of a cluster hosts.
    capacity: int = Field(default=2000, ge=0)
    #: Who may upload, until the organizer says otherwise on the site.
    uploads: Uploaders = "everyone"
    upload_mb: int = Field(default=100, ge=1)
    #: For each bot, as the next is.
    uploads_per_day: int = Field(default=25, ge=1)
    storage_mb: int = Field(default=500, ge=1)
    log_days: float = Field(default=14, ge=0, le=36_500)
    #: One more token for runners, for those that are set up together with the server.
    runner_token: SecretStr | None = Field(default=None, min_length=32)
    #: A runner that is silent for this long has its matches given to another.
    runner_timeout_s: float = Field(default=15, ge=3, le=3600)

    @model_validator(mode="after")
    def _require_invite_code(self) -> Self:
        if self.registration == "invite" and self.invite_code is None:
            raise ValueError("FOGLINE_REGISTRATION=invite needs FOGLINE_INVITE_CODE")
        return self

    @property
    def database(self) -> URL:
        if self.database_url:
            return make_url(self.database_url)
        return URL.create("sqlite", database=str(self.data_dir.expanduser() / "fogline.db"))
