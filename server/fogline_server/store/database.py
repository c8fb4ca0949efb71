"""The database, with one thread for all writes so that the event loop never waits on a disk."""

import asyncio
import math
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, Concatenate, ParamSpec, TypeVar

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from fogline_server.assets import MIGRATIONS
from fogline_server.errors import CannotStart, Refusal
from fogline_server.store import postgres, sqlite

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

READER_THREADS = 8
#: Longer than a client that was turned away waits before it tries again.
RECENT_FAILURE_S = 3
RETRY_INTERVAL_S = 0.5


class Database:
    def __init__(
        self, engine: sa.Engine, readers: ThreadPoolExecutor, writer: ThreadPoolExecutor
    ) -> None:
        self._engine, self._readers, self._writer = engine, readers, writer
        self._failed_at = -math.inf
        self._direct: sa.PoolProxiedConnection | None = None

    def recently_failed(self) -> bool:
        return time.monotonic() - self._failed_at < RECENT_FAILURE_S

    async def read(
        self,
        query: Callable[Concatenate[sa.Connection, Arguments], Value],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Value:
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._readers, self._transact, query, arguments, options)

    def read_blocking(self, query: Callable[..., Value], *arguments: Any) -> Value:
        """Read from a worker thread, retrying through an outage so that a long job survives it."""
        while True:
            try:
                return self._readers.submit(self._transact, query, arguments, {}).result()
            except Refusal as refusal:
                if refusal.code != "unavailable":
                    raise
            time.sleep(RETRY_INTERVAL_S)

    async def write(
        self,
        change: Callable[Concatenate[sa.Connection, Arguments], Value],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Value:
        """Run `change` as one transaction, after all earlier ones. An exception rolls it back."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._writer, self._transact, change, arguments, options)

    async def write_directly(self, statement: str, parameters: Sequence[object]) -> bool:
        """One statement, past SQLAlchemy, whose transaction costs as much as the disk does.

        False if nothing was written: the database is not SQLite, or `write` will say what is wrong.
        """
        if self._engine.dialect.name != "sqlite":
            return False
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._writer, self._execute, statement, parameters)

    def _execute(self, statement: str, parameters: Sequence[object]) -> bool:
        try:
            self._direct = self._direct or self._engine.raw_connection()
            self._direct.cursor().execute(statement, parameters)
        except sqlite3.Error:
            return False
        return True

    def close(self) -> None:
        if self._direct:
            self._direct.close()

    def _transact(self, work: Callable[..., Value], arguments: Any, options: Any) -> Value:
        try:
            with self._engine.begin() as connection:
                return work(connection, *arguments, **options)
        except sa.exc.DataError as error:  # such as a NUL, which PostgreSQL takes in no text
            raise Refusal("bad_request", "this holds a value that cannot be stored") from error
        except (sa.exc.OperationalError, sa.exc.InterfaceError, sa.exc.InternalError) as error:
            self._failed_at = time.monotonic()
            raise Refusal("unavailable", "the database is failing; try again soon") from error.orig


def is_outage(error: Exception) -> bool:
    """Whether the database is at fault, and not what it was given, so that a retry may help."""
    if isinstance(error, Refusal):
        return error.code == "unavailable"
    is_trouble = isinstance(error, OSError | sa.exc.DBAPIError | sa.exc.TimeoutError)
    return is_trouble and not isinstance(error, sa.exc.IntegrityError)


def advisory_lock(connection: sa.Connection, subject: str) -> None:
    """Make other nodes' transactions about `subject` wait for this one, even if it has no row."""
    if connection.dialect.name == "postgresql":
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(zlib.crc32(subject.encode()))))


def use_custom_plans(connection: sa.Connection) -> None:
    """Plan the rest of this transaction's queries for their own values, where those are skewed.

    PostgreSQL's generic plan assumes an average player and status, so it would walk all of a house
    bot's matches to find a live one. Planning costs too much to do this for every statement.
    """
    if connection.dialect.name == "postgresql":
        connection.exec_driver_sql("SET LOCAL plan_cache_mode = force_custom_plan")


@contextmanager
def open_database(url: sa.URL, *, shared: bool = False) -> Iterator[Database]:
    """Open the database, creating it or bringing its schema up to date.

    Unless it is `shared` among a cluster's nodes, no other server may use it meanwhile: both
    would recover the live matches.
    """
    with ExitStack() as stack:
        try:
            if url.get_backend_name() in ("postgres", "postgresql"):
                engine = stack.enter_context(
                    postgres.open_engine(url, READER_THREADS + 1, shared=shared)
                )
            elif url.get_backend_name() == "sqlite" and not shared:
                engine = stack.enter_context(sqlite.open_engine(url, READER_THREADS + 2))
            else:
                wanted = "a cluster needs" if shared else "use sqlite:/// or"
                raise CannotStart(f"{wanted} postgresql:// in FOGLINE_DATABASE_URL")
            _migrate(engine)
        except CommandError as error:
            raise CannotStart(f"the database is from a newer Fogline: {error}") from None
        except (OSError, sa.exc.SQLAlchemyError) as error:
            cause = getattr(error, "orig", error)
            shown = url.difference_update_query(["password", "sslpassword"])
            raise CannotStart(f"cannot open the database {shown}: {cause}") from None
        readers, writer = (
            ThreadPoolExecutor(READER_THREADS, "reader"),
            ThreadPoolExecutor(1, "writer"),
        )
        database = Database(engine, readers, writer)
        stack.callback(database.close)
        with readers, writer:
            yield database


def _migrate(engine: sa.Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.begin() as connection:
        advisory_lock(connection, "migrations")
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
