"""A tournament's standings as they are shown: overall, by group, and as a bracket."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pydantic import BaseModel

from fogline_server.contests.scoring import verdict
from fogline_server.contests.tournament.eligibility import exclusion_reason
from fogline_server.contests.tournament.formats import knockout, ranking
from fogline_server.contests.tournament.formats.ranking import Place, Tally
from fogline_server.contests.tournament.model import (
    BASELINE_STAGE,
    Cause,
    Entrant,
    Status,
    Tournament,
)
from fogline_server.contests.tournament.results import strength
from fogline_server.contests.tournament.results.bracket import PublicMatchup, public_bracket
from fogline_server.contests.tournament.results.strength import Strength
from fogline_server.matches.verdicts import in_words


class AgainstBaseline(BaseModel):
    played: int = 0
    wins: int = 0
    draws: int = 0
    losses: int = 0
    points: float = 0
    #: Whether it has more than half of the points played for.
    beats: bool = False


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
    #: It then ranks below all others who took part.
    disqualified: bool = False
    #: How far it came in a knockout, in words.
    reached: str | None = None
    #: Counted from 1, if there are groups.
    group: int | None = None
    #: By the name of each baseline.
    baselines: dict[str, AgainstBaseline] = {}


class Standings(BaseModel):
    status: Status
    revision: int
    ranking: list[str]
    standings: list[Row]
    bracket: list[list[PublicMatchup]] | None
    #: The first stage's own tables, if it has groups or a knockout follows it.
    groups: list[list[Row]] = []
    group_ranking: list[str] = []
    #: The names of those that take part.
    baselines: list[str] = []


def standings(tournament: Tournament) -> Standings:
    settings, rows = tournament.settings, _Rows(tournament)
    overall = tables = ranking.by_group(tournament, rows.tallies)
    if settings.has_group_tables:
        overall = [ranking.overall(tournament, rows.tallies, tables, settings.ranking)]
    has_tables = settings.has_group_tables and bool(tournament.header.seeds)
    return Standings(
        status=tournament.header.status,
        revision=tournament.header.revision,
        ranking=settings.ranking,
        standings=[*rows.of(overall[0]), *rows.left_out()],
        bracket=public_bracket(tournament) if settings.knockout_stage else None,
        groups=[rows.of(table) for table in tables] if has_tables else [],
        group_ranking=settings.group_ranking if has_tables else [],
        baselines=[tournament.entrants[number].name for number in tournament.header.baselines],
    )


class _Rows:
    def __init__(self, tournament: Tournament) -> None:
        self._tournament, settings = tournament, tournament.settings
        self.tallies = ranking.tally(tournament)
        self._strengths = strength.estimate(
            len(tournament.entrants), settings.table_size, _played(tournament)
        )
        self._against = _against_baselines(tournament)
        self._causes: dict[int, Counter[Cause]] = defaultdict(Counter)
        self._versions: dict[int, dict[str, None]] = defaultdict(dict)
        for pairing in tournament.pairings:
            if pairing.stage != BASELINE_STAGE and pairing.status in ("played", "walkover"):
                for number, cause in zip(pairing.seats, pairing.causes, strict=True):
                    if cause:
                        self._causes[number][cause] += 1
                for number, version in zip(pairing.seats, pairing.versions, strict=False):
                    self._versions[number][version] = None

    def of(self, places: Sequence[Place]) -> list[Row]:
        rows: list[Row] = []
        for place in places:
            above = rows[-1].terms if rows else place.terms
            differing = (name for name, value in place.terms.items() if above[name] != value)
            seed = self._tournament.header.seeds.index(place.entrant) + 1
            row = self._row(self._tournament.entrants[place.entrant], place, seed)
            row.decided_by = None if row.disqualified else next(differing, None)
            rows.append(row)
        return rows

    def left_out(self) -> Iterator[Row]:
        settings, seeds = self._tournament.settings, self._tournament.header.seeds
        others = (e for e in self._tournament.entrants if e.number not in seeds and not e.baseline)
        for seed, entrant in enumerate(others if seeds else (), len(seeds) + 1):
            last = Place(entrant.number, len(seeds) + 1, dict.fromkeys(settings.ranking, 0))
            row = self._row(entrant, last, seed)
            cause = exclusion_reason(settings, entrant) or "left out"
            row.left_out = in_words(entrant.failure.verdict) if entrant.failure else cause
            yield row

    def _row(self, entrant: Entrant, place: Place, seed: int) -> Row:
        tournament, number = self._tournament, entrant.number
        tally: Tally = self.tallies[number]
        rounds = knockout.round_count(len(knockout.seeds(tournament)))
        groups = enumerate(tournament.header.groups, 1)
        has_reached = tally.stage and not entrant.disqualification
        return Row(
            rank=place.rank,
            name=entrant.name,
            seed=seed,
            withdrawn=entrant.withdrawn,
            versions=[version for version in self._versions[number] if version],
            points=round(tally.points, 6),
            terms=place.terms,
            decided_by=None,
            played=tally.verdicts.total(),
            wins=tally.verdicts["win"],
            draws=tally.verdicts["draw"],
            losses=tally.verdicts["loss"],
            byes=tally.byes,
            causes=self._causes[number],
            strength=self._strengths[number],
            disqualified=bool(entrant.disqualification),
            reached=knockout.round_name(tally.stage, rounds) if has_reached else None,
            group=next((at for at, group in groups if number in group), None),
            baselines={
                tournament.entrants[baseline].name: self._against[number, baseline]
                for baseline in tournament.header.baselines
            },
        )


def _against_baselines(tournament: Tournament) -> dict[tuple[int, int], AgainstBaseline]:
    """By entrant and baseline. A match that the baseline missed says nothing of the entrant."""
    records: dict[tuple[int, int], AgainstBaseline] = defaultdict(AgainstBaseline)
    for pairing in tournament.of_stage(BASELINE_STAGE):
        if (points := pairing.points) is None:
            continue
        seat = next(at for at, n in enumerate(pairing.seats) if not tournament.entrants[n].baseline)
        baseline = pairing.seats[seat - 1]
        if pairing.missing[seat - 1] or baseline in pairing.disqualified:
            continue
        record, outcome = records[pairing.seats[seat], baseline], verdict(points[seat])
        record.played += 1
        record.wins += outcome == "win"
        record.draws += outcome == "draw"
        record.losses += outcome == "loss"
        record.points += points[seat]
        record.beats = round(2 * record.points, 6) > record.played
    return records


def _played(tournament: Tournament) -> Iterator[strength.Played]:
    out = {entrant.number for entrant in tournament.entrants if entrant.disqualification}
    for pairing in tournament.pairings:
        if pairing.result and pairing.stage != BASELINE_STAGE and out.isdisjoint(pairing.seats):
            seats = zip(pairing.seats, pairing.missing, strict=True)
            seated = [None if gone else number for number, gone in seats]
            if len(seated) > 2 or None not in seated:
                yield seated, pairing.result
