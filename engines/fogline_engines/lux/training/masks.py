"""Which actions a team can tell will do something. It follows from its own observation alone."""

from typing import Any

from fogline_engines.kernels.jit import rule, wide
from fogline_engines.kernels.kernel import DONE, LaneKernel
from fogline_engines.lux.rules.board import (
    ASTEROID,
    EDGE,
    LEFT,
    SAP,
    SLOTS,
    STAY,
    UNITS,
    UP,
    cell_at,
    heading,
    on_map,
)
from fogline_engines.lux.rules.observations import sight_of, unit_place
from fogline_engines.lux.rules.parameters import MOVE_COST, SAP_COST, SAP_RANGE


@rule
def _mask_offsets(mask: Any, place: int, reach: int) -> None:
    """Sap offsets along one axis. The middle of `mask` is offset 0."""
    for index in range(len(mask)):
        offset = index - len(mask) // 2
        mask[index] = (offset == 0) | (abs(offset) <= reach) & (0 <= place + offset <= EDGE)


@LaneKernel
def mask_actions(phase: int, row: int, lane: int, lanes: int, work: Any, arguments: Any) -> int:
    sights, told, kinds, along_x, along_y = arguments
    for unit in range(lane, UNITS, lanes):
        team = unit // SLOTS
        sight, params = sight_of(sights, row, team), told[row, team]
        x, y = unit_place(sight, unit)
        # Units that are still shown after a match's end, or with negative energy, never act.
        acts = sight.units_mask[unit] != 0 and sight.match_steps[0] != 0
        energy = wide(sight.unit_energy[unit]) if acts else -1
        kinds[row, unit, STAY] = True
        for kind in range(UP, LEFT + 1):
            dx, dy = heading(kind)
            kinds[row, unit, kind] = (
                energy >= params[MOVE_COST]
                and on_map(x + dx, y + dy)
                and sight.tile_type[cell_at(x + dx, y + dy)] != ASTEROID
            )
        saps = kinds[row, unit, SAP] = energy >= params[SAP_COST]
        reach = wide(params[SAP_RANGE]) if saps else 0
        _mask_offsets(along_x[row, unit], x, reach)
        _mask_offsets(along_y[row, unit], y, reach)
    return DONE
