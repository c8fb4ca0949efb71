from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fogline_server.contests.tournament.model import Contest, Pairing

EXTRA_GAMES = 2
RULES = (
    "The top seeds get any byes, and are kept apart for as long as possible. Players change seats "
    f"after each game of a series. A level series goes to the first to win one of {EXTRA_GAMES} "
    "extra games, then to the higher total score, and then to the higher seed."
)


@dataclass
class Series:
    round: int
    table: int
    #: The higher seed first. None stands for a bye, or for a winner who is not known yet.
    entrants: list[int | None]
    games: Sequence[Pairing] = ()
    winner: int | None = None
    decided_by: Literal["bye", "games", "withdrawal", "score", "seed"] | None = None

    def total(self, entrant: int | None, *, scores: bool = False) -> float:
        return sum(
            value
            for game in self.games
            for seated, value in zip(
                game.seats, game.scores if scores else game.points or (), strict=False
            )
            if seated == entrant
        )


def plan(contest: Contest) -> None:
    for series in (series for stage in bracket(contest) for series in stage):
        known = [entrant for entrant in series.entrants if entrant is not None]
        undecided = len(known) == 2 and series.winner is None
        if undecided and not any(game.is_open for game in series.games):
            leg = len(series.games)
            contest.pair(series.round, series.table, leg, known[::-1] if leg % 2 else known)


def bracket(contest: Contest) -> list[list[Series]]:
    """Every round's series, as far as the results decide them."""
    seeds = contest.head.seeds
    games = defaultdict(list)
    for pairing in contest.pairings:
        games[pairing.round, pairing.table].append(pairing)
    places = [0]
    while len(places) < len(seeds):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    line = [seeds[place] if place < len(seeds) else None for place in places]
    stages: list[list[Series]] = []
    while len(line) > 1:
        number, stage = len(stages) + 1, []
        for table, (one, other) in enumerate(zip(line[::2], line[1::2], strict=True), 1):
            series = Series(number, table, [one, other], games[number, table])
            if one is not None and other is not None:
                series.entrants = [*sorted((one, other), key=seeds.index)]
                _decide(series, contest.terms.best_of)
            elif number == 1:
                series.winner, series.decided_by = one, "bye"
            stage.append(series)
        stages.append(stage)
        line = [series.winner for series in stage]
    return stages


def _decide(series: Series, best_of: int) -> None:
    if not series.games or series.games[-1].is_open:
        return
    higher, lower = series.entrants
    last = series.games[-1]
    lead = series.total(higher) - series.total(lower)
    if "withdrawn" in last.missing:
        gone = {e for e, why in zip(last.seats, last.missing, strict=True) if why == "withdrawn"}
        lead, series.decided_by = (lower in gone) - (higher in gone), "withdrawal"
    elif abs(lead) > max(best_of - len(series.games), 0):
        series.decided_by = "games"
    elif len(series.games) >= best_of + EXTRA_GAMES:
        lead = series.total(higher, scores=True) - series.total(lower, scores=True)
        series.decided_by = "score" if lead else "seed"
    else:
        return
    series.winner = higher if lead >= 0 else lower
