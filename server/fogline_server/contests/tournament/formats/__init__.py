"""Who plays whom. Each format's `plan` adds the pairings that the results so far allow."""

from fogline_server.contests.tournament.formats import (
    baselines,
    knockout,
    qualification,
    round_robin,
    swiss,
    tables,
)
from fogline_server.contests.tournament.model import ACTIVE, Entrant, Tournament

_FORMATS = {"round_robin": round_robin, "swiss": swiss, "knockout": knockout, "tables": tables}


def plan(tournament: Tournament) -> None:
    if not tournament.pairings:
        baselines.plan(tournament, tournament.header.seeds, tournament.header.baselines)
    if not tournament.header.finalists:
        _FORMATS[str(tournament.settings.format)].plan(tournament)
    if tournament.settings.knockout_of and qualification.settle(tournament):
        knockout.plan(tournament)


def rules(tournament: Tournament) -> str:
    """The format in a few sentences, for entrants."""
    settings = tournament.settings
    parts = [str(_FORMATS[str(settings.format)].RULES)]
    if settings.groups > 1:
        parts.insert(0, f"The entrants are dealt by seed into {settings.groups} groups. In each:")
    if settings.knockout_of:
        parts += [f"The best {settings.knockout_of} then play a knockout.", knockout.RULES]
    if any(entrant.baseline for entrant in tournament.entrants):
        parts.append(baselines.RULES)
    return " ".join(parts)


def why_closed(tournament: Tournament, *, baseline: bool) -> str | None:
    """Why the format can bear no further entrant, if it cannot."""
    status, kind = tournament.header.status, tournament.settings.format
    if status not in ACTIVE:
        return f"the tournament is {status}"
    if status == "scheduled" or baseline:
        return None
    if kind == "knockout" or tournament.header.finalists:
        return "the knockout is drawn"
    if kind == "tables":
        return "the tables are balanced for those who started"
    if kind == "swiss" and swiss.rounds_left(tournament) <= 0:
        return "the last round is paired"
    return None


def add(tournament: Tournament, entrant: Entrant) -> None:
    """Bring in a late entrant. A Swiss needs nothing more to pair it in its next round."""
    header, number = tournament.header, entrant.number
    if not tournament.pairings:
        plan(tournament)
    if entrant.baseline:
        baselines.plan(tournament, header.seeds, [number])
        header.baselines = [*header.baselines, number]
        return
    baselines.plan(tournament, [number], header.baselines)
    if tournament.settings.format == "round_robin":
        round_robin.add(tournament, number)
    header.seeds = [*header.seeds, number]
