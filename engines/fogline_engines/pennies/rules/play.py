"""The rules of Pennies, for hosted state and batches alike."""

from fogline_engines.kernels.jit import rule

PICKS = (0, 1)
SEATS = 5
ROUNDS, MAX_ROUNDS = 16, 1000


@rule
def reward(pick: int, ones: int, seats: int) -> int:
    """+1 for siding with the other seats' majority, -1 against it, 0 if they split evenly.

    `ones` counts the seats that picked 1, this one included.
    """
    with_me = (ones if pick == 1 else seats - ones) - 1
    against_me = seats - 1 - with_me
    if with_me == against_me:
        return 0
    return 1 if with_me > against_me else -1


def observation(seat: int, seats: int) -> float:
    """All that a learner is told: its place at the table, from 0 to 1."""
    return seat / (seats - 1)
