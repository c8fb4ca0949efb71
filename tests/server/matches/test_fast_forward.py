"""A referee that skips through a stored log ends up as one that went through every step."""

from dataclasses import replace

import pytest

from fogline_client.wire import to_json
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.referee.records import Claim, Forfeit, Move, StoredLog, to_rows, unpack
from fogline_server.matches.referee.referee import Referee
from tests.server.matches.stored_matches import played


@pytest.fixture(scope="module")
def lux():
    match, moves = played("lux", "greedy", 150, seed="07" * 16)
    moves[10:12] = moves[11], moves[10]
    moves[20] = replace(moves[20], by="timeout", sent=None, ms=40_000)
    assert any(move.action.min() < 0 for move in moves)
    return match, [Claim("a"), *moves[:99], Claim("b"), *moves[99:]]


@pytest.mark.parametrize("length", [0, 1, 2, 3, 5, 102, 301, 302])
@pytest.mark.parametrize("last", [[], [Forfeit([1], "resigned")]])
def test_it_shows_and_charges_the_same(lux, length, last):
    match, records = lux
    rows = [row.data for row in to_rows("m", 0, [*records[:length], *last])]
    log = StoredLog(rows, len(rows))
    assert len(log.leading_moves()) == sum(type(record) is Move for record in records[:length])

    def resumed(given):
        kind, own = kind_of(match), match.model_copy()
        referee = Referee(own, kind, kind.start(own), given)
        referee.begin(0)
        seats = [(seat.answers, seat.clock.left(0)) for seat in referee._seats]
        shown = [referee.audience.view(viewer) for viewer in ("public", "full")]
        return to_json([referee.take_outcome().messages, shown, seats])

    assert resumed(log) == resumed(unpack(rows))
