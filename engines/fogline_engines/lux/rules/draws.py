"""Which of a seed's words decides what. Changing any of this changes stored replays."""

from fogline_engines.kernels.jit import Record, rule
from fogline_engines.kernels.threefry import below, threefry
from fogline_engines.lux.rules.board import PAIRS, PATTERN_CELLS
from fogline_engines.lux.rules.parameters import NODE_DRIFT_MAGNITUDE, PARAMETER_COUNT, parameter
from fogline_engines.lux.rules.records import RESET_WORDS

_RESET_STREAM, _PLAY_STREAM = range(2)

#: The noise fields, in the order made, with the lattice cells along a side and the first word.
NEBULA_NOISE, ASTEROID_NOISE, RELIC_NOISE, NODE_NOISE = range(4)
NOISE_SIDES = (4, 8, 4, 4)
NOISE_WORDS = (0, 25, 106, 131)

PARAMETER_WORDS = 156
PATTERN_WORDS = PARAMETER_WORDS + PARAMETER_COUNT
RELIC_USE_WORDS = PATTERN_WORDS + PAIRS * PATTERN_CELLS
SCHEDULE_WORDS = RELIC_USE_WORDS + PAIRS
NODE_USE_WORDS = SCHEDULE_WORDS + PAIRS


@rule
def draw_reset_words(game: Record, draft: Record, lane: int, lanes: int) -> None:
    for block in range(lane, RESET_WORDS // 4, lanes):
        words = threefry(game["key"], block, 0, 0, _RESET_STREAM)
        for index in range(4):
            draft["words"][4 * block + index] = words[index]


@rule
def draw_ahead(game: Record, counter: int) -> None:
    """Draw the nodes' next moves and the next tie-break. Each call needs a counter of its own."""
    most = parameter(game, NODE_DRIFT_MAGNITUDE)
    for pair in range(PAIRS):
        words = threefry(game["key"], pair, counter, 0, _PLAY_STREAM)
        for axis in range(2):
            # A real number in [-most, most), rounded: each end gets one half-step, the rest two.
            half_steps = below(words[axis], 4 * most)
            game["node_moves"][2 * pair + axis] = (half_steps + 1) // 2 - most
        if pair == 0:
            game["coin"] = below(words[2], 2)
