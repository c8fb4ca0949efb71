"""What the expert keeps between steps, beside the seat's knowledge, and what it works out anew."""

import numpy as np

from fogline_engines.lux.bots.memory import COMMON_MEMORY
from fogline_engines.lux.rules.board import CELLS, SAP, SIZE, SLOTS

#: In place of a cell.
NOWHERE = -1
#: What entering an asteroid is worth: less than any route.
WALL = -8000
LIKELY = 0.5
#: Staying, and the four ways to go.
MOVES = SAP
#: Enemies' moves are counted by kind, which `enemies.py` describes.
MOVE_KINDS = 2 * 3 * 5 * 2 * 3
#: The most steps of a route, and the most drifts that fall within them, with one for none.
HORIZON = 32
TERRAINS = 7
#: The most tiles that may give points, and the most places that enemies may be in next.
MAX_SITES = 160
MAX_CONTACTS = MOVES * SLOTS + MAX_SITES
#: The most saps that are weighed together on one tile.
MAX_VOLLEY = 4

EXPERT_MEMORY = np.dtype(
    [
        *COMMON_MEMORY,
        ("next_step", "i4"),  # the one after the last that was observed
        ("action", "i2", 3 * SLOTS),
        ("own_cell", "i2", SLOTS),
        ("goal", "i2", SLOTS),
        ("own_energy", "i2", SLOTS),
        ("hit_at", "i2", CELLS),  # the step at which a unit of ours was last hurt there
        # How readily this enemy saps a unit that stands still within its range.
        ("own_threat", "f4", SLOTS),
        ("threats_stood", "f8"),
        ("saps_suffered", "f8"),
        # Each enemy that is in sight, or was lately.
        ("enemy_cell", "i2", SLOTS),
        ("enemy_energy", "i2", SLOTS),
        ("enemy_chance", "f8", SLOTS),  # that it is there: 1 if in sight, 0 if lost
        ("enemy_move", "i1", SLOTS),
        ("forecast", "f8", SLOTS * MOVES),
        ("forecast_kind", "i2", SLOTS * MOVES),
        ("offered", "f8", MOVE_KINDS),
        ("taken", "f8", MOVE_KINDS),
        # The enemy that may stand on each point tile.
        ("holder_chance", "f4", CELLS),
        ("holder_energy", "f4", CELLS),
        ("relic_missed", "?"),  # the enemy scores on tiles that we know nothing of
    ],
    align=True,
)

#: A grid of squares' corners, which `grids.add_square` writes, has a spare row and column.
CORNERS = (SIZE + 1) ** 2

BOARD = np.dtype(
    [
        # Routes. The first has a column of walls on either side of the map.
        ("entering", "i2", CELLS + 2 * SIZE),
        ("values", "i2", HORIZON * CELLS),
        ("reward", "i2", CELLS),
        ("walls", "i2", TERRAINS * CELLS),
        ("gains", "i2", TERRAINS * CELLS),
        ("terrain_at", "i2", HORIZON),
        # What each tile offers.
        ("gain", "i2", CELLS),
        ("point_chance", "f4", CELLS),
        ("ground", "f4", CELLS),
        ("lookout", "f4", CELLS),
        ("relic_odds", "f4", CELLS),
        ("unsearched", "f4", CELLS),
        ("relic_chance", "f4", CELLS),
        ("targets", "f4", CELLS),
        ("threat", "f4", CELLS),
        ("watched", "f4", CELLS),
        ("danger", "f4", CELLS),  # from 0 to 1: that a point tile will be fought over
        ("own_stack", "i2", CELLS),  # our units' energy there, and 1 for each
        ("corners", "f4", CORNERS),
        # Sites are the tiles that give or may give points.
        ("site_count", "i8"),
        ("site_cell", "i8", MAX_SITES),
        ("site_worth", "f8", MAX_SITES),
        ("site_rebate", "f8", MAX_SITES),  # energy that a holder is not made to pay for
        ("claimant", "i1", CELLS),
        ("relieved", "u1", CELLS),  # a unit is on its way to take the claimant's place
        ("site_odds", "f8", MAX_SITES),
        # Contacts are where enemies may be after this step's moves.
        ("contact_count", "i8"),
        ("contact_cell", "i8", MAX_CONTACTS),
        ("contact_chance", "f8", MAX_CONTACTS),
        ("contact_energy", "f8", MAX_CONTACTS),
        ("contact_life", "f8", MAX_CONTACTS),  # the most that it can lose and stay
        ("contact_price", "f8", MAX_CONTACTS),  # of a unit of its energy
        ("contact_bounty", "f8", MAX_CONTACTS),
        ("contact_seen", "u1", MAX_CONTACTS),
        ("volleys", "f4", MAX_VOLLEY * CELLS),
        ("gunner_count", "i8"),
        # Our units.
        ("cell", "i8", SLOTS),
        ("energy", "i8", SLOTS),
        ("order", "i8", SLOTS),
        ("urgency", "f8", SLOTS),
        ("next_cell", "i8", SLOTS),
        ("sap_cost", "f8", SLOTS),
        ("whims", "i8", SLOTS),
        # The step, and the best guesses at hidden parameters.
        ("step", "i8"),
        ("match_step", "i8"),
        ("steps_left", "i8"),
        ("enemy_gained", "i8"),
        ("future", "f8"),  # from 1 down to 0 as the match ends
        ("learning", "f8"),  # the weight of finding things out, which falls to 1
        ("searching", "?"),  # a relic may be left to find
        ("hostility", "f8"),  # how much the enemy saps, as a multiple of what is usual
        ("dropoff", "f8"),
        ("void_factor", "f8"),
    ],
    align=True,
)
