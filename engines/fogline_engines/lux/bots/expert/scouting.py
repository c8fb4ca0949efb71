"""Where to look for relics: where one may have appeared since the tile was last in sight."""

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.lux.bots.expert.grids import add_square, around, sum_squares
from fogline_engines.lux.inference.relics import BESIDE_A_RELIC
from fogline_engines.lux.rules.board import (
    APPEARANCE_WINDOW,
    CELLS,
    MATCH_STEPS,
    NEBULA,
    PAIRS,
    RELICS,
    cell_at,
    relic_position,
)
from fogline_engines.lux.rules.parameters import NEBULA_VISION_REDUCTION, SENSOR_RANGE, parameter

#: A scout takes about this long to get there, in which a relic may appear.
_LEAD_STEPS = 10


@subroutine
def value_lookouts(style: Record, memory: Record, knowledge: Record, board: Record) -> None:
    """Fill `board["lookout"]` with what it is worth to look around from each tile."""
    board["searching"] = knowledge["pairs_hiding"] != 0
    for cell in range(CELLS):
        board["lookout"][cell] = board["relic_chance"][cell] = 0
    if not board["searching"]:
        return
    prior = _weigh_tiles(knowledge, board)
    for pair in range(PAIRS):
        if knowledge["pairs_hiding"] >> pair & 1:
            _add_pair(knowledge, board, pair, _chance_of_pair(memory, knowledge, pair), prior)
    reach = parameter(memory, SENSOR_RANGE)
    dimmed = max(reach - parameter(knowledge, NEBULA_VISION_REDUCTION), 0)
    for cell in range(CELLS):
        if board["relic_chance"][cell] > 0:
            seen_from = dimmed if knowledge["tile_type"][cell] == NEBULA else reach
            add_square(board, cell, seen_from, float(board["relic_chance"][cell]))
    sum_squares(board, board["lookout"][:])
    worth = style["search"] * board["learning"]
    if knowledge["pairs_found"] == 0 or memory["relic_missed"]:
        worth *= style["urgent_search"]
    for cell in range(CELLS):
        chance = max(board["lookout"][cell], 0.0)
        board["lookout"][cell] = worth * chance / (chance + style["search_half"])


@rule
def _weigh_tiles(knowledge: Record, board: Record) -> float:
    """Give each tile its odds of being a new relic's, and return their sum."""
    odds, total = board["relic_odds"], float(CELLS)
    for cell in range(CELLS):
        odds[cell] = 1
    for relic in range(RELICS):
        if knowledge["pairs_found"] >> (relic % PAIRS) & 1:
            relic_x, relic_y = relic_position(knowledge, relic)
            for x in around(relic_x, 1):
                for y in around(relic_y, 1):
                    total += BESIDE_A_RELIC - odds[cell_at(x, y)]
                    odds[cell_at(x, y)] = BESIDE_A_RELIC
    return total


@rule
def _chance_of_pair(memory: Record, knowledge: Record, pair: int) -> float:
    """That the episode has this pair at all, before any search for it."""
    if pair == 0 or memory["relic_missed"]:
        return 1.0
    if not knowledge["final_rules"]:
        return 1 / 2
    if pair == 1:
        return 1.0 if knowledge["pairs_found"] >> 2 else 2 / 3
    return 1 / 2 if knowledge["pairs_found"] >> 1 else 1 / 4


@rule
def _add_pair(knowledge: Record, board: Record, pair: int, exists: float, total: float) -> None:
    """Add the chance that each tile has a relic of this pair, given that none was seen."""
    final, odds = knowledge["final_rules"], board["relic_odds"]
    opens, window = MATCH_STEPS * pair, APPEARANCE_WINDOW
    due = min(board["step"] + _LEAD_STEPS - opens, window) / window if final else 1.0
    unsearched = 0.0
    for cell in range(CELLS):
        ruled_out = min(max(wide(knowledge["seen_at"][cell]) - opens, 0), window) / window * final
        may_hide = knowledge["hiding"][cell] >> pair & 1
        unsearched += odds[cell] * (may_hide * (due - ruled_out) + 1 - due)
        board["unsearched"][cell] = odds[cell] * may_hide * (due - ruled_out)
    # A pair has two relics, and to see either is to find both.
    scale = 2 * exists / (exists * unsearched + (1 - exists) * total + 1e-6)
    for cell in range(CELLS):
        board["relic_chance"][cell] += scale * board["unsearched"][cell]
