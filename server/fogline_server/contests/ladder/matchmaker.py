"""Turns the stored seeks, which are the players' places in the queues, into matches."""

import asyncio
import secrets
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, TypeAlias

import sqlalchemy as sa

from fogline_engines import get_game
from fogline_server.contests.ladder.grouping import QueuedPlayer, tables
from fogline_server.contests.ladder.ratings import INITIAL_MU
from fogline_server.contests.ladder.stalemate import stalemate_on
from fogline_server.contests.seating import SeatedPlayer, new_match, store_and_host
from fogline_server.matches.bus import Bus
from fogline_server.matches.model import Match
from fogline_server.matches.seals import seal_setups_in_use
from fogline_server.offered_games import READINESS
from fogline_server.store import matches, players
from fogline_server.store.contests import ratings, seeks
from fogline_server.store.database import Database
from fogline_server.store.submissions import uploaded_bots

Seek: TypeAlias = Mapping[Any, Any]

#: A shorter wait needs no explaining.
EXPLAIN_AFTER_S = 2


async def pair_queued_players(database: Database, bus: Bus) -> None:
    for game, (idle, seeking) in (await database.read(_idle_by_game)).items():
        if not READINESS.is_warm(game) or game in READINESS.left_out:
            continue
        present = await asyncio.gather(*(bus.has_subscriber(seek["address"]) for seek in idle))
        waiting = {}
        for seek, is_there in zip(idle, present, strict=True):
            if is_there:
                waiting[seek["player"]] = seek
            else:
                await database.write(seeks.remove, game, seek["player"], seek["address"])
        engine = get_game(game)
        seats = engine.seat_range(engine.config_model())
        queued = [queued_player(seek) for seek in waiting.values()]
        for table in await asyncio.to_thread(list, tables(queued, seats, seeking)):
            await seat_table(database, bus, game, [waiting.pop(player.name) for player in table])
        is_stuck = any(p.name in waiting and p.waited_s > EXPLAIN_AFTER_S for p in queued)
        if is_stuck and seeking > 1 and (why := await database.read(stalemate_on, game)):
            for seek in waiting.values():
                bus.publish(seek["address"], {"type": "ladder", "game": game, "message": why})


def _idle_by_game(connection: sa.Connection) -> dict[str, tuple[list[Seek], int]]:
    by_game: dict[str, list[Seek]] = defaultdict(list)
    everyone = seeks.everyone(connection)
    behind = players.behind(connection, {seek["player"] for seek in everyone}) if everyone else {}
    for seek in everyone:
        if seek["player"] in behind:  # or it has just been renamed
            by_game[seek["game"]].append({**seek, "behind": behind[seek["player"]]})
    busy = seeks.playing(connection) if by_game else set()
    uploaded = uploaded_bots.count_on_ladders(connection) if by_game else {}
    return {
        game: (
            [s for s in found if (game, s["player"]) not in busy],
            len(found) + uploaded.get(game, 0),
        )
        for game, found in by_game.items()
    }


def queued_player(seek: Seek) -> QueuedPlayer:
    free_since = max(seek["ended_at"] or seek["since"], seek["since"])
    return QueuedPlayer(
        name=seek["player"],
        behind=seek["behind"],
        mu=seek["rating"]["mu"] if seek["rating"] else INITIAL_MU,
        waited_s=max((datetime.now(UTC) - free_since).total_seconds(), 0),
        last_opponents=frozenset(seek["last_table"] or ()),
    )


async def seat_table(
    database: Database,
    bus: Bus,
    game: str,
    connected: Sequence[Seek],
    others: Callable[[sa.Connection], list[SeatedPlayer]] = lambda _: [],
    on_start: Callable[[sa.Connection, Match], None] = lambda *_: None,
) -> bool:
    """Whether the match was stored. `others` gives the players who have no seek."""
    names = [seek["player"] for seek in connected]
    made: list[Match] = []

    def store(connection: sa.Connection) -> bool:
        stored = seeks.locked(connection, game, names)
        for seek in connected:
            now = stored.get(seek["player"])
            if now is None or any(now[key] != seek[key] for key in ("since", "last_match")):
                return False  # it has left, or another matchmaker was quicker
        seats = others(connection) + [
            SeatedPlayer(s["player"], s["kind"] != "bot", stored[s["player"]]["setup"])
            for s in connected
        ]
        secrets.SystemRandom().shuffle(seats)
        match = new_match(game, seats, rated=True)
        matches.add(connection, match.to_row())
        seal_setups_in_use(connection, match)
        ratings.enter(connection, match.id, game, match.players, "ladder", match.submissions)
        seeks.paired(connection, game, names, match.id)
        on_start(connection, match)
        made.append(match)
        return True

    return await store_and_host(database, bus, made, store)
