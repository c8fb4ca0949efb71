"""Leaderboards and rating histories, as the routes show them."""

from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_engines import game_names
from fogline_server.contests.ladder.ratings import Change, Rating
from fogline_server.errors import Refusal
from fogline_server.store import players
from fogline_server.store.contests import ratings, seeks


class RankedRating(Rating):
    rank: int


class Ladder(BaseModel):
    game: str
    rated_players: int
    seeking: int
    #: Finished matches that the ratings do not reflect yet.
    behind: int
    players: list[RankedRating]
    next: int | None


class RatingHistory(BaseModel):
    game: str
    player: str
    rank: int | None
    #: The one that played last comes first.
    versions: list[Rating]
    history: list[Change]
    next: int | None


class MatchRatings(BaseModel):
    counted: bool
    reason: str | None
    versions: list[str] | None
    changes: list[Change]


def check_game(game: str) -> None:
    if game not in game_names():
        raise Refusal("not_found", f"there is no game {game[:64]!r}")


def ladder(connection: sa.Connection, game: str, offset: int, limit: int) -> Ladder:
    check_game(game)
    total = ratings.count(connection, game)
    ended, applied = ratings.progress(connection, game)
    if stale_from := ratings.stale_from(connection, game):
        applied = min(applied, stale_from - 1)
    ranked: list[RankedRating] = []
    for place, document in enumerate(ratings.best(connection, game, offset, limit), offset + 1):
        if not ranked:
            rank = 1 + ratings.count(connection, game, above=document["rating"])
        elif document["rating"] < ranked[-1].rating:
            rank = place
        ranked.append(RankedRating(**document, rank=rank))
    return Ladder(
        game=game,
        rated_players=total,
        seeking=seeks.count(connection, game),
        behind=ended - applied + len(ratings.newly_ended(connection, game, None)),
        players=ranked,
        next=offset + limit if offset + limit < total else None,
    )


def rating_history(
    connection: sa.Connection, game: str, name: str, before: int | None, limit: int
) -> RatingHistory:
    check_game(game)
    registered = players.named(connection, name)
    player = registered.name if registered else name
    versions = [Rating(**each) for each in ratings.of_players(connection, game, [player])]
    if not (registered or versions):
        raise Refusal("not_found", f"there is no player {name[:64]!r}")
    versions.sort(key=lambda each: (each.current, each.last_played), reverse=True)
    found = [
        Change(**each) for each in ratings.history(connection, game, player, before, limit + 1)
    ]
    return RatingHistory(
        game=game,
        player=player,
        rank=1 + ratings.count(connection, game, above=versions[0].rating) if versions else None,
        versions=versions,
        history=found[:limit],
        next=found[limit - 1].sequence if len(found) > limit else None,
    )


def match_ratings(connection: sa.Connection, match_id: str, seated: list[str]) -> MatchRatings:
    entry = ratings.entry(connection, match_id)
    if entry is None:
        return MatchRatings(counted=False, reason="it is unrated", versions=None, changes=[])
    found: list[Any] = []
    if entry["sequence"] is not None and not entry["struck"]:
        found = ratings.changes_at(connection, entry["game"], entry["sequence"], seated)
    return MatchRatings(
        counted=bool(found),
        reason=None
        if found
        else entry["struck"] or entry["objection"] or "it has not been rated yet",
        versions=entry["versions"],
        changes=sorted(found, key=lambda change: seated.index(change["player"])),
    )
