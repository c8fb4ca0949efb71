"""Pages of frames cost what is new in them, and hold what a replay from the start would."""

import itertools

import orjson
import pytest

from fogline_client.wire import from_msgpack
from fogline_server.matches.referee.records import Abort, Claim, Move, Transcript, to_rows
from fogline_server.matches.replays import pages
from fogline_server.matches.replays.frames import frames
from fogline_server.matches.replays.pages import Showing, Supply, read_page
from tests.server.matches.toy import BREAK_THE_ENGINE, LAPS, SHOUT, WHISPER, ToyState, make_match

MATCH = make_match("abc")
MOVES = [Move(n % 3, SHOUT if n % 4 else WHISPER, 1) for n in range(3 * LAPS)]


@pytest.fixture(autouse=True)
def steps(monkeypatch):
    taken, apply = [], ToyState.apply
    monkeypatch.setattr(pages, "_reels", type(pages._reels)())
    monkeypatch.setattr(ToyState, "apply", lambda *step: (taken.append(1), apply(*step)))
    return taken


def page(records, first, limit, viewer=1, as_msgpack=False, deduced=False):
    """The worker is sent one record at a time."""
    rows, supply = [row.data for row in to_rows("m", 0, records)], None
    showing = Showing("m", viewer, True, as_msgpack, with_deductions=deduced)
    while type(outcome := read_page(showing, first, limit, len(rows), supply)) is not bytes:
        supply = outcome and Supply(MATCH, outcome.first, rows[outcome.first :][:1])
    return from_msgpack(outcome) if as_msgpack else orjson.loads(outcome)


def whole(records, limit, **options):
    found, first = [], 0
    while first is not None:
        read = page(records, first, limit, **options)
        found, first = found + read["frames"], read["next"]
    return found


def expected(records, viewer=1):
    return [frame._asdict() for frame in frames(Transcript(MATCH, records), viewer)]


@pytest.mark.parametrize("as_msgpack", [False, True])
@pytest.mark.parametrize("viewer", [1, "public", "full"])
def test_many_readers_of_many_pages_play_the_match_once(steps, viewer, as_msgpack):
    read = [whole(MOVES, limit, viewer=viewer, as_msgpack=as_msgpack) for limit in (1, 2, 99)]
    assert len(steps) == len(MOVES)
    assert read == [expected(MOVES, viewer)] * 3


def test_a_live_match_goes_on_from_where_it_was(steps):
    assert page(MOVES[:5], 99, 1) == {"frames": [], "next": None}
    read = whole([*MOVES[:5], Claim("x"), *MOVES[5:]], 3)
    assert (len(steps), read) == (len(MOVES), expected(MOVES))


def test_a_seats_frames_have_what_its_game_deduces_from_each_view_once(monkeypatch):
    def deducer(game, config, seat):
        numbers = itertools.count()
        return lambda view: [seat, next(numbers)]

    assert whole(MOVES, 2, deduced=True) == expected(MOVES)
    pages._reels.clear()
    monkeypatch.setattr(type(MATCH.engine), "deducer", deducer, raising=False)
    monkeypatch.setattr("fogline_server.matches.replays.deductions.Deductions", type(MATCH.engine))
    counted = [frame | {"deduced": [1, frame["frame"]]} for frame in expected(MOVES)]
    assert whole(MOVES, 2, deduced=True) == counted
    assert whole(MOVES, 2) == expected(MOVES)
    assert whole(MOVES, 2, viewer="public", deduced=True) == expected(MOVES, "public")


@pytest.mark.parametrize("fault", [lambda _: 1 / 0, lambda _: object()])
def test_a_fault_in_the_deductions_leaves_the_frames(fault, monkeypatch):
    monkeypatch.setattr(type(MATCH.engine), "deducer", lambda *_: fault, raising=False)
    monkeypatch.setattr("fogline_server.matches.replays.deductions.Deductions", type(MATCH.engine))
    assert whole(MOVES, 2, deduced=True) == [it | {"deduced": None} for it in expected(MOVES)]


def test_the_step_that_failed_is_not_played():
    records = [*MOVES[:2], Move(2, BREAK_THE_ENGINE, 1), Claim("x"), Abort(steps=2)]
    assert whole(records, 1) == expected(records)


def test_a_match_too_long_to_keep_is_still_read_in_one_pass(steps, monkeypatch):
    monkeypatch.setattr(pages, "MAX_REEL_BYTES", 1)
    monkeypatch.setattr(pages, "TIME_SLICE_S", 0.0001)
    read = whole(MOVES, 2)
    assert len(steps) == len(MOVES) and all(reel.size < 300 for reel in pages._reels.values())
    assert read == whole(MOVES, 5) == expected(MOVES)


def test_more_readers_than_there_is_room_for_all_finish(monkeypatch):
    monkeypatch.setattr(pages, "MAX_REELS", 2)
    rows = [row.data for row in to_rows("m", 0, MOVES)]
    waiting = dict.fromkeys(Showing(f"m{number}", 1, True, False) for number in range(5))
    for _ in range(10 * len(rows)):
        for showing, supply in list(waiting.items()):
            outcome = read_page(showing, 0, 99, len(rows), supply)
            if type(outcome) is bytes:
                assert orjson.loads(outcome)["frames"] == expected(MOVES)
                del waiting[showing]
            else:
                first = outcome and outcome.first
                waiting[showing] = outcome and Supply(
                    None if first else MATCH, first, [rows[first]]
                )
    assert not waiting
