"""A hosted series' limits, its clock, and its games as matches of their own."""

import re
from collections.abc import Iterable
from dataclasses import replace

import sqlalchemy as sa

from fogline_engines import Clock, Seed, Standing
from fogline_engines.training.series import MOST_GAMES, game_seed, seat_in, unpack_actions
from fogline_server.errors import Refusal
from fogline_server.matches.model import Match, house_bot_name, unknown_match
from fogline_server.matches.referee.progress import result_of
from fogline_server.matches.referee.records import Forfeit, Move, Record
from fogline_server.matches.replays.frames import Transcript
from fogline_server.store import matches
from fogline_server.store.database import advisory_lock

#: Games in the live series that one player plays or began. Their turns must fit its outbox.
MOST_GAMES_OF_A_PLAYER = 2 * MOST_GAMES
#: Games in all live series.
MOST_GAMES_OF_A_SITE = 8 * MOST_GAMES
#: What each game adds to a series' default clock, for bots that think game by game.
MOVE_MS_A_GAME, FIRST_MOVE_MS_A_GAME = 50, 200

_GAME_ID = re.compile(r"([^.]+)\.(0|[1-9][0-9]{0,8})")


def series_clock(clock: Clock, games: int) -> Clock:
    return Clock(
        move_ms=clock.move_ms + games * MOVE_MS_A_GAME,
        bank_ms=clock.bank_ms,
        first_move_ms=clock.first_move_ms + games * FIRST_MOVE_MS_A_GAME,
    )


def check_room_for_series(connection: sa.Connection, new: Match, creator: str | None) -> None:
    advisory_lock(connection, "series")
    live = [*matches.live_series(connection), (new.games or 0, new.players, creator)]
    if sum(games for games, _, _ in live) > MOST_GAMES_OF_A_SITE:
        most = f"{MOST_GAMES_OF_A_SITE:,}"
        raise Refusal("rate_limited", f"this server plays {most} games of series at once; wait")
    for name in (creator, *new.players):
        own = sum(games for games, players, began in live if name in (began, *players))
        if name and not house_bot_name(name) and own > MOST_GAMES_OF_A_PLAYER:
            most = f"{MOST_GAMES_OF_A_PLAYER:,}"
            raise Refusal("rate_limited", f"{name} may have {most} games of series at once; wait")


def game_id(series_id: str, number: int) -> str:
    return f"{series_id}.{number}"


def read_game_id(match_id: str) -> tuple[str, int] | None:
    found = _GAME_ID.fullmatch(match_id)
    return (found[1], int(found[2])) if found else None


def refuse_whole(match: Match) -> None:
    """For what only a single game has, such as a replay."""
    if match.games:
        first, last = game_id(match.id, 0), game_id(match.id, match.games - 1)
        raise Refusal("conflict", f"this is a series; once it ends, ask for {first} to {last}")


def game_terms(series: Match, number: int) -> Match:
    """One game of a series that is over, as the ordinary match that it was."""
    if number >= (series.games or 0):
        raise unknown_match(game_id(series.id, number))
    if (result := series.result) is None:
        raise Refusal("forbidden", "the games of a series are hidden until it ends")
    count = len(series.players)
    seated = sorted(range(count), key=lambda player: seat_in(number, player, count))
    if result.games and result.forfeits:
        standing = Standing.by_score([result.games[number][player] for player in seated])
        result = result_of(standing, [result.forfeits[player] for player in seated], result.reason)
    seed = game_seed(Seed.of(series.seed), number)
    return series.model_copy(
        update={
            "id": game_id(series.id, number),
            "games": None,
            "players": [series.players[player] for player in seated],
            "clocks": [series.clocks[player] for player in seated],
            "seed": seed.hex,
            "public_config": series.engine.public_config(series.game_config, seed),
            "result": result,
        }
    )


def game_transcript(series: Match, records: Iterable[Record], number: int) -> Transcript:
    """This unpacks every step of the series, so keep it off the event loop."""
    match, count = game_terms(series, number), len(series.players)

    def own_part(record: Record) -> Record:
        if isinstance(record, Move):
            action = unpack_actions(record.action)[number].tolist()
            return Move(seat_in(number, record.seat, count), action, record.ms, record.by)
        if isinstance(record, Forfeit):
            return replace(record, seats=sorted(seat_in(number, p, count) for p in record.seats))
        return record

    return Transcript(match, [own_part(record) for record in records])
