from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from fogline_server.contests.tournament.model import Pairing, Tournament

EXTRA_MATCHES = 2
RULES = (
    "The top seeds get any byes, and are kept apart for as long as possible. Players change seats "
    f"after each match. A level matchup goes to the first to win one of {EXTRA_MATCHES} "
    "extra matches, then to the higher total score, and then to the higher seed."
)


@dataclass
class Matchup:
    round: int
    table: int
    #: The higher seed first. None stands for a bye, or for a winner who is not known yet.
    entrants: list[int | None]
    matches: Sequence[Pairing] = ()
    winner: int | None = None
    decided_by: Literal["bye", "games", "withdrawal", "score", "seed"] | None = None

    def total(self, entrant: int | None, *, scores: bool = False) -> float:
        return sum(
            value
            for match in self.matches
            for seated, value in zip(
                match.seats, match.scores if scores else match.points or (), strict=False
            )
            if seated == entrant
        )


def plan(tournament: Tournament) -> None:
    for matchup in (matchup for stage in bracket(tournament) for matchup in stage):
        known = [entrant for entrant in matchup.entrants if entrant is not None]
        undecided = len(known) == 2 and matchup.winner is None
        if undecided and not any(match.is_open for match in matchup.matches):
            leg = len(matchup.matches)
            tournament.pair(matchup.round, matchup.table, leg, known[::-1] if leg % 2 else known)


def bracket(tournament: Tournament) -> list[list[Matchup]]:
    """Every round's matchups, as far as the results decide them."""
    seeds = tournament.header.seeds
    matches = defaultdict(list)
    for pairing in tournament.pairings:
        matches[pairing.round, pairing.table].append(pairing)
    places = [0]
    while len(places) < len(seeds):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    remaining = [seeds[place] if place < len(seeds) else None for place in places]
    stages: list[list[Matchup]] = []
    while len(remaining) > 1:
        number, stage = len(stages) + 1, []
        for table, (one, other) in enumerate(zip(remaining[::2], remaining[1::2], strict=True), 1):
            matchup = Matchup(number, table, [one, other], matches[number, table])
            if one is not None and other is not None:
                matchup.entrants = [*sorted((one, other), key=seeds.index)]
                _decide(matchup, tournament.settings.best_of)
            elif number == 1:
                matchup.winner, matchup.decided_by = one, "bye"
            stage.append(matchup)
        stages.append(stage)
        remaining = [matchup.winner for matchup in stage]
    return stages


def _decide(matchup: Matchup, best_of: int) -> None:
    if not matchup.matches or matchup.matches[-1].is_open:
        return
    higher, lower = matchup.entrants
    last = matchup.matches[-1]
    lead = matchup.total(higher) - matchup.total(lower)
    if "withdrawn" in last.missing:
        gone = {e for e, why in zip(last.seats, last.missing, strict=True) if why == "withdrawn"}
        lead, matchup.decided_by = (lower in gone) - (higher in gone), "withdrawal"
    elif abs(lead) > max(best_of - len(matchup.matches), 0):
        matchup.decided_by = "games"
    elif len(matchup.matches) >= best_of + EXTRA_MATCHES:
        lead = matchup.total(higher, scores=True) - matchup.total(lower, scores=True)
        matchup.decided_by = "score" if lead else "seed"
    else:
        return
    matchup.winner = higher if lead >= 0 else lower
