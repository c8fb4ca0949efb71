"""What a game is worth: the score of a match, and the rewards that training uses."""

from fogline_engines.doudizhu.rules.play import HUGE, LARGE, SEATS
from fogline_engines.errors import BadConfig
from fogline_engines.kernels.jit import Record, rule, wide

OBJECTIVES = ("wp", "adp", "logadp")
WP, ADP, LOGADP = range(len(OBJECTIVES))

_COST_OF_A_TURN = 0.0005


def objective_number(name: object) -> int:
    if not isinstance(name, str) or name not in OBJECTIVES:
        raise BadConfig(f"an objective is one of {', '.join(OBJECTIVES)}, not {repr(name)[:40]}")
    return OBJECTIVES.index(name)


@rule
def has_won(table: Record, seat: int) -> bool:
    """For a game that is over. The farmers win or lose together."""
    return bool((seat == table["landlord"]) == (table["went_out"] == table["landlord"]))


@rule
def unit(table: Record, stake: int) -> int:
    """What each farmer wins or loses."""
    return stake << int(table["bombs"][LARGE] + table["bombs"][HUGE])


@rule
def score(table: Record, seat: int, stake: int) -> int:
    shares = SEATS - 1 if seat == table["landlord"] else 1
    return (shares if has_won(table, seat) else -shares) * unit(table, stake)


@rule
def reward(table: Record, seat: int, objective: int) -> float:
    """A seat's reward for a game that is over, from its own point of view."""
    sign = 1.0 if has_won(table, seat) else -1.0
    delay = _COST_OF_A_TURN * wide(table["turns"])
    if objective == ADP:
        bombs = 1.3 ** wide(table["bombs"][LARGE]) * 1.95 ** wide(table["bombs"][HUGE])
        return sign * (1.1 - delay) * bombs / 8
    if objective == LOGADP:
        return sign * (1 - delay) * 1.3 ** wide(table["seat_bombs"][seat]) / 4
    return sign * (1 - delay)
