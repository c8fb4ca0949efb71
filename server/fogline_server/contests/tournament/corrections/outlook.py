"""What a step will lead to, in sentences that the organizer reads beforehand."""

from collections.abc import Container, Iterable, Iterator, Sequence
from datetime import UTC, datetime

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_engines import get_game
from fogline_engines.core.interfaces import ForcedTies
from fogline_server.contests.tournament import commands
from fogline_server.contests.tournament.corrections import results
from fogline_server.contests.tournament.corrections import settings as changing
from fogline_server.contests.tournament.formats import knockout
from fogline_server.contests.tournament.model import BASELINE_STAGE, Entrant, Pairing, Tournament
from fogline_server.contests.tournament.settings import TournamentSettings

_NAMES_SHOWN = 8


class Outlook(BaseModel):
    consequences: list[str] = []
    #: Signs that it is a mistake.
    warnings: list[str] = []
    needs_reason: bool = False


def warnings(new: TournamentSettings, old: TournamentSettings | None = None) -> list[str]:
    """About settings that are about to be stored, and are not as they were."""
    found, game, now = [], get_game(new.game), datetime.now(UTC)
    changed = set(changing.differing(old, new) if old else TournamentSettings.model_fields)
    if "start" in changed and isinstance(new.start, datetime) and new.start <= now:
        found.append(
            f"The start, {_time(new.start)}, is in the past: "
            "it starts as soon as it has enough entrants, whether they are ready or not."
        )
    if "deadline" in changed and new.deadline and new.deadline <= now:
        found.append(f"The deadline, {_time(new.deadline)}, is in the past.")
    if (
        changed & {"game", "config", "seats"}
        and isinstance(game, ForcedTies)
        and game.always_ties(game.read_config(new.config), new.table_size)
    ):
        found.append(f"With {new.seats} seats, every match of {game.title} is a tie.")
    return found


def of_settings(
    connection: sa.Connection, tournament: Tournament, new: TournamentSettings
) -> Outlook:
    after, old = tournament.copy(), tournament.settings
    changing.apply(connection, after, new)
    told = list(changing.in_words(old, new))
    pairs = zip(tournament.entrants, after.entrants, strict=True)
    if new.entry_check != "off" and any(then.check and not now.check for then, now in pairs):
        told.append("The entry checks are played again.")
    if new.deadline and not old.deadline and any(e.kind == "bot" for e in tournament.entrants):
        told.append("The bots that are already entered still connect, and hand nothing in.")
    return Outlook(consequences=told, warnings=warnings(new, old))


def of_start(tournament: Tournament, present: Container[str]) -> Outlook:
    after = tournament.copy()
    commands.start(after)
    playing = list(after.taking_part())
    remote = [entrant for entrant in playing if entrant.connects]
    outlook = Outlook(consequences=list(_absences(after, remote, present)))
    if left_out := [entrant for entrant in after.entrants if entrant not in playing]:
        outlook.consequences.append(f"Left out: {_names(left_out)}.")
    if remote and not any(entrant.player in present for entrant in remote):
        outlook.warnings.append("Nobody is connected.")
    return outlook


def of_pairing(
    tournament: Tournament, number: int, action: str, present: Container[str]
) -> Outlook:
    after, pairing = tournament.copy(), results.pairing_to_correct(tournament, number, action)
    (results.void if action == "void" else results.replay)(after, number, "a preview")
    seated = [tournament.entrants[each] for each in dict.fromkeys(pairing.seats)]
    fate = "nobody scores" if action == "void" else "it is played again, with a new seed"
    told = [f"Pairing {number} ({_names(seated)}): {fate}."]
    if pairing.match:
        told.append("Its result is struck out." if pairing.result else "Its match is stopped.")
        if tournament.settings.rated and pairing.result:
            told.append("The ladder's ratings are worked out again without it.")
    told += _later_rounds(tournament, after, pairing)
    if tournament.header.ended_at and not after.header.ended_at:
        told.append("The tournament runs again until that is played.")
        due = {n for each in after.pairings if each.is_open for n in each.seats}
        told += _absences(after, [after.entrants[n] for n in sorted(due)], present)
    return Outlook(consequences=told, needs_reason=results.needs_reason(pairing, action))


