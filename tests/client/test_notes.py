"""What a turn's notes hold, and their caps."""

import dataclasses
import pickle

import numpy as np
import pytest

from fogline_client import Match, Turn
from fogline_client.notes import collector as caps
from fogline_client.notes.collector import Collector
from fogline_client.wire import from_msgpack

MATCH = Match("m", "g", 0, ["a", "b"], {}, {}, "")


def new_turn(collector):
    return Turn(MATCH, 0, {}, [0], 1, 1)._collected_by(collector)


def noted(make):
    make(new_turn(collector := Collector()))
    [(_, _, packed)] = collector.take(0)
    assert len(packed) <= caps.MAX_PACKED_BYTES
    again = Collector()
    again.add(from_msgpack(packed))  # as the server does, which must cut nothing more
    assert len(again.take(0)[0].packed) == len(packed)
    return from_msgpack(packed)


def test_notes_take_what_bots_have_at_hand():
    grid = np.arange(4).reshape(2, 2)

    def make(turn):
        turn.log("at", np.array([1, 2]), None)
        turn.log("half a pair \ud800")
        turn.plot("value", np.float32(0.5))
        turn.plot("gap", float("nan"))
        turn.mark(tile=np.array([3, 4]), color="red", label=7, to=(5.0, 6))
        turn.mark(unit=np.int16(0))
        turn.heat("grid", grid)
        turn.heat("dict", {(-1, 2): 5, (0, 3): 1})
        grid[:] = 0

    notes = noted(make)
    assert notes["text"] == "at [1 2] None\nhalf a pair ?"
    assert notes["plots"] == {"value": 0.5}
    assert notes["marks"] == [
        {"tile": [3, 4], "colour": "red", "label": "7", "to": [5, 6]},
        {"unit": "0"},
    ]
    first, second = notes["heat"]
    assert first["values"].tolist() == [[0, 1], [2, 3]]
    assert second["origin"] == [-1, 2]
    np.testing.assert_array_equal(second["values"], [[5, np.nan], [np.nan, 1]])


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda turn: turn.plot("x", "3"), "takes one number"),
        (lambda turn: turn.plot("x", np.ones(3)), "takes one number"),
        (lambda turn: turn.mark(label="x"), "exactly one of"),
        (lambda turn: turn.mark(tile=(1, 2), unit=1), "exactly one of"),
        (lambda turn: turn.mark(tile=(1.5, 2)), "pair of whole numbers"),
        (lambda turn: turn.mark(hex="12"), "pair of whole numbers"),
        (lambda turn: turn.mark(card=[1]), "whole number or a string"),
        (lambda turn: turn.mark(unit=1, colour="url(x)"), "CSS name"),
        (lambda turn: turn.heat("h", [[1], [1, 2]]), "a heat map is"),
        (lambda turn: turn.heat("h", np.ones(5)), "a heat map is"),
        (lambda turn: turn.heat("h", {(0, 0): 1, (9000, 9000): 1}), "a heat map is"),
    ],
)
def test_a_malformed_note_says_why_and_does_not_raise(make, cause):
    notes = noted(make)
    assert notes.keys() == {"text"}
    assert cause in notes["text"]


def test_a_long_prompt_is_kept_whole():
    prompt = "é" * 30_000
    assert noted(lambda turn: turn.log(prompt)) == {"text": prompt}


@pytest.mark.parametrize(
    "make",
    [
        lambda turn: turn.log("é" * 100_000),
        lambda turn: [turn.log("") for _ in range(70_000)],
        lambda turn: [turn.plot(n, n) for n in range(100)],
        lambda turn: [turn.mark(tile=(999, 999), to=(999, 999), label="é") for _ in range(1100)],
        lambda turn: [turn.heat(n, np.ones((60, 60))) for n in range(9)],
        lambda turn: turn._collector.print(b"\xff" * 100_000),
    ],
)
def test_a_turn_is_cut_at_its_cap(make):
    assert noted(make)["cut"] is True


def test_a_match_is_cut_at_its_cap():
    collector, taken = Collector(room=1000), []
    for number in range(10):
        new_turn(collector).log("x" * 300)
        taken += collector.take(number)
    assert [each.turn for each in taken] == [0, 1, 2]
    assert from_msgpack(taken[-1].packed) == caps.FULL


def test_a_turn_stays_plain_data_and_works_in_a_bots_own_test():
    own, played = Turn(MATCH, 0, {}, [0], 1, 1), new_turn(collector := Collector())
    own.log("nowhere")
    pickle.loads(pickle.dumps(played)).plot("nowhere", 1)
    assert own == played
    assert list(dataclasses.asdict(played)) == [
        "match",
        "number",
        "view",
        "legal",
        "move_ms",
        "bank_ms",
    ]
    assert collector.take(0) == []
