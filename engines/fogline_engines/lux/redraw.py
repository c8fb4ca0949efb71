"""For secrecy tests: another episode that one seat could not tell from this one by its view."""

import numpy as np

from fogline_engines.core.chance import Chance
from fogline_engines.kernels.jit import Record
from fogline_engines.lux.episodes import Episodes
from fogline_engines.lux.inference.energy import emitting_nodes
from fogline_engines.lux.kernels import phases
from fogline_engines.lux.kernels.tables import energy_fields
from fogline_engines.lux.rules.board import (
    CELLS,
    MAX_ENERGY,
    PAIRS,
    RELICS,
    SAP,
    SIZE,
    SLOTS,
    UNITS,
    cell_at,
)
from fogline_engines.lux.rules.energy import AXIS_PLACE_COUNT
from fogline_engines.lux.rules.parameters import TOLD, EpisodeConfig
from fogline_engines.lux.rules.world import reveal_relics
from fogline_engines.lux.views import parameters_of

_ONLY_ROW = np.zeros(1, dtype=np.int64)


def redraw(episodes: Episodes, row: int, seat: int, chance: Chance) -> Episodes:
    """Start from a fresh episode, and copy in only what the seat can see.

    The result fits the seat's present view, though maybe no history leads to it.
    """
    real, params = episodes.records[row], parameters_of(episodes, row)
    told = {name: params[name] for name in TOLD}
    rules = "final" if real["final_rules"] else "launch"
    other = Episodes(1)
    other.reset(0, EpisodeConfig.checked(rules, told), chance.seed())

    episode, sensed = other.records[0], episodes.observations["sensor_mask"][row, seat].ravel()
    for name in ("steps", "match_steps", "team_points", "team_wins"):
        episode[name] = real[name]
    episode["tile_type"][sensed] = real["tile_type"][sensed]
    unseen_cells = np.flatnonzero(~sensed).tolist()
    _redraw_energy(episode, real, sensed, chance)
    _redraw_units(episode, real, sensed, unseen_cells, seat, chance)
    _redraw_relics(episode, real, sensed, unseen_cells, chance)
    other.actions[0, seat] = episodes.actions[row, seat]
    other.actions[0, 1 - seat, :, 0] = [chance.below(SAP) for _ in range(SLOTS)]

    show_as_sensed(other, seat, sensed)
    return other


def show_as_sensed(single: Episodes, seat: int, sensed: Record) -> None:
    """Make both views anew, but for the seat's sensor mask, which is from before the drift."""
    single.run(phases.SHOW, _ONLY_ROW)
    single.observations["sensor_mask"][0, seat] = sensed.reshape(SIZE, SIZE)
    power = single.vision_power[0, seat].reshape(CELLS)
    power[:] = np.where(sensed, np.maximum(power, 1), np.minimum(power, 0))
    single.run((phases.OBSERVE,), _ONLY_ROW)


def stand_nodes(episode: Record, field: int) -> None:
    """Put a field in force, and the emitting nodes where they give it."""
    episode["energy_field"] = field
    x, y, twin_x, twin_y = emitting_nodes(field)
    episode["node_x"][[0, PAIRS]] = x, twin_x
    episode["node_y"][[0, PAIRS]] = y, twin_y


def _redraw_energy(episode: Record, real: Record, sensed: Record, chance: Chance) -> None:
    """Stand the emitting nodes anywhere that gives the same energy on the tiles seen."""
    seen = energy_fields().reshape(-1, CELLS)[:, sensed]
    fitting = np.flatnonzero((seen == seen[real["energy_field"]]).all(axis=1))
    if episode["final_rules"]:
        fitting = fitting[np.maximum(*np.divmod(fitting, AXIS_PLACE_COUNT)) < SIZE]
    stand_nodes(episode, chance.choice(fitting.tolist()))


def _redraw_units(
    episode: Record,
    real: Record,
    sensed: Record,
    unseen_cells: list[int],
    seat: int,
    chance: Chance,
) -> None:
    for unit in range(UNITS):
        cell = cell_at(int(real["unit_x"][unit]), int(real["unit_y"][unit]))
        if real["unit_mask"][unit] and (unit // SLOTS == seat or sensed[cell]):
            energy = real["unit_energy"][unit]
        elif unit // SLOTS != seat and unseen_cells and chance.below(2):
            cell, energy = chance.choice(unseen_cells), chance.below(MAX_ENERGY + 1)
        else:
            continue
        episode["unit_mask"][unit], episode["unit_energy"][unit] = True, energy
        episode["unit_x"][unit], episode["unit_y"][unit] = divmod(cell, SIZE)


def _redraw_relics(
    episode: Record, real: Record, sensed: Record, unseen_cells: list[int], chance: Chance
) -> None:
    last_step = int(real["steps"]) - 1
    reveal_relics(episode, last_step if episode["final_rules"] else 0)
    for relic in range(RELICS):
        cell = cell_at(int(real["relic_x"][relic]), int(real["relic_y"][relic]))
        if real["relic_mask"][relic] and sensed[cell]:
            episode["relic_mask"][relic] = True
            episode["relic_schedule"][relic % PAIRS] = 0
        elif unseen_cells:
            cell = chance.choice(unseen_cells)
        else:
            episode["relic_mask"][relic] = False
        episode["relic_x"][relic], episode["relic_y"][relic] = divmod(cell, SIZE)
