"""What a seat earns for an episode, under each of DouZero's objectives."""

from fogline_engines.core.guards import one_of
from fogline_engines.doudizhu.rules.play import HUGE, LARGE
from fogline_engines.doudizhu.rules.scoring import has_won
from fogline_engines.kernels.jit import Record, rule, wide

OBJECTIVES = ("wp", "adp", "logadp")
WP, ADP, LOGADP = range(len(OBJECTIVES))
_COST_PER_TURN = 0.0005


def objective_number(name: object) -> int:
    return OBJECTIVES.index(one_of("objective", name, OBJECTIVES))


@rule
def reward(table: Record, seat: int, objective: int) -> float:
    """A seat's reward for an episode that is over, from its own point of view."""
    sign = 1.0 if has_won(table, seat) else -1.0
    delay = _COST_PER_TURN * wide(table["turns"])
    if objective == ADP:
        bombs = 1.3 ** wide(table["bombs"][LARGE]) * 1.95 ** wide(table["bombs"][HUGE])
        return sign * (1.1 - delay) * bombs / 8
    if objective == LOGADP:
        return sign * (1 - delay) * 1.3 ** wide(table["seat_bombs"][seat]) / 4
    return sign * (1 - delay)
