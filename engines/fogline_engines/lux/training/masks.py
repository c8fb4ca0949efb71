"""Which actions a team can tell will do something. It follows from its own observation alone."""

from collections.abc import Callable
from typing import Any

from fogline_engines.kernels.device import Array, Device, Launch
from fogline_engines.kernels.jit import rule, wide
from fogline_engines.kernels.kernel import DONE, LaneKernel
from fogline_engines.lux.kernels.observations import Observation, observation_of, unit_position
from fogline_engines.lux.rules.board import (
    LEFT,
    SAP,
    SLOTS,
    STAY,
    TEAMS,
    UNITS,
    UP,
    cell_at,
    heading,
    on_map,
)
from fogline_engines.lux.rules.combat import can_afford_sap, sap_reaches
from fogline_engines.lux.rules.parameters import MOVE_COST, PARAMETERS, SAP_COST, SAP_RANGE
from fogline_engines.lux.rules.units import can_move, is_kept
from fogline_engines.lux.training.features.turning import turned_kind, turned_tile


def sap_reach(sap_range: int) -> int:
    """A drawn range differs by seed and an array's shape may not, so this covers every draw."""
    return max(*PARAMETERS[SAP_RANGE].final, sap_range)


def blank_masks(rows: int, sap_range: int, zeros: Callable[..., Array]) -> dict[str, Array]:
    offsets = 2 * sap_reach(sap_range) + 1
    widths = {"kind": SAP + 1, "dx": offsets, "dy": offsets}
    return {name: zeros((rows, TEAMS, SLOTS, width), bool) for name, width in widths.items()}


def bind_masks(
    device: Device, observations: Observation, told: Array, masks: dict[str, Array], *, turned: bool
) -> Launch:
    """With `turned`, seat 1's are for actions as it gives them with features."""
    by_unit = (mask.reshape(len(mask), UNITS, -1) for mask in masks.values())
    return device.bind(mask_actions, observations, told, *by_unit, turned)


@rule
def _mask_offsets(mask: Any, coordinate: int, sap_range: int) -> None:
    """Sap offsets along one axis. The middle of `mask` is offset 0."""
    for index in range(len(mask)):
        offset = index - len(mask) // 2
        mask[index] = (offset == 0) | sap_reaches(coordinate, offset, sap_range)


@LaneKernel
def mask_actions(phase: int, row: int, lane: int, lanes: int, scratch: Any, arguments: Any) -> int:
    observations, told, kinds, along_x, along_y, turned = arguments
    for unit in range(lane, UNITS, lanes):
        team = unit // SLOTS
        obs, params = observation_of(observations, row, team), told[row, team]
        x, y = unit_position(obs, unit)
        energy = obs.unit_energy[unit]
        acts = obs.units_mask[unit] != 0 and is_kept(obs.match_steps[0], energy)
        kinds[row, unit, STAY], turns = True, turned and team == 1
        for kind in range(UP, LEFT + 1):
            dx, dy = heading(kind)
            kinds[row, unit, turned_kind(kind) if turns else kind] = (
                acts
                and on_map(x + dx, y + dy)
                and can_move(energy, params[MOVE_COST], obs.tile_type[cell_at(x + dx, y + dy)])
            )
        saps = kinds[row, unit, SAP] = acts and can_afford_sap(energy, params[SAP_COST])
        sap_range = wide(params[SAP_RANGE]) if saps else 0
        x, y = turned_tile(x, y, turns)
        _mask_offsets(along_x[row, unit], x, sap_range)
        _mask_offsets(along_y[row, unit], y, sap_range)
    return DONE
