"""Rates finished matches. A ladder's row is locked meanwhile, so each counts exactly once."""

import sqlalchemy as sa

from fogline_engines import game_names
from fogline_server.contests.ladder.ratings import Change, RatedMatch, Rating, RatingTable
from fogline_server.store.contests import ratings
from fogline_server.store.contests.ratings import Progress
from fogline_server.store.database import Database

#: Few enough that moves never wait long for the database.
MAX_MATCHES_PER_TRANSACTION = 25


async def rate_finished(database: Database) -> bool:
    """Returns whether more are left."""
    behind = await database.read(_games_behind)
    return any([await database.write(_rate_some, game) for game in behind])


def _games_behind(connection: sa.Connection) -> list[str]:
    def is_behind(game: str) -> bool:
        ended, applied = ratings.progress(connection, game)
        return applied < ended or bool(ratings.newly_ended(connection, game, 1))

    return list(filter(is_behind, game_names()))


def _rate_some(connection: sa.Connection, game: str) -> bool:
    ended, applied = ratings.progress(connection, game, lock=True)
    for match_id in ratings.newly_ended(connection, game, MAX_MATCHES_PER_TRANSACTION):
        ended += 1
        ratings.amend(connection, match_id, sequence=ended)
    rows = ratings.following(connection, game, applied, MAX_MATCHES_PER_TRANSACTION)
    matches = [RatedMatch.model_validate(row) for row in rows]
    names = {name for match in matches for name in match.players}
    known = map(Rating.model_validate, ratings.of_players(connection, game, names))
    table = RatingTable(known)
    changes: list[Change] = []
    for match in matches:
        objection = table.objection(match)
        if objection != match.objection:
            ratings.amend(connection, match.id, objection=objection)
        if objection is None:
            changes += table.apply(match)
    ratings.save(
        connection,
        game,
        [rating.model_dump(mode="json") for rating in table.changed.values()],
        [change.model_dump(mode="json") for change in changes],
    )
    is_full = len(matches) == MAX_MATCHES_PER_TRANSACTION
    applied = matches[-1].sequence if is_full else ended
    ratings.set_progress(connection, game, Progress(ended, applied))
    return is_full
