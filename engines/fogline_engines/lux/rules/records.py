"""The state of an episode. Fields are scalar or flat, as the GPU compilers need."""

import numpy as np

from fogline_engines.lux.rules.board import CELLS, NODES, PAIRS, PATTERN_CELLS, RELICS, TEAMS, UNITS
from fogline_engines.lux.rules.parameters import PARAMETER_COUNT

#: 0 or 1. Numba takes no array of booleans as a field.
FLAG = "u1"

#: What every step reads comes first.
EPISODE = np.dtype(
    [
        ("steps", "i4"),
        ("match_steps", "i4"),
        ("team_points", "i4", TEAMS),
        ("team_wins", "i4", TEAMS),
        ("params", "i2", PARAMETER_COUNT),
        ("final_rules", "?"),
        ("pairs_present", "u1"),
        ("energy_field", "u2"),  # the number of the field in force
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
