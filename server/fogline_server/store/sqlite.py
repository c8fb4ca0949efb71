"""Opening SQLite, so that a commit is on the disk and no second server shares the file."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import filelock
import sqlalchemy as sa

from fogline_server.errors import CannotStart

_PRAGMAS = (
    "journal_mode=WAL",
    "synchronous=FULL",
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


def _configure(connection: Any, _: object) -> None:
    # Python's driver begins no transaction for a read or a schema change, so we begin them.
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: sa.Connection) -> None:
    connection.exec_driver_sql("BEGIN")
