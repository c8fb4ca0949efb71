import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from fogline_server.errors import CannotStart
from fogline_server.store import players
from fogline_server.store.database import open_database
from fogline_server.store.tables import metadata


@pytest.fixture
def url(tmp_path):
    return sa.URL.create("sqlite", database=str(tmp_path / "a 100% odd? folder" / "fogline.db"))


async def test_the_migrations_build_the_schema_that_the_code_expects(url):
    with open_database(url) as database:
        differences = await database.read(
            lambda connection: compare_metadata(MigrationContext.configure(connection), metadata)
        )
    assert differences == []


async def test_commits_reach_the_disk(url):
    def pragmas(connection):
        names = ("journal_mode", "synchronous")
        return [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in names]

    with open_database(url) as database:
        assert await database.write(pragmas) == ["wal", 2]


async def test_a_failed_change_leaves_nothing(url):
    def add_and_fail(connection):
        players.add(connection, "ada", "hash")
        raise KeyError

    with open_database(url) as database:
        with pytest.raises(KeyError):
            await database.write(add_and_fail)
        assert await database.read(players.named, "ada") is None


def test_a_database_from_a_newer_release_is_refused(url):
    with open_database(url), closing(sqlite3.connect(url.database)) as raw, raw:
        raw.execute("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(CannotStart, match="newer Fogline"), open_database(url):
        pass
