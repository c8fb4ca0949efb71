"""A ladder that is read while the rater works."""

from datetime import UTC, datetime
from itertools import count

import pytest
import sqlalchemy as sa

from fogline_server.contests.ladder import rater
from fogline_server.contests.ladder.leaderboard import ladder
from fogline_server.store import log, matches, players
from fogline_server.store.contests import ratings
from fogline_server.store.matches import EndRow
from fogline_server.store.tables import metadata
from tests.server.contests.tournament.support import result
from tests.server.matches.toy import make_match


def add_finished_match(connection, match_id):
    matches.add(connection, make_match("ab", "pennies", match_id).to_row())
    ratings.enter(connection, match_id, "pennies", ["a", "b"], "ladder")
    end = EndRow(match_id, "finished", result([1, 2]).model_dump(), datetime.now(UTC))
    log.append(connection, [], [end])


@pytest.mark.parametrize("change", ["ended", "struck out"])
def test_ratings_are_the_latest_unless_it_says_that_they_are_behind(change):
    """On PostgreSQL, the rater's commit may show between any two of the reader's queries."""

    def read_with_a_commit_before(connection, query):
        queries = count()

        @sa.event.listens_for(connection, "before_execute")
        def rate(*_):
            if next(queries) == query:
                rater._rate_some(connection, "pennies")

        return ladder(connection, "pennies", 0, 10)

    engine, read = sa.create_engine("sqlite://"), []
    with engine.begin() as connection:
        metadata.create_all(connection)
        for name in "ab":
            players.add(connection, name, None, "bot")
        add_finished_match(connection, "first")
        rater._rate_some(connection, "pennies")
        add_finished_match(connection, "second")
        if change == "struck out":
            add_finished_match(connection, "third")
            rater._rate_some(connection, "pennies")
            ratings.strike(connection, "pennies", {"first": "An appeal."})
    for query in range(10):
        with engine.connect() as connection:  # it is rolled back
            read.append(read_with_a_commit_before(connection, query))
    for found in read:
        assert found.behind or [each.matches for each in found.players] == [2, 2]
    assert read[-1].behind
