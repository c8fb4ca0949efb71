"""What the phases of the inference hand each other, and how lanes pool what they find."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.kernel import LANES
from fogline_engines.lux.kernels.layout import VISION_CELLS
from fogline_engines.lux.rules.board import CELLS, PATTERN_REACH, SIZE, SLOTS, TEAMS, UNITS
from fogline_engines.lux.rules.records import FLAG

#: Cut a value to 8 bits, so that the CPU takes 32 cells at once.
byte = cast(Callable[[Any], int], np.uint8)

#: A tile's evidence has bit t if it is seen to be of type t. Only nebula hides a tile that a unit
#: has vision on, which makes it dark. That was before the step's drift, and the rest is after.
SEEN, DARK = 7, 8
#: A grid that is read beyond its ends has zeros there.
MARGIN = PATTERN_REACH * SIZE

#: What each lane reports of its cells.
DARKEST, DIMMEST, NEWLY_SEEN, STILL_HIDING, REFUTED_SPEEDS, CHANGES = range(6)

SCRATCH = np.dtype(
    [
        ("unit_vision", "u1", TEAMS * VISION_CELLS),
        ("swallowed", "u1", CELLS),  # the vision on a dark tile
        ("let_through", "u1", CELLS),  # the vision on nebula in sight
        ("evidence", "u1", CELLS),
        ("both_sides", "u1", CELLS),  # a tile's evidence and its mirror's
        ("agreed", "u1", CELLS),
        ("hiding", "u1", CELLS + 2 * MARGIN),
        ("spread", "u1", CELLS + 2 * MARGIN),
        ("seen_cells", "i2", CELLS),
        ("seen_total", "i4"),
        ("held", "i4", SIZE),
        ("reports", "i4", (CHANGES + 1) * LANES),
        ("sappers", "u1", SLOTS),
        # The units that the view before showed alive.
        ("unit_mask", FLAG, UNITS),
        ("unit_x", "u1", UNITS),
        ("unit_y", "u1", UNITS),
        ("unit_energy", "i2", UNITS),
    ],
    align=True,
)


@rule
def report(scratch: Record, what: int, lane: int, value: int) -> None:
    scratch["reports"][what * LANES + lane] = value


@rule
def reported(scratch: Record, what: int, lane: int) -> int:
    return wide(scratch["reports"][what * LANES + lane])


@rule
def report_change(scratch: Record, lane: int, change: int, happened: bool) -> None:
    report(scratch, CHANGES, lane, reported(scratch, CHANGES, lane) | change * wide(happened))


@rule
def union(scratch: Record, what: int, lanes: int) -> int:
    """The bits that any lane reported."""
    bits = wide(0)
    for lane in range(lanes):
        bits |= reported(scratch, what, lane)
    return bits
