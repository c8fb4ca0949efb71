"""The memory that the kernels work on. Fields are scalar or flat, as the GPU compilers need."""

import numpy as np

from fogline_engines.lux.rules.board import (
    CELLS,
    MAX_SENSOR_RANGE,
    NODES,
    PAIRS,
    PATTERN_CELLS,
    RELICS,
    SIZE,
    SLOTS,
    TEAMS,
    UNITS,
)
from fogline_engines.lux.rules.parameters import PARAMETER_COUNT

#: 0 or 1. Numba takes no array of booleans as a field.
FLAG = "u1"

#: One episode. What every step reads comes first, to share cache lines.
GAME = np.dtype(
    [
        ("steps", "i4"),
        ("match_steps", "i4"),
        ("team_points", "i4", TEAMS),
        ("team_wins", "i4", TEAMS),
        ("params", "i2", PARAMETER_COUNT),
        ("final_rules", "?"),
        ("pairs_present", "u1"),
        ("energy_field", "u2"),  # which of the tabulated fields is in force
        ("relic_schedule", "i2", PAIRS),
        ("relic_x", "u1", RELICS),
        ("relic_y", "u1", RELICS),
        ("relic_mask", FLAG, RELICS),
        ("node_x", "u1", NODES),
        ("node_y", "u1", NODES),
        ("unit_mask", FLAG, UNITS),
        ("unit_x", "u1", UNITS),
        ("unit_y", "u1", UNITS),
        ("unit_energy", "i2", UNITS),
        ("tile_type", "i1", CELLS),
        ("relic_weights", "i1", CELLS),
        ("relic_configs", FLAG, RELICS * PATTERN_CELLS),
        ("node_mask", FLAG, NODES),
        # Chance is drawn ahead of need, so that a recording's draws can be put in its place.
        ("node_moves", "i1", 2 * PAIRS),
        ("coin", "u1"),
        # With `final_rules`, these two are what a reset starts from.
        ("fixed_params", "i2", PARAMETER_COUNT),
        ("key", "i8", 4),
    ],
    align=True,
)

#: The first part of an episode, up to its `relic_weights`. Every step reads it.
STEP_BYTES = 256 + CELLS

ORDERS_SHAPE = (SLOTS, 3)

#: Stacks lie on a grid with an empty border, so that every tile has four neighbours.
STACK_ROW = SIZE + 1
STACK_CELLS = STACK_ROW * (SIZE + 2)
#: One unit's vision covers nine whole rows. With blanks around them, it is added in whole blocks.
STAMP_BLOCK = 64
STAMP_CELLS = 5 * STAMP_BLOCK
#: Rows beyond the map on either side take the vision that falls off it.
VISION_MARGIN = MAX_SENSOR_RANGE * SIZE
VISION_CELLS = CELLS - STAMP_BLOCK + STAMP_CELLS

RESET_WORDS = 256
MOST_LATTICE_POINTS = 81

#: What the phases of a step hand each other, then those of a reset. Nothing in it is needed by the
#: next step, so it stays in the CPU's first cache, or in a GPU's shared memory.
SCRATCH = np.dtype(
    [
        ("unit_vision", "u1", TEAMS * VISION_CELLS),  # at most 16 * (5 + 10)
        ("drifted_tiles", "i1", CELLS),
        ("scored_rows", "i4", TEAMS * SIZE),  # bit y of row x: that tile has scored
        ("stacks", "i4", TEAMS * STACK_CELLS),
        ("cell", "u2", UNITS),
        ("stack", "u2", UNITS),  # where a unit stands on its team's grid of stacks
        ("sap_x", "i2", UNITS),
        ("sap_y", "i2", UNITS),
        ("ahead", "i1", UNITS),  # the type of the tile that a move is checked against
        ("saps", FLAG, UNITS),
        ("sappers", "u1", UNITS),  # each team's, packed at the start of its half
        ("sap_count", "u1", TEAMS),
        ("words", "u4", RESET_WORDS),
        ("gradient_x", "i4", MOST_LATTICE_POINTS),
        ("gradient_y", "i4", MOST_LATTICE_POINTS),
        ("noise", "i4", CELLS),
    ],
    align=True,
)

#: What every house bot starts out knowing. Of `params`, only the told ones are filled in.
BRIEFING = [
    ("key", "i8", 4),
    ("params", "i2", PARAMETER_COUNT),
    ("team", "u1"),
    ("final_rules", "?"),
]
