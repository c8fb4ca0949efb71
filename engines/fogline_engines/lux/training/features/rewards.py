"""Shaped rewards: a weighted sum of what a seat can tell that a step brought it."""

from collections.abc import Mapping
from numbers import Real
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogline_engines.errors import BadConfig
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.inference.records import UNKNOWN
from fogline_engines.lux.rules.board import EPISODE_STEPS, TEAMS
from fogline_engines.lux.training.features.numbers import count_pairs

#: Weights are held in millionths, so that the sum is the same on every device.
_SCALE = 1_000_000
_MAX_WEIGHT = 1_000_000


class _Terms(NamedTuple):
    match_won: int
    match_result: int
    episode_result: int
    points: int
    point_lead: int
    relics_found: int
    point_tiles_found: int
    tiles_seen: int
    units_lost: int


REWARD_TERMS = _Terms._fields


def read_weights(rewards: object, features: bool = True) -> NDArray[np.int64]:
    """None gives the usual reward. Raises BadConfig."""
    if rewards is not None and not features:
        raise BadConfig("rewards are worked out with the features; add features=True")
    given = {"match_won": 1} if rewards is None else rewards
    terms = ", ".join(REWARD_TERMS)
    if not isinstance(given, Mapping):
        raise BadConfig(f"rewards must be a dict with a weight for any of {terms}")
    for name, weight in given.items():
        if name not in REWARD_TERMS:
            raise BadConfig(f"rewards has no term {repr(name)[:40]}; it has {terms}")
        is_number = isinstance(weight, Real) and not isinstance(weight, bool)
        if not is_number or not (weight == 0 or 1 / _SCALE <= abs(weight) <= _MAX_WEIGHT):
            raise BadConfig(f"rewards: {name} must be 0, or from 1e-6 to 1e6 of either sign")
    return np.array([round(given.get(name, 0) * _SCALE) for name in REWARD_TERMS], np.int64)


@rule
def _step_terms(knowledge: Record, memory: Record) -> _Terms:
    own = wide(knowledge["team"])
    wins, enemy_wins = wide(knowledge["team_wins"][own]), wide(knowledge["team_wins"][1 - own])
    won, lost = wins - memory["team_wins"][own], enemy_wins - memory["team_wins"][1 - own]
    is_over, is_shown = knowledge["steps"] == EPISODE_STEPS, knowledge["gained"][own] != UNKNOWN
    return _Terms(
        match_won=won,
        match_result=won - lost,
        episode_result=wide(is_over) * (1 if wins > enemy_wins else -1),
        points=wide(is_shown) * knowledge["gained"][own],
        point_lead=wide(knowledge["gained"][own]) - knowledge["gained"][1 - own],
        relics_found=count_pairs(knowledge["pairs_found"]) - count_pairs(memory["pairs_found"]),
        point_tiles_found=wide(knowledge["point_tile_count"]) - memory["point_tile_count"],
        tiles_seen=wide(knowledge["seen_count"]) - memory["seen_count"],
        units_lost=wide(knowledge["units_lost"]),
    )


@rule
def give_reward(knowledge: Record, memory: Record, weights: Any, rewards: Any) -> None:
    """A first view leaves the reward of the step that ended the episode before."""
    steps = wide(knowledge["steps"])
    if steps > 0 and steps == memory["next_rewarded"]:
        terms, total = _step_terms(knowledge, memory), 0
        for index in range(len(terms)):
            total += terms[index] * weights[index]
        rewards[knowledge["team"]] = np.float32(total) / np.float32(_SCALE)
    memory["next_rewarded"], memory["pairs_found"] = steps + 1, knowledge["pairs_found"]
    memory["point_tile_count"] = knowledge["point_tile_count"]
    memory["seen_count"] = knowledge["seen_count"]
    for team in range(TEAMS):
        memory["team_wins"][team] = knowledge["team_wins"][team]
