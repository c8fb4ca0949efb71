"""Opening SQLite, so that a commit is on the disk and no second server shares the file."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

import filelock
import sqlalchemy as sa

from fogline_server.errors import CannotStart

#: The first with RETURNING.
MIN_VERSION = (3, 35)

_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
    # On macOS a plain fsync leaves the data in the drive's cache. Other systems ignore this.
    "fullfsync=ON",
    "foreign_keys=ON",
    # A commit touches a page for each live match, so rarer checkpoints copy each far fewer times.
    "wal_autocheckpoint=4000",
    # Or an insert of many rows would keep its undo log in a temporary file.
    "temp_store=MEMORY",
    # Some builds would leave a deleted person's rows readable in the file's free pages.
    "secure_delete=ON",
)


@contextmanager
def open_engine(url: sa.URL, connections: int) -> Iterator[sa.Engine]:
    if url.database in (None, "", ":memory:"):
        raise CannotStart("SQLite needs a file, as in sqlite:///fogline.db")
    _check_library()
    with exclusive_use(Path(str(url.database))), ExitStack() as stack:
        # A failed statement's parameters hold live seeds and moves, which must not be logged.
        engine = sa.create_engine(url, hide_parameters=True, pool_size=connections)
        stack.callback(engine.dispose)
        sa.event.listen(engine, "connect", _configure)
        sa.event.listen(engine, "begin", _begin)
        yield engine


@contextmanager
def exclusive_use(path: Path) -> Iterator[None]:
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        held = filelock.FileLock(f"{path}.lock", timeout=0).acquire()
    except filelock.Timeout:
        raise CannotStart(f"another Fogline server is using {path}; stop it first") from None
    with held:
        yield


def _check_library() -> None:
    remedy = "use a Python that has a newer one, or PostgreSQL"
    if sqlite3.sqlite_version_info < MIN_VERSION:
        needed = ".".join(map(str, MIN_VERSION))
        raise CannotStart(
            f"Fogline needs SQLite {needed} or later, and this Python has "
            f"{sqlite3.sqlite_version}; {remedy}"
        )
    with closing(sqlite3.connect(":memory:")) as connection:
        try:  # before 3.38 they are an option
            connection.execute("SELECT json_extract('{}', '$')")
        except sqlite3.OperationalError:
            raise CannotStart(f"this Python's SQLite has no JSON functions; {remedy}") from None


def _configure(connection: Any, _: object) -> None:
    # Python's driver begins no transaction for a read or a schema change, so we begin them.
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: sa.Connection) -> None:
    connection.exec_driver_sql("BEGIN")
