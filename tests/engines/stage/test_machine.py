"""The ability machine and its compiler, with random and hostile programs."""

import os
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from fogline_engines.stage.formats.abilities import read_ability
from fogline_engines.stage.rules import moves, play, records
from tests.engines.stage.support import (
    after_ability,
    assert_no_card_made_or_lost,
    events,
    seat,
    start,
)

OPS = [0, *range(9, 22), 100, 100, 101, 101, 150, *range(200, 222), 999, -5, 5000]
ODD = [-32768, -129, -4, -1, 7, 60, 61, 99, 128, 256, 32767]


def test_effects_on_missing_places_do_nothing():
    program = [[op, 1, 0, s] for op in (11, 16, 13, 15, 18) for s in (-1, 1, 3, 5)]
    assert [event["type"] for event in after_ability(program).view("full")["events"]] == ["play"]
    assert seat(after_ability([[13, 0, 0, 4]], {"lives": [101]}))["lives"] == [101]


def test_slot_4_is_the_running_members_on_either_stage():
    state = after_ability([[16, 2, 0, 4], [18, 0, 0, 4]], {}, {"stage": [1, 1, 1]}, slot=2)
    assert seat(state)["stage"][2]["bonus_blades"] == 2
    assert [member["tapped"] for member in seat(state, 1)["stage"]] == [False, False, True]


def test_unlisted_ops_do_nothing_or_raise_the_flag():
    false, boost = [206, 0, 0, 0], [14, 1, 0, 0]
    for op, boosts in ((0, 0), (19, 0), (199, 0), (201, 1), (1000, 1), (999, 0)):
        assert seat(after_ability([false, [op, 1, 0, 0], boost]))["boost"] == boosts


def test_a_run_stops_after_500_instructions():
    assert seat(after_ability([[14, 99, 0, 0], [100, -1, 0, 0]]))["boost"] == 250 * 99
    state = after_ability([[14, 1, 0, 0]] * 127 + [[100, -127, 0, 0]])
    assert seat(state)["boost"] == len(events(state, "boost")) == 497
    assert seat(after_ability([[100, 0, 0, 0], [14, 1, 0, 0]]))["boost"] == 0


@pytest.mark.parametrize(
    ("condition", "own", "most"),
    [
        ("members", {"stage": [0, 1, 0]}, 2),
        ("energy", {"unspent": 0}, 3),
        ("points", {"points": 2}, 2),
    ],
)
def test_a_threshold_is_inclusive(condition, own, most):
    for amount, boost in ((most, 1), (most + 1, 0)):
        ability = [{"if": [{condition: amount}], "then": [{"boost": 1}]}]
        assert seat(after_ability(ability, own))["boost"] == boost


def test_steps_compile_to_their_operands():
    steps = [
        {"blades": 2},
        {"blades": 1, "slot": 0},
        {"hearts": 3, "colour": "any"},
        {"recall_live": 2},
        {"untap": 1},
        {"tap_opponent": "self"},
        {"if": [{"in_group": 2, "group": 5}, {"has_hearts": 1, "colour": "red"}], "then": []},
    ]
    assert read_ability(steps).program == [
        *[(11, 2, 0, 4), (11, 1, 0, 0), (12, 3, 6, 0), (13, 0, 0, 2), (15, 0, 0, 1), (18, 0, 0, 4)],
        *[(208, 2, 5, 0), (101, 4, 0, 0), (202, 1, 1, 0), (101, 2, 0, 0), (100, 2, 0, 0)],
        *[(203, 0, 0, 0), (999, 0, 0, 0)],
    ]


def test_nested_ifs_run_as_they_read():
    rng = random.Random(1)

    def steps(depth):
        return [
            {
                "if": [{"energy": rng.choice([3, 3, 4])} for _ in range(rng.randint(1, 2))],
                "then": steps(depth - 1),
                "else": steps(depth - 1),
            }
            if depth and rng.random() < 0.6
            else {"boost": rng.randint(1, 99)}
            for _ in range(rng.randint(0, 2))
        ]

    def boosts(steps):
        for step in steps:
            if "if" in step:
                yield from boosts(step["else" if {"energy": 4} in step["if"] else "then"])
            else:
                yield step["boost"]

    for ability in (steps(3) for _ in range(150)):
        gained = [event["amount"] for event in events(after_ability(ability), "boost")]
        assert gained == list(boosts(ability))


def hostile_game(seed):
    """Every member runs random words, which a card file's checks would not have let through."""
    state, rng = start(seed, pool=True, turn_limit=12), np.random.default_rng(seed)
    card_table = state._ruleset.card_table[0]
    code = card_table["code"].reshape(-1, 4)[: 64 * 128]
    code[:] = np.where(
        rng.random(code.shape) < 0.15, rng.choice(ODD, code.shape), rng.integers(-2, 7, code.shape)
    )
    code[:, 0] = rng.choice(OPS, len(code))
    card_table["program_start"][:64] = 128 * np.arange(64)
    card_table["program_size"][2:64] = rng.choice([1, 5, 20, 128], 62)
    card_table["cost"] //= 3
    moves.list_legal(state._shared[0], state._seats[state.to_act[0]], card_table)
    return state, rng


def play_hostile_games():
    for seed in range(60):
        state, rng = hostile_game(seed)
        card_table = state._ruleset.card_table.tobytes()
        while state.to_act:
            state.apply({state.to_act[0]: rng.choice(state.legal(state.to_act[0]))})
            assert state._event_lists["size"] < records.MAX_EVENTS
            assert_no_card_made_or_lost(state)
            for shown in state.view("full")["seats"]:
                assert len(shown["charged"]) + 3 <= shown["energy"] <= 12
        assert state._ruleset.card_table.tobytes() == card_table
    with pytest.raises(IndexError):  # so the checks are on, down to the innermost rule
        after_ability([{"draw": 2}], {"hand": [1] * 59})


@pytest.mark.slow
def test_random_bytecode_stays_in_bounds_and_keeps_every_card():
    # Numba would mix checked and unchecked code within one process, or one cache.
    cache = Path(__file__).with_name("__pycache__") / "bounds_checked"
    code = f"import runpy; runpy.run_path({__file__!r})['play_hostile_games']()"
    env = os.environ | {"NUMBA_BOUNDSCHECK": "1", "NUMBA_CACHE_DIR": str(cache)}
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], env=env, check=True)


class Strict(np.ndarray):
    """Refuses the negative indices that NumPy and Numba both wrap around."""

    def __getitem__(self, index):
        assert index >= 0
        return super().__getitem__(index)

    def __setitem__(self, index, value):
        assert index >= 0
        super().__setitem__(index, value)


class StrictRecord:
    def __init__(self, record):
        self._record = record

    def __getitem__(self, name):
        value = self._record[name]
        return value.view(Strict) if isinstance(value, np.ndarray) else value

    def __setitem__(self, name, value):
        self._record[name] = value


@pytest.mark.parametrize("seed", range(10))
def test_random_bytecode_runs_alike_in_plain_python_with_no_negative_index(seed):
    (plain, rng), (compiled, _) = hostile_game(seed), hostile_game(seed)
    parts = plain._shared[0], *plain._seats, plain._ruleset.card_table[0], plain._event_lists[0]
    while plain.to_act:
        action = rng.choice(plain.legal(plain.to_act[0]))
        plain._event_lists["size"] = 0
        play.act(*map(StrictRecord, parts), action)
        compiled.apply({compiled.to_act[0]: action})
        assert plain.view("full") == compiled.view("full")
