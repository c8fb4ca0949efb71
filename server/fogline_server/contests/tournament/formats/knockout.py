from collections import defaultdict
from collections.abc import Sequence, Set
from dataclasses import dataclass
from typing import Literal, TypeAlias

from fogline_server.contests.tournament.model import Pairing, Tournament

Decider: TypeAlias = Literal["bye", "games", "withdrawal", "score", "seed", "disqualification"]

EXTRA_MATCHES = 2
_LAST_ROUNDS = ("Champion", "Final", "Semi-finals", "Quarter-finals")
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
    decided_by: Decider | None = None

    def total(self, entrant: int | None, *, scores: bool = False) -> float:
        return sum(
            value
            for match in self.matches
            for seated, value in zip(
                match.seats, match.scores if scores else match.points or (), strict=False
            )
            if seated == entrant
        )


def seeds(tournament: Tournament) -> list[int]:
    header = tournament.header
    return header.seeds if tournament.settings.knockout_stage == 1 else header.finalists


def round_count(entrants: int) -> int:
    return max(entrants - 1, 1).bit_length()


def round_name(number: int, rounds: int) -> str:
    """The champion has reached the round after the last."""
    to_go = rounds + 1 - number
    return _LAST_ROUNDS[to_go] if to_go < len(_LAST_ROUNDS) else f"Round {number}"


def plan(tournament: Tournament) -> None:
    stage = tournament.settings.knockout_stage or 1
    matchups = [matchup for in_round in bracket(tournament) for matchup in in_round]
    counted = {match.number for matchup in matchups for match in matchup.matches}
    for pairing in tournament.of_stage(stage):
        if pairing.number not in counted and not pairing.superseded:
            tournament.strike_out(pairing, "void", superseded=True)
    for matchup in matchups:
        known = [entrant for entrant in matchup.entrants if entrant is not None]
        undecided = len(known) == 2 and matchup.winner is None
        if undecided and not any(match.is_open for match in matchup.matches):
            leg = len(matchup.matches)
            seats = known[::-1] if leg % 2 else known
            tournament.pair(matchup.round, matchup.table, leg, seats, stage)


def bracket(tournament: Tournament) -> list[list[Matchup]]:
    """Every round's matchups, as far as the results decide them.

    While a corrected matchup is open, later matches stay as long as their players may get there.
    """
    seeded = seeds(tournament)
    matches = defaultdict(list)
    for pairing in tournament.of_stage(tournament.settings.knockout_stage or 1):
        if not pairing.superseded:
            matches[pairing.round, pairing.table].append(pairing)
    places = [0]
    while len(places) < len(seeded):
        places = [each for place in places for each in (place, 2 * len(places) - 1 - place)]
    # For each place in a round, all who may still take it.
    remaining = [set(seeded[place : place + 1]) for place in places]
    rounds: list[list[Matchup]] = []
    while len(remaining) > 1:
        number, in_round, following = len(rounds) + 1, [], []
        for table, sides in enumerate(zip(remaining[::2], remaining[1::2], strict=True), 1):
            one, other = (min(side) if len(side) == 1 else None for side in sides)
            fitting = [match for match in matches[number, table] if _can_meet(match, sides)]
            matchup = Matchup(number, table, [one, other], fitting)
            if one is not None and other is not None:
                matchup.entrants = [*sorted((one, other), key=seeded.index)]
                _decide_earliest(matchup, tournament.settings.best_of)
            elif number == 1:
                matchup.winner, matchup.decided_by = one, "bye"
            in_round.append(matchup)
            following.append(sides[0] | sides[1] if matchup.winner is None else {matchup.winner})
        rounds.append(in_round)
        remaining = following
    if rounds:
        _deny_a_disqualified_champion(tournament, rounds[-1][0])
    return rounds


def _can_meet(match: Pairing, sides: Sequence[Set[int]]) -> bool:
    return not any(side.isdisjoint(match.seats) for side in sides)


def _deny_a_disqualified_champion(tournament: Tournament, final: Matchup) -> None:
    if final.winner is not None and tournament.entrants[final.winner].disqualification:
        (final.winner,) = set(final.entrants) - {final.winner}
        final.decided_by = "disqualification"


def _decide_earliest(matchup: Matchup, best_of: int) -> None:
    """After a correction, a matchup may be won before the last of its matches."""
    played = matchup.matches
    for count, last in enumerate(played, 1):
        if last.is_open:
            break
        matchup.matches = played[:count]
        _decide(matchup, best_of)
        if matchup.winner is not None:
            return
    matchup.matches = played


def _decide(matchup: Matchup, best_of: int) -> None:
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
