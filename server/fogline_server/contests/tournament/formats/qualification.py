"""Who goes on from the first stage to the knockout, and with which seeds."""

from fogline_server.contests.tournament.formats import knockout, ranking
from fogline_server.contests.tournament.model import Tournament


def settle(tournament: Tournament) -> bool:
    """Choose the finalists if the first stage is over. Returns whether they are certain."""
    header = tournament.header
    if header.finalists and not header.finalists_in_doubt:
        return True
    if any(pairing.is_open for pairing in tournament.of_stage(1)):
        return False
    best = _best(tournament)
    if header.finalists:
        # A newcomer takes the place of one who drops out, so that the rest of the draw stands.
        newcomers = (number for number in best if number not in header.finalists)
        header.finalists = [n if n in best else next(newcomers, n) for n in header.finalists]
    elif len(best) > 1:
        header.finalists = _with_groups_apart(tournament, best)
    header.finalists_in_doubt = False
    return bool(header.finalists)


def _best(tournament: Tournament) -> list[int]:
    """Every group's first, then every group's second, and so on. A tie goes to the higher seed."""
    header, tallies = tournament.header, ranking.tally(tournament)

    def may_go_on(number: int) -> bool:
        entrant = tournament.entrants[number]
        has_left = entrant.withdrawn and number not in header.finalists
        return not (has_left or entrant.disqualification)

    tables = []
    for table in ranking.by_group(tournament, tallies):
        staying = (place for place in table if may_go_on(place.entrant))
        tables.append([place._replace(rank=rank) for rank, place in enumerate(staying, 1)])
    ordered = ranking.overall(tournament, tallies, tables, ["place", "share"])
    best = [place.entrant for place in ordered if may_go_on(place.entrant)]
    return best[: len(header.finalists) or tournament.settings.knockout_of]


def _with_groups_apart(tournament: Tournament, seeds: list[int]) -> list[int]:
    """Swap neighbouring low seeds where two of one group would meet again at once."""
    group_of = {n: at for at, group in enumerate(tournament.header.groups) for n in group}
    size = 2 ** knockout.round_count(len(seeds))
    low_places = range(size // 2, len(seeds))

    def clashes(place: int, entrant: int) -> bool:
        return group_of[entrant] == group_of[seeds[size - 1 - place]]

    for place in low_places if group_of else ():
        if clashes(place, seeds[place]):
            for other in sorted(low_places, key=lambda other: abs(other - place)):
                if not clashes(place, seeds[other]) and not clashes(other, seeds[place]):
                    seeds[place], seeds[other] = seeds[other], seeds[place]
                    break
    return seeds
