"""SQLite's database as a file: copying it, checking a copy, and clearing out deleted rows."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import sqlalchemy as sa

#: A larger database takes too long to write again while matches wait for it.
MAX_VACUUM_BYTES = 32 * 2**20
_CHECKPOINT_TIMEOUT_MS = 200


def path_of(url: sa.URL) -> Path | None:
    """None for PostgreSQL."""
    return Path(str(url.database)) if url.get_backend_name() == "sqlite" else None


def read_only(path: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def copy(source: Path, target: Path) -> None:
    """One moment's rows, while others write, and nothing that was deleted. `target` is new."""
    target.touch(mode=0o600, exist_ok=False)
    with read_only(source) as connection:
        connection.execute("VACUUM INTO ?", [str(target)])
    with target.open("rb+") as written:
        os.fsync(written.fileno())


def is_foglines(path: Path) -> bool:
    with read_only(path) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
    return {"alembic_version", "server_secrets", "matches"} <= tables


def damage(path: Path) -> str | None:
    with read_only(path) as connection:
        (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            return " ".join(verdict.split())
        dangling = connection.execute("PRAGMA foreign_key_check").fetchone()
    return dangling and f"a row of {dangling[0]} refers to one of {dangling[2]} that is missing"


def clear_leftovers(connection: sa.Connection) -> bool:
    """Empty the write-ahead log, which has earlier states of rows. False if a reader prevents it.

    `secure_delete` overwrites a deleted row, but can miss a copy from when the row was moved.
    """
    if connection.dialect.name != "sqlite":
        return True
    driver = connection.connection.driver_connection
    assert isinstance(driver, sqlite3.Connection)
    driver.commit()  # neither works in a transaction

    def pragma(text: str) -> int:
        return int(driver.execute(f"PRAGMA {text}").fetchone()[0])

    def checkpoint() -> bool:
        return pragma("wal_checkpoint(TRUNCATE)") == 0

    usual = pragma("busy_timeout")
    pragma(f"busy_timeout = {_CHECKPOINT_TIMEOUT_MS}")
    try:
        if checkpoint() and pragma("page_count") * pragma("page_size") <= MAX_VACUUM_BYTES:
            driver.execute("VACUUM")
        return checkpoint()
    except sqlite3.OperationalError:  # another program has the file open for writing
        return False
    finally:
        pragma(f"busy_timeout = {usual}")
