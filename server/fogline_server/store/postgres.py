"""Opening PostgreSQL, so that it is used by a single server or by the nodes of a cluster."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import sqlalchemy as sa

from fogline_server.errors import CannotStart

log = logging.getLogger("fogline")

#: The advisory lock that a single server holds exclusively, and that a cluster's nodes share.
_SITE_LOCK = int.from_bytes(b"fogline")
#: A killed server's lock lasts until PostgreSQL notices that it is gone.
_LOCK_TIMEOUT_S = 2
_LOCK_CHECK_INTERVAL_S = 1
#: A frozen node's open transaction would block whoever takes over its matches.
_IDLE_TRANSACTION_TIMEOUT = "6s"
#: A move is shown once its commit returns, so a crash must not lose it.
_WAIT_FOR_THE_DISK = """
SELECT set_config('synchronous_commit', 'on', false)
WHERE current_setting('synchronous_commit') <> 'remote_apply'
"""
_KEEPALIVE_OPTIONS = {
    "connect_timeout": 5,
    "keepalives_idle": 5,
    "keepalives_interval": 2,
    "tcp_user_timeout": 15_000,
}


@contextmanager
def open_engine(url: sa.URL, connections: int, *, shared: bool) -> Iterator[sa.Engine]:
    try:
        # A failed statement's parameters hold live seeds and moves, which must not be logged.
        engine = sa.create_engine(
            url.set(drivername="postgresql+psycopg"),
            hide_parameters=True,
            pool_size=connections + 1,
            pool_pre_ping=True,
            connect_args=_KEEPALIVE_OPTIONS,
        )
    except ImportError:
        raise CannotStart("PostgreSQL needs the extra: pip install '.[postgres]'") from None

    @sa.event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.execute("SET tcp_keepalives_idle = 5; SET tcp_keepalives_interval = 2")
        connection.execute(_WAIT_FOR_THE_DISK)
        if shared:
            timeout = f"idle_in_transaction_session_timeout = '{_IDLE_TRANSACTION_TIMEOUT}'"
            connection.execute(f"SET {timeout}")
        connection.commit()

    with ExitStack() as stack:
        stack.callback(engine.dispose)
        stack.enter_context(_SiteLock(engine, shared=shared))
        yield engine


class _SiteLock:
    """The lock lives in a session, so it is taken again whenever PostgreSQL has restarted."""

    def __init__(self, engine: sa.Engine, *, shared: bool) -> None:
        self._engine = engine.execution_options(isolation_level="AUTOCOMMIT")
        take = sa.func.pg_try_advisory_lock_shared if shared else sa.func.pg_try_advisory_lock
        self._take = sa.select(take(sa.literal(_SITE_LOCK, sa.BigInteger)))
        self._session: sa.Connection | None = None
        self._closing = threading.Event()
        self._watchdog = threading.Thread(target=self._watch, name="site-lock", daemon=True)

    def __enter__(self) -> None:
        deadline = time.monotonic() + _LOCK_TIMEOUT_S
        while not self._acquire():
            if time.monotonic() > deadline:
                raise CannotStart(
                    "another Fogline server is using this database; "
                    "to run several, give them all FOGLINE_NATS_URL"
                )
            time.sleep(0.1)
        self._watchdog.start()

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._watchdog.join(_LOCK_CHECK_INTERVAL_S)
        if not self._watchdog.is_alive():
            self._release()

    def _acquire(self) -> bool:
        self._session = self._engine.connect()
        if not self._session.scalar(self._take):
            self._release()
        return self._session is not None

    def _release(self) -> None:
        if self._session:
            self._session.invalidate()
            self._session.close()
            self._session = None

    def _watch(self) -> None:
        while not self._closing.wait(_LOCK_CHECK_INTERVAL_S):
            try:
                if self._session:
                    self._session.execute(sa.select(1))
                elif not self._acquire():
                    log.error("another Fogline server has begun to use this database; stop one")
            except Exception as error:
                if not isinstance(error, sa.exc.SQLAlchemyError):  # the log reports an outage
                    log.exception("the check of the database's lock failed")
                self._release()
