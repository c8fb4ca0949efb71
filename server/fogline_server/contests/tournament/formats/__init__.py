"""Who plays whom. Each format's `plan` adds the pairings that the results so far allow."""

from fogline_server.contests.tournament.formats import knockout, round_robin, swiss, tables
from fogline_server.contests.tournament.model import Tournament

_FORMATS = {"round_robin": round_robin, "swiss": swiss, "knockout": knockout, "tables": tables}


def plan(tournament: Tournament) -> None:
    _FORMATS[str(tournament.settings.format)].plan(tournament)


def rules(tournament: Tournament) -> str:
    """The format in a few sentences, for entrants."""
    return str(_FORMATS[str(tournament.settings.format)].RULES)


def can_reopen(tournament: Tournament, number: int) -> bool:
    """Whether no later pairing was made on the strength of this one's result."""
    own = tournament.pairings[number]
    if tournament.settings.format == "swiss":
        return own.round == tournament.pairings[-1].round
    later = tournament.pairings[number + 1 :] if tournament.settings.format == "knockout" else []
    return not any(set(own.seats) & set(other.seats) for other in later)
