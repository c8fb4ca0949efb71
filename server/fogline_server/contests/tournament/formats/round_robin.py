from collections.abc import Iterator, Sequence
from itertools import chain, zip_longest

from fogline_server.contests.tournament.model import Tournament

RULES = (
    "Everyone plays everyone, with the first seat shared out evenly. "
    "A match starts as soon as both of its players are free, whatever its round."
)


def split(seeds: Sequence[int], wanted: int) -> list[list[int]]:
    """Groups of at least two, dealt back and forth so that they are about equally strong."""
    groups: list[list[int]] = [[] for _ in range(min(wanted, len(seeds) // 2))]
    for place, entrant in enumerate(seeds):
        lap, at = divmod(place, len(groups))
        groups[-1 - at if lap % 2 else at].append(entrant)
    return groups


def plan(tournament: Tournament) -> None:
    if any(pairing.stage == 1 for pairing in tournament.pairings):
        return
    for number, of_groups in enumerate(zip_longest(*map(_rounds, tournament.groups)), 1):
        for table, seats in enumerate(chain.from_iterable(filter(None, of_groups)), 1):
            tournament.pair_matchup(number, table, seats)


def add(tournament: Tournament, newcomer: int) -> None:
    """A late entrant meets the smallest group, in a round of its own."""
    smallest = min(tournament.groups, key=len)
    added_round = 1 + max(pairing.round for pairing in tournament.of_stage(1))
    for table, other in enumerate(smallest, 1):
        seats = [newcomer, other] if table % 2 else [other, newcomer]
        tournament.pair_matchup(added_round, table, seats)
    header = tournament.header
    header.groups = [[*group, newcomer] if group is smallest else group for group in header.groups]


def _rounds(seeds: Sequence[int]) -> Iterator[list[list[int]]]:
    # The circle method: in each round, places on a circle of odd size meet their mirror images.
    # The one on the axis meets the entrant left off the circle, or rests if there is none.
    circle = len(seeds) - 1 + len(seeds) % 2
    for turn in range(circle):
        meetings = [
            ((turn + step) % circle, (turn - step) % circle) for step in range(1, circle // 2 + 1)
        ]
        if circle < len(seeds):
            meetings.append((turn, circle))
        yield [
            [seeds[place] for place in sorted(meeting, reverse=sum(meeting) % 2 == 0)]
            for meeting in meetings
        ]
