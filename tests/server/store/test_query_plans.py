"""On PostgreSQL the lists are planned anew for their values, and the log's insert is not."""

import pytest
import sqlalchemy as sa

from fogline_server.matches.lobbies.lobby import Lobby, Proposal
from fogline_server.matches.model import Caller
from fogline_server.store import lobbies, log, matches
from fogline_server.store.matches import RecordRow
from fogline_server.store.postgres import open_engine
from fogline_server.store.tables import metadata

#: psycopg prepares a statement only after five runs.
RUNS = 20
LISTS = {
    "page": lambda connection: matches.page(
        connection, game=None, player="house:random", status="live", before=None, limit=10
    ),
    "live_ids": lambda connection: matches.live_ids(connection, "house:random"),
    "lobbies": lambda connection: lobbies.newest_open(connection, None, 10),
}


@pytest.fixture
def connection(postgres):
    url = sa.make_url(postgres.new_database())
    with open_engine(url, 1, shared=False) as engine, engine.connect() as connection:
        metadata.create_all(connection)
        connection.commit()
        yield connection


def plans(connection, pattern):
    """How many generic plans the matching statements have used, and how many custom ones."""
    query = "SELECT sum(generic_plans), sum(custom_plans) FROM pg_prepared_statements"
    return connection.exec_driver_sql(f"{query} WHERE statement LIKE %s", (pattern,)).one()


@pytest.mark.parametrize("name", LISTS)
def test_a_list_never_gets_a_generic_plan(connection, name):
    connection.exec_driver_sql("SET plan_cache_mode = force_generic_plan")
    for _ in range(RUNS):
        LISTS[name](connection)
        connection.commit()
    generic, custom = plans(connection, "SELECT%")
    assert generic == 0 < custom


def test_the_logs_insert_keeps_its_plan_on_a_connection_that_lists_too(connection):
    proposal = Proposal(game="pennies", seats=["house:random"] * 2)
    match = Lobby.propose(proposal, Caller(organizer=True)).start_if_full()
    matches.add(connection, match.to_row())
    for sequence in range(RUNS):
        LISTS["page"](connection)
        connection.commit()
        log.append(connection, [RecordRow(match.id, sequence, b"move")], [])
        assert connection.exec_driver_sql("SHOW plan_cache_mode").scalar() == "auto"
        connection.commit()
