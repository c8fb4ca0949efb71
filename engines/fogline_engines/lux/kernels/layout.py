"""The kernels' memory beside an episode's state, laid out for speed."""

import numpy as np

from fogline_engines.lux.rules.board import CELLS, MAX_SENSOR_RANGE, SIZE, TEAMS, UNITS
from fogline_engines.lux.rules.draws import MAX_LATTICE_POINTS, RESET_WORDS
from fogline_engines.lux.rules.records import FLAG

#: The first part of an episode's record, up to its `relic_weights`. Every step reads it.
STEP_BYTES = 256 + CELLS

#: Stacks lie on a grid with an empty border, so that every tile has four neighbours.
STACK_STRIDE = SIZE + 1
STACK_CELLS = STACK_STRIDE * (SIZE + 2)
#: One unit's vision covers nine whole columns. Padded with zeros, it is added in whole blocks.
STAMP_BLOCK = 64
STAMP_CELLS = 5 * STAMP_BLOCK
#: Columns beyond the map on either side take the vision that falls off it.
VISION_MARGIN = MAX_SENSOR_RANGE * SIZE
VISION_CELLS = CELLS - STAMP_BLOCK + STAMP_CELLS

#: What the phases of a step hand each other, then those of a reset. Nothing in it is needed by the
#: next step, so it stays in the CPU's first cache, or in a GPU's shared memory.
SCRATCH = np.dtype(
    [
        ("unit_vision", "u1", TEAMS * VISION_CELLS),  # at most 16 * (5 + 10)
        ("drifted_tiles", "i1", CELLS),
        ("scored_tiles", "i4", TEAMS * SIZE),
        ("stacks", "i4", TEAMS * STACK_CELLS),
        ("cell", "u2", UNITS),
        ("stack", "u2", UNITS),  # where a unit stands on its team's grid of stacks
        ("sap_x", "i2", UNITS),
        ("sap_y", "i2", UNITS),
        ("tile_ahead", "i1", UNITS),  # the type of the tile that a move is checked against
        ("saps", FLAG, UNITS),
        ("sappers", "u1", UNITS),  # each team's, packed at the start of its half
        ("sap_count", "u1", TEAMS),
        ("words", "u4", RESET_WORDS),
        ("gradient_x", "i4", MAX_LATTICE_POINTS),
        ("gradient_y", "i4", MAX_LATTICE_POINTS),
        ("noise", "i4", CELLS),
    ],
    align=True,
)

#: What a hosted episode's full view shows of a step, beyond the state. A batch keeps none of it.
STEP_DETAILS = np.dtype([("vision_power", "i2", TEAMS * CELLS), ("saps", FLAG, UNITS)], align=True)
