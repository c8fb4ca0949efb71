"""Rates finished matches. A ladder's row is locked meanwhile, so each counts exactly once."""

import sqlalchemy as sa

from fogline_engines import game_names
from fogline_engines.core.registry import is_installed
from fogline_server.contests.ladder.ratings import (
    MAX_RECENT_RATINGS,
    Change,
    RatedMatch,
    Rating,
    RatingTable,
    restore,
    untally,
)
from fogline_server.store.contests import ratings
from fogline_server.store.contests.ratings import Progress
from fogline_server.store.database import Database

#: Few enough that moves never wait long for the database.
MAX_MATCHES_PER_TRANSACTION = 25
MAX_UNDONE_PER_TRANSACTION = 50


async def rate_finished(database: Database) -> bool:
    """Returns whether more are left."""
    behind = await database.read(_games_behind)
    return any([await database.write(_rate_some, game) for game in behind])


def _games_behind(connection: sa.Connection) -> list[str]:
    def is_behind(game: str) -> bool:
        ended, applied = ratings.progress(connection, game)
        is_stale = ratings.stale_from(connection, game) is not None
        return applied < ended or is_stale or bool(ratings.newly_ended(connection, game, 1))

    games = {*game_names(), *filter(is_installed, ratings.games(connection))}
    return list(filter(is_behind, sorted(games)))


def _rate_some(connection: sa.Connection, game: str) -> bool:
    ended, applied = ratings.progress(connection, game, lock=True)
    if (stale_from := ratings.stale_from(connection, game)) is not None:
        first = max(stale_from, applied + 1 - MAX_UNDONE_PER_TRANSACTION)
        _undo(connection, game, first, applied)
        ratings.set_progress(connection, game, Progress(ended, min(applied, first - 1)))
        if first == stale_from:
            ratings.set_stale_from(connection, game, None)
        return True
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


def _undo(connection: sa.Connection, game: str, first: int, last: int) -> None:
    """Take back the latest matches, so that a correction need not rate the whole ladder again."""
    matches = ratings.between(connection, game, first, last)
    names = {name for match in matches for name in match["players"]}
    chosen = {match["sequence"] for match in matches if match["arranged_by"] == "players"}
    undone = [Change(**each) for each in ratings.take_changes(connection, game, names, first)]
    known = ratings.of_players(connection, game, {change.player for change in undone})
    table = {(each["player"], each["version"]): Rating(**each) for each in known}
    for change in undone:
        untally(table[change.player, change.version], change, chosen=change.sequence in chosen)
    for player, version in {(change.player, change.version) for change in undone}:
        if count := min(table[player, version].matches, MAX_RECENT_RATINGS):
            before = ratings.history(connection, game, player, None, count, version)
            restore(table[player, version], [Change(**each) for each in before])
        else:
            del table[player, version]
            ratings.remove(connection, game, player, version)
    players = {player for player, _ in table}
    latest = {name: ratings.history(connection, game, name, None, 1)[0] for name in players}
    for rating in table.values():
        rating.current = rating.version == latest[rating.player]["version"]
    ratings.save(connection, game, [each.model_dump(mode="json") for each in table.values()], [])
