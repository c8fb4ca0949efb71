"""The energy field. It follows from where nodes 0 and 3 stand, so each possible one has a number.

The other four nodes move too, but give no energy.
"""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules.board import EDGE, PAIRS, SIZE

#: Along one axis, where node 0 and the mirror of node 3 can stand. They part only under the
#: launch rules, whose clamp lets a node step off the map.
AXIS_PLACES = [(u, u) for u in range(SIZE)] + [(u, u - 1) for u in range(SIZE + 1)]
AXIS_PLACE_COUNT = len(AXIS_PLACES)
FIELD_COUNT = AXIS_PLACE_COUNT**2


def unrounded_energy_fields() -> NDArray[np.float64]:
    """The field of each placement of the emitting nodes, by x place, y place, x and y.

    No value is within 1e-9 of a half, so every platform's sine rounds to the same table.
    """
    apart = np.arange(SIZE + 1)
    wave = 4 * np.sin(1.2 * np.hypot(apart[:, None], apart) + 1)
    u, v = np.array(AXIS_PLACES).T
    first, second = (abs(np.arange(SIZE) - place[:, None]) for place in (u, EDGE - v))
    fields: NDArray[np.float64] = wave[first[:, None, :, None], first[None, :, None, :]]
    fields += wave[second[None, :, :, None], second[:, None, None, :]]
    fields += 1.5 - fields.mean(axis=(2, 3), keepdims=True)
    # The nudge settles the few near-halves as the reference's float32 does.
    fields -= np.copysign(3e-6, fields)
    return fields


@rule
def _axis_place(u: int, v: int) -> int:
    return u if u == v else SIZE + u


@rule
def update_field(episode: Record) -> None:
    """Put in force the field that the nodes give where they stand now."""
    x_place = _axis_place(wide(episode["node_x"][0]), EDGE - wide(episode["node_y"][PAIRS]))
    y_place = _axis_place(wide(episode["node_y"][0]), EDGE - wide(episode["node_x"][PAIRS]))
    episode["energy_field"] = AXIS_PLACE_COUNT * x_place + y_place
