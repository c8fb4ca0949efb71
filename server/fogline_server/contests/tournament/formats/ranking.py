"""The order of the entrants: by points, and then by each tie-break in its stated order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from fogline_server.contests.scoring import verdict
from fogline_server.contests.tournament.formats.knockout import bracket
from fogline_server.contests.tournament.model import Tournament

#: For a game that declares that its score is what counts.
POINTS_BY_SCORE = "A match is worth from 0 to 1, in proportion to your lead. A forfeit gets 0."
CRITERIA = {
    "points": "A match is worth the share of the other sides that you beat, a tie counting half: "
    "1 for a win, ½ for a draw, and 0 for a loss or a forfeit.",
    "stage": "The round reached. The champion's is one beyond the final.",
    "place": "The rank in the first stage, within one's group if there are groups.",
    "share": "Points for each match of the first stage, since groups may differ in size.",
    "head_to_head": "Points from the matches among those still tied, if all of them have met.",
    "buchholz": "The sum of the opponents' points, a bye counting as your own.",
    "sonneborn_berger": "The sum of the opponents' points, each times your points against them; "
    "a bye counts as your own.",
    "wins": "Matches won, byes aside. Among more than two sides, a place in the upper half.",
    "score": "The sum of the game's own scores.",
}


@dataclass
class Tally:
    """Of the first stage, but for `stage`."""

    points: float = 0
    score: float = 0
    byes: int = 0
    #: The round reached in a knockout.
    stage: int = 0
    place: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    #: In matches for two: each opponent, oneself for a bye, and the points won.
    matches: list[tuple[int, float]] = field(default_factory=list)


class Place(NamedTuple):
    entrant: int
    rank: int
    #: The value of each criterion.
    terms: dict[str, float]


def tally(tournament: Tournament) -> dict[int, Tally]:
    tallies: dict[int, Tally] = defaultdict(Tally)
    for pairing in tournament.of_stage(1):
        if (points := pairing.points) is None:
            continue
        seats = zip(pairing.seats, points, pairing.scores, strict=True)
        for seat, (number, earned, score) in enumerate(seats):
            own = tallies[number]
            own.points += earned
            own.score += score
            own.matches.append((pairing.seats[-1 - seat], earned))
            if pairing.status == "bye":
                own.byes += pairing.leg == 0
            else:
                own.verdicts[verdict(earned)] += 1
    for in_round in bracket(tournament) if tournament.settings.knockout_stage else ():
        for matchup in in_round:
            for reached in matchup.entrants:
                if reached is not None:
                    tallies[reached].stage = matchup.round + (reached == matchup.winner)
    return tallies


def by_group(tournament: Tournament, tallies: Mapping[int, Tally]) -> list[list[Place]]:
    """The first stage's table, or one for each of its groups."""
    criteria = tournament.settings.group_ranking
    return [_order(tournament, group, tallies, criteria) for group in tournament.groups]


def overall(
    tournament: Tournament,
    tallies: Mapping[int, Tally],
    tables: Sequence[Sequence[Place]],
    criteria: Sequence[str],
) -> list[Place]:
    for place in (place for table in tables for place in table):
        tallies[place.entrant].place = place.rank
    return _order(tournament, tournament.header.seeds, tallies, criteria)


def _order(
    tournament: Tournament,
    entrants: Sequence[int],
    tallies: Mapping[int, Tally],
    criteria: Sequence[str],
) -> list[Place]:
    """Those who are level stay in the order given, and the disqualified share the last rank."""
    out = [number for number in entrants if tournament.entrants[number].disqualification]
    terms: dict[int, dict[str, float]] = {number: {} for number in entrants}
    tied = [[number for number in entrants if number not in out]]
    for criterion in criteria:
        for group in (*tied, out):
            for number in group:
                terms[number][criterion] = round(_value(criterion, number, group, tallies), 6)
        tied = [part for group in tied for part in _split(group, terms, criterion)]
    places: list[Place] = []
    for group in (*tied, out):
        rank = len(places) + 1
        places += [Place(number, rank, terms[number]) for number in group]
    return places


def _value(criterion: str, number: int, tied: Sequence[int], tallies: Mapping[int, Tally]) -> float:
    own = tallies[number]
    match criterion:
        case "head_to_head":
            rivals = set(tied)
            all_met = all(rivals - {each} <= dict(tallies[each].matches).keys() for each in tied)
            return all_met * sum(won for other, won in own.matches if other in rivals - {number})
        case "buchholz":
            return sum(tallies[other].points for other, _ in own.matches)
        case "sonneborn_berger":
            return sum(won * tallies[other].points for other, won in own.matches)
        case "wins":
            return own.verdicts["win"]
        case "share":
            return own.points / max(len(own.matches), 1)
    return float(getattr(own, criterion))


def _split(
    group: list[int], terms: dict[int, dict[str, float]], criterion: str
) -> Iterator[list[int]]:
    def value(number: int) -> float:
        return terms[number][criterion] * (1 if criterion == "place" else -1)

    return (list(part) for _, part in groupby(sorted(group, key=value), value))
