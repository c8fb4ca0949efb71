"""A tournament's standings: points, then each tie-break in its stated order."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from pydantic import BaseModel

from fogline_server.contests.scoring import verdict
from fogline_server.contests.tournament.eligibility import exclusion_reason
from fogline_server.contests.tournament.formats.knockout import bracket
from fogline_server.contests.tournament.model import Cause, Status, Tournament
from fogline_server.contests.tournament.results import strength
from fogline_server.contests.tournament.results.strength import Strength
from fogline_server.matches.verdicts import in_words

CRITERIA = {
    "points": "A match is worth the share of the other sides that you beat, a tie counting half: "
    "1 for a win, ½ for a draw, and 0 for a loss or a forfeit.",
    "stage": "The round reached. The champion's is one beyond the final.",
    "head_to_head": "Points from the matches among those still tied, if all of them have met.",
    "buchholz": "The sum of the opponents' points, a bye counting as your own.",
    "sonneborn_berger": "The sum of the opponents' points, each times your points against them; "
    "a bye counts as your own.",
    "wins": "Matches won, byes aside. Among more than two sides, a place in the upper half.",
    "score": "The sum of the game's own scores.",
}


class Row(BaseModel):
    rank: int
    name: str
    seed: int
    withdrawn: bool
    versions: list[str]
    points: float
    #: The value of each of the tournament's `ranking`, in that order.
    terms: dict[str, float]
    #: The criterion that puts it below the row above.
    decided_by: str | None
    played: int
    wins: int
    draws: int
    losses: int
    byes: int
    causes: dict[Cause, int]
    strength: Strength | None
    #: Why it took no part. All such entrants share the last rank.
    left_out: str | None = None


class PublicMatchup(BaseModel):
    entrants: list[str | None]
    points: list[float]
    pairings: list[int]
    winner: str | None
    decided_by: str | None


class Standings(BaseModel):
    status: Status
    revision: int
    ranking: list[str]
    standings: list[Row]
    bracket: list[list[PublicMatchup]] | None


@dataclass
class _Tally:
    points: float = 0
    score: float = 0
    byes: int = 0
    stage: int = 0
    verdicts: Counter[str] = field(default_factory=Counter)
    causes: Counter[Cause] = field(default_factory=Counter)
    versions: dict[str, None] = field(default_factory=dict)
    #: In matches for two: each opponent, oneself for a bye, and the points won.
    matches: list[tuple[int, float]] = field(default_factory=list)


def standings(tournament: Tournament) -> Standings:
    tallies, ranking = _tallies(tournament), tournament.settings.ranking
    values: dict[int, dict[str, float]] = {number: {} for number in tournament.header.seeds}
    tied = [tournament.header.seeds]
    for criterion in ranking:
        for group in tied:
            for number in group:
                values[number][criterion] = round(_value(criterion, number, group, tallies), 6)
        tied = [part for group in tied for part in _split(group, values, criterion)]
    strengths = strength.estimate(
        len(tournament.entrants), tournament.settings.table_size, _played(tournament)
    )
    rows: list[Row] = []
    for group in tied:
        rank = len(rows) + 1
        for number in group:
            entrant, tally, own = tournament.entrants[number], tallies[number], values[number]
            differing = (
                criterion
                for criterion in ranking
                if rows and rows[-1].terms[criterion] != own[criterion]
            )
            rows.append(
                Row(
                    rank=rank,
                    name=entrant.name,
                    seed=tournament.header.seeds.index(number) + 1,
                    withdrawn=entrant.withdrawn,
                    versions=[version for version in tally.versions if version],
                    points=round(tally.points, 6),
                    terms=own,
                    decided_by=next(differing, None),
                    played=tally.verdicts.total(),
                    wins=tally.verdicts["win"],
                    draws=tally.verdicts["draw"],
                    losses=tally.verdicts["loss"],
                    byes=tally.byes,
                    causes=tally.causes,
                    strength=strengths[number],
                )
            )
    return Standings(
        status=tournament.header.status,
        revision=tournament.header.revision,
        ranking=ranking,
        standings=[*rows, *_left_out(tournament)],
        bracket=_public_bracket(tournament) if tournament.settings.format == "knockout" else None,
    )


def _left_out(tournament: Tournament) -> Iterator[Row]:
    settings, seeds = tournament.settings, tournament.header.seeds
    others = (entrant for entrant in tournament.entrants if seeds and entrant.number not in seeds)
    for seed, entrant in enumerate(others, len(seeds) + 1):
        cause = exclusion_reason(settings, entrant) or "left out"
        yield Row(
            rank=len(seeds) + 1,
            name=entrant.name,
            seed=seed,
            withdrawn=entrant.withdrawn,
            versions=[],
            points=0,
            terms=dict.fromkeys(settings.ranking, 0),
            decided_by=None,
            played=0,
            wins=0,
            draws=0,
            losses=0,
            byes=0,
            causes={},
            strength=None,
            left_out=in_words(entrant.failure.verdict) if entrant.failure else cause,
        )


def _tallies(tournament: Tournament) -> dict[int, _Tally]:
    tallies: dict[int, _Tally] = defaultdict(_Tally)
    for pairing in tournament.pairings:
        if (points := pairing.points) is None:
            continue
        seats = zip(pairing.seats, points, pairing.scores, pairing.causes, strict=True)
        for seat, (number, earned, score, cause) in enumerate(seats):
            tally = tallies[number]
            tally.points += earned
            tally.score += score
            tally.matches.append((pairing.seats[-1 - seat], earned))
            tally.versions |= dict.fromkeys(pairing.versions[seat : seat + 1])
            if pairing.status == "bye":
                tally.byes += pairing.leg == 0
            else:
                tally.verdicts[verdict(earned)] += 1
            if cause:
                tally.causes[cause] += 1
    for stage in bracket(tournament) if tournament.settings.format == "knockout" else ():
        for matchup in stage:
            for reached in matchup.entrants:
                if reached is not None:
                    tallies[reached].stage = matchup.round + (reached == matchup.winner)
    return tallies


def _value(criterion: str, number: int, tied: Sequence[int], tallies: dict[int, _Tally]) -> float:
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
    return float(getattr(own, criterion))


def _split(
    group: list[int], values: dict[int, dict[str, float]], criterion: str
) -> Iterator[list[int]]:
    def value(number: int) -> float:
        return -values[number][criterion]

    return (list(part) for _, part in groupby(sorted(group, key=value), value))


def _played(tournament: Tournament) -> Iterator[strength.Played]:
    for pairing in tournament.pairings:
        if pairing.result:
            seats = zip(pairing.seats, pairing.missing, strict=True)
            yield [None if gone else number for number, gone in seats], pairing.result


def _public_bracket(tournament: Tournament) -> list[list[PublicMatchup]]:
    def name(number: int | None) -> str | None:
        return None if number is None else tournament.entrants[number].name

    return [
        [
            PublicMatchup(
                entrants=[name(number) for number in matchup.entrants],
                points=[matchup.total(number) for number in matchup.entrants],
                pairings=[pairing.number for pairing in matchup.matches],
                winner=name(matchup.winner),
                decided_by=matchup.decided_by,
            )
            for matchup in stage
        ]
        for stage in bracket(tournament)
    ]