def of_disqualification(tournament: Tournament, entrant: Entrant) -> Outlook:
    after, settings = tournament.copy(), tournament.settings
    results.disqualify(after, entrant, "a preview")
    told = [f"{entrant.name} ranks last, and forfeits any match under way or still to come."]
    own = [pairing for pairing in after.pairings if entrant.number in pairing.seats]
    if decided := sum(bool(pairing.disqualified and pairing.points) for pairing in own):
        told.append(f"Its {_counted(decided, 'result')} so far become forfeits.")
    if settings.format == "swiss":
        told.append("The rounds that are paired stay as they are.")
    if any(pairing.stage == settings.knockout_stage for pairing in own):
        told.append("Those it has knocked out stay out, and nothing is played again.")
        final = knockout.bracket(after)[-1][0]
        if final.decided_by == "disqualification" and final.winner is not None:
            told.append(f"{after.entrants[final.winner].name} becomes the champion.")
    if tournament.header.finalists:
        told.append("The knockout's draw stands.")
    if settings.rated and any(pairing.match for pairing in own):
        told.append("The ladder's ratings are worked out again without its matches.")
    return Outlook(consequences=[*told, "Reinstating it restores its results."], needs_reason=True)


def _later_rounds(before: Tournament, after: Tournament, pairing: Pairing) -> Iterator[str]:
    settings = before.settings
    if pairing.stage == settings.knockout_stage:
        yield from _in_the_knockout(before, after, pairing)
        return
    later = any(each.round > pairing.round for each in before.of_stage(1))
    if pairing.stage == 1 and settings.format == "swiss" and later:
        yield "Later rounds stay as they were paired. Any still to pair use the corrected points."
    if pairing.stage == BASELINE_STAGE or not before.header.finalists:
        yield "No other pairing changes."
    elif after.header.finalists_in_doubt:
        yield (
            "The knockout waits for it. If someone else then qualifies, it takes the place of "
            "whoever drops out, and the knockout is played again from that place on."
        )
    elif after.header.finalists == before.header.finalists:
        yield "The same entrants qualify, so the knockout stands."
    else:
        for old, new in zip(before.header.finalists, after.header.finalists, strict=True):
            if old != new:
                names = after.entrants[new].name, after.entrants[old].name
                yield "{} qualifies in place of {}.".format(*names)
        yield from _superseded(before, after)


def _in_the_knockout(before: Tournament, after: Tournament, pairing: Pairing) -> Iterator[str]:
    then, now = (
        knockout.bracket(each)[pairing.round - 1][pairing.table - 1] for each in (before, after)
    )
    if now.winner is not None:
        verb = "still wins" if now.winner == then.winner else "then wins"
        yield f"{after.entrants[now.winner].name} {verb} the matchup."
    elif len(after.pairings) > len(before.pairings):
        yield "The matchup is then undecided, and goes on with another match."
    yield from _superseded(before, after)
    if now.winner is None and then.winner is not None:
        at_stake = [
            each
            for each in after.of_stage(pairing.stage)
            if each.round > pairing.round
            and not each.superseded
            and each.table - 1 == (pairing.table - 1) >> (each.round - pairing.round)
        ]
        if at_stake:
            yield (
                f"If {after.entrants[then.winner].name} wins it again, the later rounds stand. "
                f"Otherwise they are played again from there, and up to "
                f"{_counted(len(at_stake), 'later pairing')} struck out."
            )


def _superseded(before: Tournament, after: Tournament) -> Iterator[str]:
    pairs = zip(before.pairings, after.pairings, strict=False)
    if numbers := [str(now.number) for then, now in pairs if now.superseded > then.superseded]:
        yield f"Struck out with it: pairing {', '.join(numbers)}."


def _absences(
    tournament: Tournament, due: Iterable[Entrant], present: Container[str]
) -> Iterator[str]:
    away = [e for e in due if e.connects and not e.withdrawn and e.player not in present]
    if local := [entrant for entrant in away if tournament.has_runner(entrant)]:
        yield f"It waits until `fogline tournament run` runs {_names(local)}."
    if others := [entrant for entrant in away if entrant not in local]:
        grace = f"{tournament.settings.grace_s:g} s"
        yield f"Not connected, and may forfeit after {grace}: {_names(others)}."


def _names(entrants: Sequence[Entrant]) -> str:
    more = len(entrants) - _NAMES_SHOWN
    return ", ".join(e.name for e in entrants[:_NAMES_SHOWN]) + f" and {more} more" * (more > 0)


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _time(time: datetime) -> str:
    return f"{time:%Y-%m-%d %H:%M} {time.tzname()}"
