"""Who may upload, how much, and how fast the ladders play."""

import math
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from pydantic import BaseModel, ConfigDict, Field

from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller
from fogline_server.runners.dispatch.overview import common_environment
from fogline_server.runners.dispatch.slots import responsive_instances
from fogline_server.runners.processes.limits import MB
from fogline_server.runners.protocol import Environment
from fogline_server.settings import Settings, Uploaders
from fogline_server.store import audit, players
from fogline_server.store.contests import tournaments
from fogline_server.store.database import advisory_lock
from fogline_server.store.runners import runners
from fogline_server.store.submissions import policy, submissions
from fogline_server.submissions.model import Usage

_DAY = timedelta(days=1)


class Policy(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, str_strip_whitespace=True)

    who: Uploaders = "everyone"
    #: The most matches an hour that uploaded bots play on all ladders together. None is no cap.
    ladder_pace: int | None = Field(default=600, ge=0, le=10**6)
    #: For authors, beside the list of languages and libraries.
    notes: str = Field(default="", max_length=5000, pattern=r"^[^\x00]*$")


class PolicyChange(Policy):
    """What is left out stays as it is."""

    allowed: list[str] = Field(default=[], max_length=10_000)


class Uploads(Policy):
    #: Whether the site has a runner, and whether one is connected now.
    enabled: bool
    connected: bool
    #: The bots that may upload whatever `who` is. Only the organizer is told.
    allowed: list[str] | None
    upload_mb: int
    uploads_per_day: int
    storage_mb: int
    log_days: float
    environment: Environment | None


def current(connection: sa.Connection, settings: Settings) -> Policy:
    return Policy.model_validate({"who": settings.uploads} | policy.changes(connection))


def describe(connection: sa.Connection, settings: Settings, reader: Caller) -> Uploads:
    limits = settings.model_dump(include={"upload_mb", "uploads_per_day", "storage_mb", "log_days"})
    return Uploads(
        **vars(current(connection, settings)),
        **limits,
        enabled=runners.exist(connection),
        connected=bool(responsive_instances(connection)),
        allowed=policy.permitted(connection) if reader.organizer else None,
        environment=common_environment(connection),
    )


def change(connection: sa.Connection, wanted: PolicyChange) -> None:
    advisory_lock(connection, "upload policy")
    changes = wanted.model_dump(exclude_unset=True)
    if (allowed := changes.pop("allowed", None)) is not None:
        policy.set_permitted(connection, {_bot_named(connection, name) for name in allowed})
    policy.save(connection, policy.changes(connection) | changes)
    changes.pop("notes", None)
    audit.record(connection, "changed the upload policy", **changes)


def usage(connection: sa.Connection, bot: str) -> Usage:
    return Usage(
        uploads_today=len(submissions.times_since(connection, bot, datetime.now(UTC) - _DAY)),
        stored_bytes=sum(submissions.file_sizes(connection, bot).values()),
    )


def check_may_upload(
    connection: sa.Connection, settings: Settings, bot: str, caller: Caller
) -> None:
    if not runners.exist(connection):
        raise Refusal("conflict", "uploads are off, since this site has no runner")
    if caller.organizer:
        return
    who = current(connection, settings).who
    if who != "everyone" and bot not in policy.permitted(connection):
        if who == "nobody":
            raise Refusal("forbidden", "the organizer has closed uploads")
        kinds = (entry["kind"] for entry in tournaments.entries_of(connection, bot).values())
        if "uploaded" not in kinds:
            only = "only those who are entered in a tournament with hand-ins may upload"
            raise Refusal("forbidden", f"{only}, and {bot} is not; ask the organizer")
    now, limit = datetime.now(UTC), settings.uploads_per_day
    if len(times := submissions.times_since(connection, bot, now - _DAY)) >= limit:
        hours, minutes = divmod(math.ceil((times[-limit] + _DAY - now).total_seconds() / 60), 60)
        wait = f"the next is possible in {hours} h {minutes} min"
        raise Refusal("rate_limited", f"a bot may have {limit} uploads in 24 hours; {wait}")


def check_size(settings: Settings, size: int) -> None:
    if size > settings.upload_mb * MB:
        raise Refusal("too_large", f"a submission may be {settings.upload_mb} MB")


def check_storage(
    connection: sa.Connection, settings: Settings, bot: str, file_hash: str, size: int
) -> None:
    """A file that is handed in again takes no more room."""
    stored = submissions.file_sizes(connection, bot)
    if sum((stored | {file_hash: size}).values()) > settings.storage_mb * MB:
        used = f"{sum(stored.values()) / MB:.1f} MB of its {settings.storage_mb} MB"
        raise Refusal("conflict", f"{bot} has used {used}; delete older submissions to make room")


def _bot_named(connection: sa.Connection, name: str) -> str:
    player = players.named(connection, name)
    if player is None or player.is_person:
        raise Refusal("bad_request", f"allowed: there is no bot {name[:64]!r}")
    return player.name
