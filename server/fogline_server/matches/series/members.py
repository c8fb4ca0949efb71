"""A series' members: each of its matches, on its own under the id SERIES.N."""

import re
from collections.abc import Iterable
from dataclasses import replace

from fogline_engines import Seed, Standing
from fogline_engines.training.series import match_seed, seat_in, unpack_actions
from fogline_server.errors import Refusal
from fogline_server.matches.model import Match, unknown_match
from fogline_server.matches.referee.progress import result_of
from fogline_server.matches.referee.records import Forfeit, Move, Record, Transcript

_MEMBER_ID = re.compile(r"([^.]+)\.(0|[1-9][0-9]{0,8})")


def member_id(series_id: str, number: int) -> str:
    return f"{series_id}.{number}"


def parse_member_id(match_id: str) -> tuple[str, int] | None:
    found = _MEMBER_ID.fullmatch(match_id)
    return (found[1], int(found[2])) if found else None


def member_match(series: Match, number: int) -> Match:
    """One member of a finished series, as a single match."""
    if number >= (series.games or 0):
        raise unknown_match(member_id(series.id, number))
    if (result := series.result) is None:
        raise Refusal("forbidden", "the matches of a series are hidden until it ends")
    count = len(series.players)
    seated = sorted(range(count), key=lambda player: seat_in(number, player, count))
    if result.games and result.forfeits:
        scores, bounds = [result.games[number][player] for player in seated], result.score_range
        standing = Standing.by_score(scores, score_range=(bounds[0], bounds[1]) if bounds else None)
        result = result_of(standing, [result.forfeits[player] for player in seated], result.reason)
    seed = match_seed(Seed.of(series.seed), series.first_member + number)
    return series.model_copy(
        update={
            "id": member_id(series.id, number),
            "games": None,
            "players": [series.players[player] for player in seated],
            "clocks": [series.clocks[player] for player in seated],
            "seed": seed.hex,
            "public_config": series.engine.public_config(series.game_config, seed),
            "result": result,
        }
    )


def member_transcript(series: Match, records: Iterable[Record], number: int) -> Transcript:
    """This unpacks every step of the series, so keep it off the event loop."""
    match, count = member_match(series, number), len(series.players)

    def own_part(record: Record) -> Record:
        if isinstance(record, Move):
            action = unpack_actions(record.action)[number].tolist()
            return Move(seat_in(number, record.seat, count), action, record.ms, record.by)
        if isinstance(record, Forfeit):
            return replace(record, seats=sorted(seat_in(number, p, count) for p in record.seats))
        return record

    return Transcript(match, [own_part(record) for record in records])
