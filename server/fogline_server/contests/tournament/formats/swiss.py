from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations

import rustworkx

from fogline_server.contests.tournament.formats import knockout
from fogline_server.contests.tournament.model import Tournament

RULES = (
    "Each round pairs entrants with as nearly equal points as it can. Two meet again only if the "
    "round cannot be paired otherwise, and then with the fewest rematches possible. A bye counts "
    "as a win, and goes to a low scorer among those with the fewest byes."
)


def round_count(chosen_rounds: int | None, entrants: int) -> int:
    """By default, enough to leave at most one entrant who has won them all."""
    return chosen_rounds or knockout.round_count(entrants)


def rounds_left(tournament: Tournament) -> int:
    """Those that are not paired yet."""
    paired = max((pairing.round for pairing in tournament.of_stage(1)), default=0)
    return round_count(tournament.settings.rounds, len(tournament.header.seeds)) - paired


def plan(tournament: Tournament) -> None:
    pairings = tournament.of_stage(1)
    played = pairings[-1].round if pairings else 0
    active = [entrant.number for entrant in tournament.seeded() if not entrant.withdrawn]
    if len(active) < 2 or any(each.is_open for each in pairings) or rounds_left(tournament) <= 0:
        return
    for table, seats in enumerate(_Round(tournament, active).tables(), 1):
        tournament.pair_matchup(played + 1, table, seats)


class _Round:
    def __init__(self, tournament: Tournament, active: list[int]) -> None:
        points: defaultdict[int, float] = defaultdict(float)
        self._meetings: Counter[frozenset[int]] = Counter()
        #: First seats less second seats.
        self._seat_balance: Counter[int] = Counter()
        for pairing in tournament.of_stage(1):
            self._meetings[frozenset(pairing.seats)] += pairing.leg == 0
            for entrant, earned in zip(pairing.seats, pairing.points or (), strict=False):
                points[entrant] += earned
            if pairing.status == "played":
                self._seat_balance.update({pairing.seats[0]: 1, pairing.seats[1]: -1})
        # Where the score counts, points are fractions, and those within half a point are a group.
        self._half_points = {entrant: round(2 * points[entrant]) for entrant in active}
        self._ranked = sorted(active, key=lambda entrant: -points[entrant])
        self._group_sizes = Counter(self._half_points[entrant] for entrant in active)

    def tables(self) -> Iterator[list[int]]:
        ranked, bye = self._ranked, len(self._ranked)
        costs = {places: self._costs(*places) for places in combinations(range(bye), 2)}
        if len(ranked) % 2:
            costs |= dict(self._bye_costs())
        graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
        graph.add_nodes_from(range(bye + 1))
        graph.add_edges_from(_weighted(costs, len(ranked)))
        matching = rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)
        for high, low in sorted(map(sorted, matching), key=lambda p: (p[1] == bye, p[0])):
            if low == bye:
                yield [ranked[high]]
            else:
                places = (low, high) if high % 2 else (high, low)
                yield sorted(
                    (ranked[place] for place in places), key=self._seat_balance.__getitem__
                )

    def _costs(self, high: int, low: int) -> tuple[int, ...]:
        """What speaks against two places meeting, the gravest first."""
        one, other = self._ranked[high], self._ranked[low]
        gap = self._half_points[one] - self._half_points[other]
        both_due_one_seat = self._seat_balance[one] * self._seat_balance[other] > 0
        # Within a group of equal points the top half meets the bottom half, as in chess.
        apart = 1 if gap else self._group_sizes[self._half_points[one]] // 2
        rematches = self._meetings[frozenset((one, other))]
        return rematches**2, gap**2, both_due_one_seat, abs(low - high - apart)

    def _bye_costs(self) -> Iterator[tuple[tuple[int, int], tuple[int, ...]]]:
        byes = [self._meetings[frozenset([entrant])] for entrant in self._ranked]
        fewest, lowest = min(byes), self._half_points[self._ranked[-1]]
        for place, entrant in enumerate(self._ranked):
            if byes[place] == fewest:
                gap = self._half_points[entrant] - lowest
                yield (place, len(byes)), (0, 2 * gap**2, 0, 2 * (len(byes) - place))


def _weighted(
    costs: dict[tuple[int, int], tuple[int, ...]], max_edges: int
) -> list[tuple[int, int, int]]:
    """Weights in which one unit of a cost outweighs all lesser costs of a whole matching."""
    totals = dict.fromkeys(costs, 0)
    for level, values in enumerate(zip(*costs.values(), strict=True)):
        room = max_edges * max(values) + 1
        totals = {edge: total * room + costs[edge][level] for edge, total in totals.items()}
    heaviest = max(totals.values()) + 1
    return [(*edge, heaviest - total) for edge, total in totals.items()]
