"""For secrecy tests: another episode that one seat could not tell from this one by its view."""

import numpy as np

from fogline_engines.core.chance import Chance
from fogline_engines.kernels.jit import Record
from fogline_engines.lux import phases
from fogline_engines.lux.rows import Rows
from fogline_engines.lux.rules.board import (
    CELLS,
    EDGE,
    MAX_ENERGY,
    PAIRS,
    RELICS,
    SAP,
    SIZE,
    SLOTS,
    UNITS,
    cell_at,
)
from fogline_engines.lux.rules.parameters import TOLD, Settings
from fogline_engines.lux.rules.tables import AXIS_PLACE_COUNT, AXIS_PLACES, energy_fields
from fogline_engines.lux.rules.world import reveal_relics
from fogline_engines.lux.views import parameters_of

_ONLY_ROW = np.zeros(1, dtype=np.int64)


def redraw(rows: Rows, row: int, seat: int, chance: Chance) -> Rows:
    """Start from a fresh episode, and copy in only what the seat can see.

    The result fits the seat's present view, though maybe no history leads to it.
    """
    real, params = rows.games[row], parameters_of(rows, row)
    told = {name: params[name] for name in TOLD}
    rules = "final" if real["final_rules"] else "launch"
    other = Rows(1)
    other.reset(0, Settings.checked(rules, told), chance.seed())

    game, sensed = other.games[0], rows.seen["sensor_mask"][row, seat].ravel()
    for name in ("steps", "match_steps", "team_points", "team_wins"):
        game[name] = real[name]
    game["tile_type"][sensed] = real["tile_type"][sensed]
    unseen_cells = np.flatnonzero(~sensed).tolist()
    _redraw_energy(game, real, sensed, chance)
    _redraw_units(game, real, sensed, unseen_cells, seat, chance)
    _redraw_relics(game, real, sensed, unseen_cells, chance)
    other.actions[0, seat] = rows.actions[row, seat]
    other.actions[0, 1 - seat, :, 0] = [chance.below(SAP) for _ in range(SLOTS)]

    # The seat sees its own sensor mask, so that is kept. The rest of both views is made anew.
    other.run(phases.SHOW, _ONLY_ROW)
    other.seen["sensor_mask"][0, seat] = sensed.reshape(SIZE, SIZE)
    power = other.powers[0, seat].reshape(CELLS)
    power[:] = np.where(sensed, np.maximum(power, 1), np.minimum(power, 0))
    other.run((phases.OBSERVE,), _ONLY_ROW)
    return other


def _redraw_energy(game: Record, real: Record, sensed: Record, chance: Chance) -> None:
    """Stand the emitting nodes anywhere that gives the same energy on the tiles seen."""
    seen = energy_fields().reshape(-1, CELLS)[:, sensed]
    fitting = np.flatnonzero((seen == seen[real["energy_field"]]).all(axis=1))
    if game["final_rules"]:
        fitting = fitting[np.maximum(*np.divmod(fitting, AXIS_PLACE_COUNT)) < SIZE]
    game["energy_field"] = field = chance.choice(fitting.tolist())
    (ux, vx), (uy, vy) = (AXIS_PLACES[place] for place in divmod(field, AXIS_PLACE_COUNT))
    game["node_x"][[0, PAIRS]] = ux, EDGE - vy
    game["node_y"][[0, PAIRS]] = uy, EDGE - vx


def _redraw_units(
    game: Record, real: Record, sensed: Record, unseen_cells: list[int], seat: int, chance: Chance
) -> None:
    for unit in range(UNITS):
        cell = cell_at(int(real["unit_x"][unit]), int(real["unit_y"][unit]))
        if real["unit_mask"][unit] and (unit // SLOTS == seat or sensed[cell]):
            energy = real["unit_energy"][unit]
        elif unit // SLOTS != seat and unseen_cells and chance.below(2):
            cell, energy = chance.choice(unseen_cells), chance.below(MAX_ENERGY + 1)
        else:
            continue
        game["unit_mask"][unit], game["unit_energy"][unit] = True, energy
        game["unit_x"][unit], game["unit_y"][unit] = divmod(cell, SIZE)


def _redraw_relics(
    game: Record, real: Record, sensed: Record, unseen_cells: list[int], chance: Chance
) -> None:
    last_step = int(real["steps"]) - 1
    reveal_relics(game, last_step if game["final_rules"] else 0)
    for relic in range(RELICS):
        cell = cell_at(int(real["relic_x"][relic]), int(real["relic_y"][relic]))
        if real["relic_mask"][relic] and sensed[cell]:
            game["relic_mask"][relic] = True
            game["relic_schedule"][relic % PAIRS] = 0
        elif unseen_cells:
            cell = chance.choice(unseen_cells)
        else:
            game["relic_mask"][relic] = False
        game["relic_x"][relic], game["relic_y"][relic] = divmod(cell, SIZE)
