"""Backing up a SQLite database while it is served, and putting a backup in its place."""

import asyncio
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO

import sqlalchemy as sa

from fogline_server.errors import BadInput, CannotStart
from fogline_server.store import audit, sqlite
from fogline_server.store.database import open_database
from fogline_server.store.maintenance import sqlite_files

ON_POSTGRES = (
    "this server's database is PostgreSQL. Back it up with `pg_dump -Fc`, which works while it "
    "serves, and restore it with `pg_restore --clean --create` once every server is stopped"
)
_CHUNK_BYTES = 2**20
_SUFFIXES = ("", "-wal", "-shm")


@dataclass(frozen=True)
class Restored:
    #: The folder with the database that was replaced, if there was one.
    replaced: Path | None
    #: The players who have been deleted since the backup, and whom it brings back.
    undeleted: list[str]


def default_name() -> str:
    return f"fogline-{_now()}.db"


def sqlite_path(url: sa.URL) -> Path:
    if (path := sqlite_files.path_of(url)) is None:
        raise BadInput(ON_POSTGRES)
    return path


def back_up(database: Path, target: Path) -> None:
    """`target` is new."""
    if not database.is_file():
        raise BadInput(
            f"there is no database at {database}. Run this where the server runs, with its "
            "FOGLINE_DATA_DIR or FOGLINE_DATABASE_URL, or give --server URL"
        )
    try:
        sqlite_files.copy(database, target)
    except sqlite3.Error as error:
        raise BadInput(f"cannot copy {database}: {error}") from None


def snapshot(database: Path) -> IO[bytes]:
    """A backup that has no name, so that none is left behind. The database's disk holds it."""
    with tempfile.TemporaryDirectory(prefix="backup-", dir=database.parent) as folder:
        back_up(database, copy := Path(folder, "fogline.db"))
        return copy.open("rb")


async def snapshot_chunks(file: IO[bytes]) -> AsyncIterator[bytes]:
    with file:
        while chunk := await asyncio.to_thread(file.read, _CHUNK_BYTES):
            yield chunk


def check(file: Path, shown: object) -> None:
    with _reading(shown):
        if not sqlite_files.is_foglines(file):
            raise BadInput(f"{shown} is no backup of Fogline's: it has none of its tables")
        if damage := sqlite_files.damage(file):
            raise BadInput(f"{shown} is damaged: {damage}")


def restore(backup: Path, database: Path) -> Restored:
    """Nothing is touched until the backup has passed every check, and nothing is deleted."""
    if not backup.is_file():
        raise BadInput(f"there is no file {backup}")
    if database.exists() and backup.samefile(database):
        raise BadInput(f"{backup} is the database itself")
    try:
        with (
            sqlite.exclusive_use(database),
            tempfile.TemporaryDirectory(prefix="restore-", dir=database.parent) as folder,
        ):
            check(backup, backup)
            with _reading(backup):
                sqlite_files.copy(backup, fresh := Path(folder, database.name))
            _bring_up_to_date(fresh)
            undeleted = _undeleted(database, fresh)
            replaced = _set_aside(database)
            fresh.rename(database)
    except CannotStart as error:
        raise BadInput(f"nothing was restored: {error}") from None
    return Restored(replaced, undeleted)


@contextmanager
def _reading(shown: object) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise BadInput(f"{shown} is damaged, or is no backup of Fogline's: {error}") from None


def _bring_up_to_date(file: Path) -> None:
    with open_database(sa.URL.create("sqlite", database=str(file))) as database:
        asyncio.run(database.write(audit.record, "restored a backup"))


def _undeleted(current: Path, backup: Path) -> list[str]:
    """A deleted player has another name, but the same time of creation, to the microsecond."""
    deleted = "SELECT created_at FROM players JOIN deleted_players ON player = name"
    others = "SELECT name, created_at FROM players WHERE name NOT IN (SELECT player FROM "
    others += "deleted_players) ORDER BY name"
    # The current database may be missing or damaged, which is why it is being replaced.
    with suppress(sqlite3.Error), sqlite_files.read_only(current) as now:
        times = {time for (time,) in now.execute(deleted)}
        with sqlite_files.read_only(backup) as then:
            return [name for name, time in then.execute(others) if time in times]
    return []


def _set_aside(database: Path) -> Path | None:
    """With its write-ahead log, which has its latest moves, and would damage another file."""
    files = [file for each in _SUFFIXES if (file := Path(f"{database}{each}")).exists()]
    if not files:
        return None
    folder = Path(tempfile.mkdtemp(prefix=f"replaced-{_now()}-", dir=database.parent))
    for file in files:
        file.rename(folder / file.name)
    return folder


def _now() -> str:
    return datetime.now().astimezone().strftime("%Y-%m-%d-%H%M%S")
