"""Who won a match, and what each seat scores."""

from fogline_engines.doudizhu.rules.play import HUGE, LARGE, SEATS
from fogline_engines.kernels.jit import Record, rule


@rule
def has_won(table: Record, seat: int) -> bool:
    """For a match that is over. The farmers win or lose together."""
    return bool((seat == table["landlord"]) == (table["went_out"] == table["landlord"]))


@rule
def unit(table: Record, stake: int) -> int:
    """What each farmer wins or loses."""
    return stake << int(table["bombs"][LARGE] + table["bombs"][HUGE])


@rule
def score(table: Record, seat: int, stake: int) -> int:
    shares = SEATS - 1 if seat == table["landlord"] else 1
    return (shares if has_won(table, seat) else -shares) * unit(table, stake)
