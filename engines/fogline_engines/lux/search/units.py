"""The units in sight, and enemies under the fog: where they can have got to, and as they score."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance
from fogline_engines.kernels.jit import Record
from fogline_engines.lux.inference.records import UNKNOWN
from fogline_engines.lux.rules.board import (
    ASTEROID,
    CELLS,
    MATCH_STEPS,
    MAX_ENERGY,
    SIZE,
    SLOTS,
    SPAWN_ENERGY,
    SPAWN_INTERVAL,
    cell_at,
    clamp,
)
from fogline_engines.lux.rules.scoring import can_score, is_point_tile
from fogline_engines.lux.search.tables import APART, STEPS, weighted

#: The most that an unseen enemy's energy is taken to change in a step, and in all.
_ENERGY_DRIFT, _MOST_ENERGY_DRIFT = 4, 100
#: How much less likely a tile is that a unit would seldom stand on.
_SELDOM = 1e-4


def unseen_points(known: Record, scores: NDArray[np.bool_]) -> int:
    """The enemy's last points that its units in sight do not explain, if `scores` tiles score."""
    enemy = 1 - int(known["team"])
    if known["gained"][enemy] == UNKNOWN:
        return 0
    held = {
        _last_cell(known, unit)
        for unit in range(enemy * SLOTS, (enemy + 1) * SLOTS)
        if known["unit_mask"][unit] and can_score(known["final_rules"], known["unit_energy"][unit])
    }
    return int(known["gained"][enemy]) - int(scores[list(held)].sum())


def draw_units(episode: Record, known: Record, sensed: NDArray[np.bool_], chance: Chance) -> None:
    in_sight, enemy = known["unit_mask"] != 0, 1 - int(known["team"])
    for name in ("unit_mask", "unit_x", "unit_y", "unit_energy"):
        episode[name] = known[name] * in_sight
    # After a match's last step its units are still there.
    played = int(known["match_steps"]) or MATCH_STEPS
    spawned = range(enemy * SLOTS, enemy * SLOTS + min((played - 1) // SPAWN_INTERVAL + 1, SLOTS))
    unseen = {unit: _trail(known, unit, played) for unit in spawned if not in_sight[unit]}

    scores = is_point_tile(episode, episode["relic_weights"])
    odds = _odds(episode, known, sensed)
    free = scores & (odds > 0)
    for _ in range(unseen_points(known, scores)):
        if not (unseen and free.any()):
            break
        # Of the units and free tiles, a pair that needs no leap if there is one.
        spare = np.array([steps - STEPS[cell, free] for cell, steps, _ in unseen.values()])
        weights = _SELDOM ** np.clip(-spare, 0, 4) / (1 + abs(spare)) * odds[free]
        which, spot = divmod(weighted(weights.ravel(), chance), free.sum())
        unit, cell = list(unseen)[which], np.flatnonzero(free)[spot]
        _place(episode, unit, cell, unseen.pop(unit), chance)
        free[cell] = False
    if known["gained"][enemy] != UNKNOWN:
        odds[free] = 0
    for unit, trail in unseen.items():
        # One that has nowhere to be was removed.
        weights = odds * (STEPS[trail[0]] <= trail[1])
        if weights.any():
            _place(episode, unit, weighted(weights, chance), trail, chance)


def _last_cell(known: Record, unit: int) -> int:
    return cell_at(int(known["unit_x"][unit]), int(known["unit_y"][unit]))


def _trail(known: Record, unit: int, played: int) -> tuple[int, int, int]:
    """Where a unit was last known to be, how many steps ago, and with what energy."""
    if known["unit_seen_at"][unit] != UNKNOWN:
        steps = int(known["steps"]) - int(known["unit_seen_at"][unit])
        return _last_cell(known, unit), steps, int(known["unit_energy"][unit])
    steps = played - 1 - SPAWN_INTERVAL * (unit % SLOTS)
    return unit // SLOTS * (CELLS - 1), steps, SPAWN_ENERGY


def _odds(episode: Record, known: Record, sensed: NDArray[np.bool_]) -> NDArray[np.float64]:
    """Enemies gather at relics. One beside a unit of ours would have drained it."""
    relics: Any = cell_at(episode["relic_x"].astype(int), episode["relic_y"].astype(int))
    nearest = APART[relics[episode["relic_mask"] != 0]].min(axis=0, initial=SIZE)
    odds: NDArray[np.float64] = ~sensed / (2.0 + nearest) ** 2
    odds[episode["tile_type"] == ASTEROID] *= _SELDOM
    team = int(known["team"])
    for unit in range(team * SLOTS, (team + 1) * SLOTS):
        if known["unit_mask"][unit]:
            odds[STEPS[_last_cell(known, unit)] == 1] *= _SELDOM
            odds[_last_cell(known, unit)] = 0
    return odds


def _place(
    episode: Record, unit: int, cell: int, trail: tuple[int, int, int], chance: Chance
) -> None:
    _, steps, energy = trail
    drift = min(_ENERGY_DRIFT * steps, _MOST_ENERGY_DRIFT)
    episode["unit_mask"][unit] = True
    episode["unit_x"][unit], episode["unit_y"][unit] = divmod(cell, SIZE)
    episode["unit_energy"][unit] = clamp(
        energy - drift + chance.below(2 * drift + 1), 0, MAX_ENERGY
    )
