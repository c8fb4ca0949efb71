"""The database, with one thread for all writes so that the event loop never waits on a disk."""

import asyncio
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import filelock
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.util import CommandError

from fogline_server.assets import MIGRATIONS
from fogline_server.errors import CannotStart

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")


class Database:
    def __init__(self, engine: sa.Engine, writer: ThreadPoolExecutor) -> None:
        self._engine, self._writer = engine, writer

    async def read(
        self,
        query: Callable[Concatenate[sa.Connection, Arguments], Value],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Value:
        return await asyncio.to_thread(self._transact, query, arguments, options)

    async def write(
        self,
        change: Callable[Concatenate[sa.Connection, Arguments], Value],
        *arguments: Arguments.args,
        **options: Arguments.kwargs,
    ) -> Value:
        """Run `change` as one transaction, after all earlier ones. An exception rolls it back."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._writer, self._transact, change, arguments, options)

    def _transact(self, work: Callable[..., Value], arguments: Any, options: Any) -> Value:
        with self._engine.begin() as connection:
            return work(connection, *arguments, **options)


@contextmanager
def open_database(url: sa.URL) -> Iterator[Database]:
    """Open the database, creating it or bringing its schema up to date."""
    with ExitStack() as stack:
        try:
            # A failed statement's parameters hold live seeds and moves, which must not be logged.
            engine = sa.create_engine(url, hide_parameters=True, max_overflow=-1)
            stack.callback(engine.dispose)
            if engine.name == "sqlite":
                stack.enter_context(_sole_user_of(Path(url.database or "")))
                _make_durable(engine)
            _migrate(engine)
        except filelock.Timeout:
            raise CannotStart(f"another Fogline server is using {url.database}") from None
        except CommandError as error:
            raise CannotStart(f"the database is from a newer Fogline: {error}") from None
        except (OSError, ImportError, TypeError, sa.exc.SQLAlchemyError) as error:
            cause = getattr(error, "orig", error)
            raise CannotStart(f"cannot open the database {url}: {cause}") from None
        yield Database(engine, stack.enter_context(ThreadPoolExecutor(1, "database-writer")))


def _sole_user_of(path: Path) -> filelock.BaseFileLock:
    """Two servers would both recover the live matches, and write different moves for them."""
    path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    return filelock.FileLock(f"{path}.lock", timeout=0)


def _make_durable(engine: sa.Engine) -> None:
    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        # Python's driver begins no transaction for a read or a schema change, so we begin them.
        connection.isolation_level = None
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @sa.event.listens_for(engine, "begin")
    def begin(connection: sa.Connection) -> None:
        connection.exec_driver_sql("BEGIN")


def _migrate(engine: sa.Engine) -> None:
    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with engine.begin() as connection:
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
