"""What a team sees. Its vision on a tile is the sum of its units', less what nebula takes."""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.kernels.jit import Record, rule
from fogline_engines.lux.rules.board import NEBULA, SLOTS, cell_at, position, relic_position
from fogline_engines.lux.rules.parameters import NEBULA_VISION_REDUCTION, parameter

FINAL_OWN_TILE_VISION = 10


def unit_vision(distance: NDArray[np.int64], sensor_range: int, final: bool) -> NDArray[np.int64]:
    """What one unit adds to the tiles that lie `distance` king's moves away."""
    own_tile = FINAL_OWN_TILE_VISION * final * (distance == 0)
    return np.asarray(np.maximum(sensor_range + 1 - distance, 0) + own_tile)


@rule
def dimming(episode: Record, cell: int) -> np.uint8:
    reduction = np.uint8(parameter(episode, NEBULA_VISION_REDUCTION))
    return reduction if episode["tile_type"][cell] == NEBULA else np.uint8(0)


@rule
def sense(episode: Record, cell: int, vision: np.uint8) -> np.bool_:
    """Whether a team sees a tile to which its units add `vision` in all."""
    return vision > dimming(episode, cell)


@rule
def sees_unit(episode: Record, team: int, sensor_mask: Record, unit: int) -> bool:
    """A team sees its own units anywhere, and the enemy's on the tiles that it senses."""
    x, y = position(episode, unit)
    return unit // SLOTS == team or sensor_mask[cell_at(x, y)] != 0


@rule
def sees_relic(episode: Record, sensor_mask: Record, relic: int) -> Record:
    x, y = relic_position(episode, relic)
    return episode["relic_mask"][relic] & sensor_mask[cell_at(x, y)]
