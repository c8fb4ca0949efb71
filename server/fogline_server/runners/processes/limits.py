"""What one bot may use in one match."""

from collections.abc import Mapping
from typing import Any

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, SettingsConfigDict

from fogline_server.errors import BadInput

MB = 2**20


class Limits(BaseSettings):
    """A tournament's `[limits]`, with defaults from the environment: FOGLINE_BOT_MEMORY_MB etc."""

    model_config = SettingsConfigDict(env_prefix="FOGLINE_BOT_", env_ignore_empty=True, frozen=True)

    memory_mb: int = Field(default=1024, ge=16, le=2**24)
    #: Threads count too.
    processes: int = Field(default=128, ge=4, le=2**16)
    #: What it writes. Only a sandbox can hold it to this.
    disk_mb: int = Field(default=256, ge=1, le=2**24)
    output_mb: int = Field(default=16, ge=1, le=2**24)
    #: Its own files, unpacked.
    size_mb: int = Field(default=512, ge=1, le=2**24)
    #: CPU time to build it, and to load it.
    build_s: int = Field(default=120, ge=1, le=86_400)


def read_limits(given: Mapping[str, Any] | None = None) -> Limits:
    try:
        # Keys that start with _ would be taken as options of the settings' reader.
        if odd := [name for name in given or () if name not in Limits.model_fields]:
            raise BadInput(f"limits.{odd[0]}: the limits are {', '.join(Limits.model_fields)}")
        return Limits(**(given or {}))
    except ValidationError as error:
        first = error.errors()[0]
        name = str(first["loc"][0])
        place = f"limits.{name}" if name in (given or ()) else f"FOGLINE_BOT_{name.upper()}"
        raise BadInput(f"{place}: {first['msg']}") from None
