"""A knockout's bracket as it is shown, with the reason why each matchup was won."""

from pydantic import BaseModel

from fogline_server.contests.tournament.formats import knockout
from fogline_server.contests.tournament.formats.knockout import Matchup
from fogline_server.contests.tournament.model import Tournament


class PublicMatchup(BaseModel):
    entrants: list[str | None]
    points: list[float]
    pairings: list[int]
    winner: str | None
    decided_by: str | None
    round_name: str
    #: In the knockout, which differ from the tournament's after a first stage.
    seeds: list[int | None]
    best_of: int
    #: Those of `pairings` that were played because it was level.
    extra: list[int]
    #: The totals of the game's own scores.
    scores: list[float]
    explanation: str | None


def public_bracket(tournament: Tournament) -> list[list[PublicMatchup]]:
    rounds, seeds = knockout.bracket(tournament), knockout.seeds(tournament)
    best_of = tournament.settings.best_of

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
                round_name=knockout.round_name(matchup.round, len(rounds)),
                seeds=[None if n is None else seeds.index(n) + 1 for n in matchup.entrants],
                best_of=best_of,
                extra=[pairing.number for pairing in matchup.matches[best_of:]],
                scores=[matchup.total(number, scores=True) for number in matchup.entrants],
                explanation=_explanation(matchup, best_of),
            )
            for matchup in in_round
        ]
        for in_round in rounds
    ]


def _explanation(matchup: Matchup, best_of: int) -> str | None:
    def totals(*, scores: bool) -> str:
        winner_first = sorted(matchup.entrants, key=lambda number: number != matchup.winner)
        return " to ".join(f"{matchup.total(n, scores=scores):.10g}" for n in winner_first)

    extra = len(matchup.matches) - best_of
    points = totals(scores=False)
    if extra > 0:
        points += f" after {extra} extra match{'es' * (extra > 1)}"
    return {
        "games": f"Won {points}",
        "score": f"Level at {points}; won on total score, {totals(scores=True)}",
        "seed": f"Level at {points}, and on total score; won as the higher seed",
        "withdrawal": "Won by withdrawal",
        "disqualification": "Won by disqualification",
    }.get(str(matchup.decided_by))
