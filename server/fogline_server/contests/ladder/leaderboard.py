"""Leaderboards and rating histories, as the routes show them."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server.contests.ladder.ratings import Change, RatedMatch, Rating, RatingTable
from fogline_server.contests.ladder.stalemate import stalemate_on
from fogline_server.errors import Refusal
from fogline_server.offered_games import check_installed
from fogline_server.store import matches, players
from fogline_server.store.contests import ratings, seeks


class RankedRating(Rating):
    rank: int


class Ladder(BaseModel):
    game: str
    rated_players: int
    seeking: int
    #: Why those who seek cannot be paired.
    stalemate: str | None
    #: Finished matches that the ratings do not reflect yet.
    behind: int
    players: list[RankedRating]
    next: int | None


class ChangeAgainst(Change):
    opponents: list[str]


class RatingHistory(BaseModel):
    game: str
    player: str
    rank: int | None
    #: The one that played last comes first.
    versions: list[Rating]
    history: list[ChangeAgainst]
    next: int | None


class MatchRatings(BaseModel):
    counted: bool
    reason: str | None
    versions: list[str] | None
    changes: list[Change]


def ladder(connection: sa.Connection, game: str, offset: int, limit: int) -> Ladder:
    check_installed(game)
    behind = _behind(connection, game)  # first, so that the ratings are at least that recent
    total = ratings.count(connection, game)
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
        seeking=len(seeks.seeking(connection, game)),
        stalemate=stalemate_on(connection, game),
        behind=behind,
        players=ranked,
        next=offset + limit if offset + limit < total else None,
    )


def _behind(connection: sa.Connection, game: str) -> int:
    """In the rater's order: on PostgreSQL each query sees what it has committed meanwhile."""
    unsequenced = len(ratings.newly_ended(connection, game, None))
    stale_from = ratings.stale_from(connection, game)
    ended, applied = ratings.progress(connection, game)
    if stale_from:
        applied = min(applied, stale_from - 1)
    return ended - applied + unsequenced


def rating_history(
    connection: sa.Connection, game: str, name: str, before: int | None, limit: int
) -> RatingHistory:
    check_installed(game)
    registered = players.named(connection, name)
    player = registered.name if registered else name
    versions = [Rating(**each) for each in ratings.of_players(connection, game, [player])]
    if not (registered or versions):
        raise Refusal("not_found", f"there is no player {name[:64]!r}")
    versions.sort(key=lambda each: (each.current, each.last_played), reverse=True)
    changes = ratings.history(connection, game, player, before, limit + 1)
    line_ups = ratings.line_ups(connection, [each["match"] for each in changes])
    found = [
        ChangeAgainst(**each, opponents=_opponents(line_ups.get(each["match"]), player))
        for each in changes
    ]
    return RatingHistory(
        game=game,
        player=player,
        rank=1 + ratings.count(connection, game, above=versions[0].rating) if versions else None,
        versions=versions,
        history=found[:limit],
        next=found[limit - 1].sequence if len(found) > limit else None,
    )


def _opponents(match: sa.RowMapping | None, player: str) -> list[str]:
    """None for a match that is being deleted."""
    if match is None or player not in match["players"]:
        return []
    seated, sides = match["players"], match["result"]["sides"]
    own = sides[seated.index(player)]
    return [name for name, side in zip(seated, sides, strict=True) if side != own]


def objections(connection: sa.Connection, match_ids: Collection[str]) -> dict[str, str | None]:
    """Why each rated match moves no rating. For one that players arranged, it is told early."""
    found = {}
    for entry in ratings.entries(connection, match_ids):
        objection = entry["struck"] or entry["objection"]
        is_open = entry["sequence"] is None and entry["arranged_by"] == "players"
        if is_open and (row := matches.get(connection, entry["match_id"])):
            match = RatedMatch.model_validate({**row, **entry, "sequence": 0})
            known = ratings.of_players(connection, match.game, match.players)
            objection = RatingTable(map(Rating.model_validate, known)).objection(match)
        found[entry["match_id"]] = objection
    return found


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
