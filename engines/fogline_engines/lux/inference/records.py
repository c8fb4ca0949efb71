"""What a seat knows. Coordinates are the map's own, and fields are named as an episode's are.

All of it is certain under any config, unless its comment says "guess". A time is a view's `steps`.
"""

import numpy as np

from fogline_engines.lux.rules.board import CELLS, PAIRS, RELICS, SLOTS, TEAMS, UNITS
from fogline_engines.lux.rules.energy import FIELD_COUNT
from fogline_engines.lux.rules.parameters import (
    NODE_DRIFT_SPEED,
    PARAMETER_COUNT,
    PARAMETERS,
    TILE_DRIFT_SPEED,
)
from fogline_engines.lux.rules.records import FLAG

#: For a tile's type, a time or a field.
UNKNOWN = -1
#: The ends of `point_chance`, which are reached only by proof.
NO_POINTS, CERTAIN = 0, 100
#: The chance of a tile that could score only through a relic that has not been seen.
UNLIKELY = 1

#: In thousandths. Bit i of a set of speeds stands for the i-th. A config can fix no other.
TILE_SPEEDS = tuple(PARAMETERS[TILE_DRIFT_SPEED].final)
NODE_SPEEDS = tuple(PARAMETERS[NODE_DRIFT_SPEED].final)
TILE_SPEED_COUNT, NODE_SPEED_COUNT = len(TILE_SPEEDS), len(NODE_SPEEDS)
FIELD_WORDS = -(-FIELD_COUNT // 32)
MAX_CLUES = 32

#: The bits of `changes`.
TERRAIN_CHANGED, ENERGY_CHANGED, POINTS_CHANGED, RELICS_CHANGED, HIDING_CHANGED = 1, 2, 4, 8, 16
EVERYTHING_CHANGED = 31

#: Zeros are a seat that has seen nothing. What every step reads comes first.
KNOWLEDGE = np.dtype(
    [
        ("started", "?"),
        ("team", "u1"),
        ("final_rules", "?"),
        ("changes", "u1"),  # which grids the last view changed
        # The last view's.
        ("steps", "i4"),
        ("match_steps", "i4"),
        ("team_points", "i4", TEAMS),
        ("team_wins", "i4", TEAMS),
        ("gained", "i4", TEAMS),  # each team's points in the last step, or UNKNOWN
        ("units_lost", "i4"),  # of its own, in the last step
        # Each parameter lies from `params_low` to `params_high`, and `params` is the best guess.
        ("params", "i2", PARAMETER_COUNT),
        ("params_low", "i2", PARAMETER_COUNT),
        ("params_high", "i2", PARAMETER_COUNT),
        ("tile_speeds", "u1"),  # those of TILE_SPEEDS that are still possible
        ("node_speeds", "u1"),
        # The energy field, by its number in `kernels.tables.energy_fields()`.
        ("energy_field", "i2"),  # a guess, which is certain if `field_count` is 1; or UNKNOWN
        ("field_count", "i2"),  # how many are in `fields`
        ("proven_field", "i2"),  # the last that was certain, or UNKNOWN
        ("proven_at", "i2"),
        # Relics. A set of pairs has bit i for pair i.
        ("pairs_found", "u1"),
        ("pairs_possible", "u1"),  # not found, but may be present or yet to come
        ("pairs_hiding", "u1"),  # not found, but may be present now
        ("relic_x", "u1", RELICS),  # for the pairs found
        ("relic_y", "u1", RELICS),
        ("present_by", "i2", PAIRS),  # from this view on a pair is present, if it ever is
        ("seen_count", "i2"),  # tiles with a `seen_at`
        ("point_tile_count", "i2"),  # tiles that are CERTAIN
        ("clue_count", "i2"),
        # Units, as last seen. An enemy is forgotten when it is seen dying, or the match ends.
        ("unit_mask", FLAG, UNITS),  # in the last view
        ("unit_x", "u1", UNITS),
        ("unit_y", "u1", UNITS),
        ("unit_energy", "i2", UNITS),
        ("unit_seen_at", "i2", UNITS),  # UNKNOWN where the slot holds no remembered unit
        # Grids. All but `energy` are symmetric, and that is too under the final rules.
        ("seen_at", "i2", CELLS),  # when the tile or its mirror was last in sight, or UNKNOWN
        ("tile_type", "i1", CELLS),  # now, after all drift; or UNKNOWN
        ("point_chance", "u1", CELLS),  # in percent, that it scored in the last step if held
        ("hiding", "u1", CELLS),  # the pairs of which a relic may stand here unseen
        ("near", "u1", CELLS),  # the pairs, found or hiding, whose pattern may cover the tile
        ("found_near", "u1", CELLS),  # the same, of the pairs found
        ("cleared", "u1", CELLS),  # the pairs that are proven not to mark the tile
        ("energy", "i1", CELLS),  # `energy_field`'s values, or zeros
        # The evidence behind the above.
        ("terrain_if", "u1", TILE_SPEED_COUNT * CELLS),  # by speed: bit t if seen to be of type t
        ("fields", "u4", FIELD_WORDS),  # a bit for each possible field; of two equal, the first
        ("blank_at", "i2", CELLS),  # the last time that it is proven not to have scored, or UNKNOWN
        ("scored_at", "i2", CELLS),  # where CERTAIN: the first time that it is proven to have
        # Clue i: at `clue_at[i]` its `clue_size[i]` tiles gave `clue_points[i]`. A tile stands for
        # its mirror too, and has the weight 2 if both were held. The oldest clue is first.
        ("clue_at", "i2", MAX_CLUES),
        ("clue_points", "i1", MAX_CLUES),
        ("clue_size", "i1", MAX_CLUES),
        ("clue_cells", "i2", MAX_CLUES * SLOTS),
        ("clue_weights", "i1", MAX_CLUES * SLOTS),
    ],
    align=True,
)
assert KNOWLEDGE.fields
#: The part before the grids.
HOT_BYTES: int = KNOWLEDGE.fields["seen_at"][1]
