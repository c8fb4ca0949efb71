"""Who plays whom. Each format's `plan` adds the pairings that the results so far allow."""

from fogline_server.contests.tournament.formats import knockout, round_robin, swiss, tables
from fogline_server.contests.tournament.model import Contest

_FORMATS = {"round_robin": round_robin, "swiss": swiss, "knockout": knockout, "tables": tables}


def plan(contest: Contest) -> None:
    _FORMATS[str(contest.terms.format)].plan(contest)


def rules(contest: Contest) -> str:
    """The format in a few sentences, for entrants."""
    return str(_FORMATS[str(contest.terms.format)].RULES)


def can_reopen(contest: Contest, number: int) -> bool:
    """Whether no later pairing was made on the strength of this one's result."""
    own = contest.pairings[number]
    if contest.terms.format == "swiss":
        return own.round == contest.pairings[-1].round
    later = contest.pairings[number + 1 :] if contest.terms.format == "knockout" else []
    return not any(set(own.seats) & set(other.seats) for other in later)
