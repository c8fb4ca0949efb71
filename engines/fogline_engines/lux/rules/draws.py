"""Which of a seed's words decides what. Changing any of this changes stored replays."""

from fogline_engines.kernels.jit import Record, rule
from fogline_engines.kernels.threefry import below, threefry
from fogline_engines.lux.rules.board import PAIRS, PATTERN_CELLS
from fogline_engines.lux.rules.parameters import NODE_DRIFT_MAGNITUDE, PARAMETER_COUNT, parameter

_RESET_STREAM, _PLAY_STREAM = range(2)

#: The noise fields, in the order made, with the lattice cells along a side and the first word.
NEBULA_NOISE, ASTEROID_NOISE, RELIC_NOISE, NODE_NOISE = range(4)
NOISE_SIDES = (4, 8, 4, 4)
NOISE_WORDS = (0, 25, 106, 131)
MAX_LATTICE_POINTS = (max(NOISE_SIDES) + 1) ** 2

PARAMETER_WORDS = 156
PATTERN_WORDS = PARAMETER_WORDS + PARAMETER_COUNT
RELIC_USE_WORDS = PATTERN_WORDS + PAIRS * PATTERN_CELLS
SCHEDULE_WORDS = RELIC_USE_WORDS + PAIRS
NODE_USE_WORDS = SCHEDULE_WORDS + PAIRS
RESET_WORDS = 256


@rule
def draw_reset_block(episode: Record, words: Record, block: int) -> None:
    """Draw four of the words that a new episode is made from."""
    drawn = threefry(episode["key"], block, 0, 0, _RESET_STREAM)
    for index in range(4):
        words[4 * block + index] = drawn[index]


@rule
def draw_ahead(episode: Record, counter: int) -> None:
    """Draw the nodes' next moves and the next tie-break. Each call needs a counter of its own."""
    limit = parameter(episode, NODE_DRIFT_MAGNITUDE)
    for pair in range(PAIRS):
        words = threefry(episode["key"], pair, counter, 0, _PLAY_STREAM)
        for axis in range(2):
            # A real number in [-limit, limit), rounded: each end gets one half-step, the rest two.
            half_steps = below(words[axis], 4 * limit)
            episode["node_moves"][2 * pair + axis] = (half_steps + 1) // 2 - limit
        if pair == 0:
            episode["coin"] = below(words[2], 2)
