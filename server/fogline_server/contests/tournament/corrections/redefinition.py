"""Making a tournament agree with its file, which may have changed since it was created."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import sqlalchemy as sa

from fogline_server.accounts.members import find_account
from fogline_server.contests.tournament import enrolment
from fogline_server.contests.tournament.corrections import entrants, outlook, settings
from fogline_server.contests.tournament.corrections.outlook import Outlook
from fogline_server.contests.tournament.enrolment import Admission
from fogline_server.contests.tournament.enrolment.admission import (
    Candidates,
    check_open,
    checked_by_game,
)
from fogline_server.contests.tournament.enrolment.plan import kind_of, own_bot, plan_all
from fogline_server.contests.tournament.model import Entrant, Tournament
from fogline_server.contests.tournament.roster import RosterEntry, check_distinct
from fogline_server.contests.tournament.roster.entries import refuse_for
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.store import audit, players
from fogline_server.store.players import folded


class Differences(Outlook):
    #: The entrants that the file does not list. They stay, unless it is asked to remove them.
    unlisted: list[str]
    #: The places in the list, from 0, of those that would be entered.
    entering: list[int]
    #: About differences that are left as they are.
    notes: list[str]


@dataclass
class Redefinition:
    settings: TournamentSettings
    #: Folded, in the file's order. Empty for a name that is still to be made up.
    listed: list[str] = field(default_factory=list)
    #: By place in the list, the new entrants, and those that are entered again because they differ.
    entering: dict[int, RosterEntry] = field(default_factory=dict)
    #: By name, the entrants that differ, and in what.
    differing: dict[str, str] = field(default_factory=dict)
    unlisted: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def compare(
    connection: sa.Connection,
    tournament: Tournament,
    new: TournamentSettings,
    entries: Sequence[RosterEntry],
) -> Redefinition:
    """`new` is resolved. What has done its work by the start is compared only until then."""
    has_started = tournament.header.status != "scheduled"
    if has_started:
        spent = {name: getattr(tournament.settings, name) for name in settings.SPENT_AT_THE_START}
        new = new.model_copy(update=spent)
    notes, due = [], tournament.settings.deadline
    # It may have been put off by a command, which an old file must not undo.
    if due and (new.deadline is None or new.deadline < due):
        new = new.model_copy(update={"deadline": due})
        command = f"fogline tournament deadline {tournament.header.id} TIME"
        notes.append(f"A file can only put the deadline off. To move it otherwise: {command}")
    check_distinct(entries)
    entries, problems = checked_by_game(new, entries)
    refuse_for(problems)
    found, entered = (
        Redefinition(new, notes=notes),
        {folded(e.name): e for e in tournament.entrants},
    )
    for place, entry in enumerate(entries):
        known = None if entry.name else own_bot(connection, entry.members[0])[1]
        found.listed.append(name := folded(known.name if known else entry.name))
        entrant = entered.pop(name, None)
        if entrant and (what := _difference(connection, new, entrant, entry, has_started)):
            found.differing[entrant.name] = what
        if not entrant or entrant.name in found.differing:
            found.entering[place] = entry
    found.unlisted = [entrant.name for entrant in entered.values()]
    if has_started and found.differing:
        lines = [f"{name} has another {what}." for name, what in found.differing.items()]
        raise Refusal("conflict", "\n".join(["after the start, no entrant can change:", *lines]))
    return found


def _difference(
    connection: sa.Connection,
    new: TournamentSettings,
    entrant: Entrant,
    entry: RosterEntry,
    has_started: bool,
) -> str | None:
    """Entrants may bring their own setups and invite members, so a file only adds to those."""
    player = None if entrant.kind == "house" else players.named(connection, entrant.player)
    if entrant.kind != kind_of(new, entry, player) or entrant.baseline != (
        entry.kind == "baseline"
    ):
        return "kind"
    if entry.is_house and entry.bot != entrant.player:
        return "house bot"
    if has_started:
        return None
    if entry.setup is not None and entry.setup != entrant.setup:
        return "setup"
    team = player.authors if player else ()
    if entry.name and any(find_account(connection, m, team) not in team for m in entry.members):
        return "member"
    return None


def preview(connection: sa.Connection, tournament: Tournament, found: Redefinition) -> Differences:
    after = _without(tournament, [*found.differing])
    told = outlook.of_settings(connection, after, found.settings)
    after.settings = found.settings
    entering = list(found.entering.values())
    if entering:
        check_open(after, entering)
        refuse_for(plan_all(connection, after, entering)[1])
    told.consequences += [f"{name} has another {what}." for name, what in found.differing.items()]
    if len(entering) > len(found.differing):
        replaced = set(map(folded, found.differing))
        names = [e.name or e.place for e in entering if folded(e.name) not in replaced]
        late = "" if tournament.header.status == "scheduled" else " late"
        told.consequences.append(f"Entered{late}: {', '.join(names)}.")
    if not _keeps_its_order(tournament, found):
        told.consequences.append("The entrants are listed in another order.")
    return Differences(
        **vars(told), unlisted=found.unlisted, entering=[*found.entering], notes=found.notes
    )


def _keeps_its_order(tournament: Tournament, found: Redefinition) -> bool:
    entered = [folded(entrant.name) for entrant in tournament.entrants]
    common = set(entered) & set(found.listed)
    orders = [[name for name in names if name in common] for names in (entered, found.listed)]
    return tournament.header.status != "scheduled" or orders[0] == orders[1]


def apply(
    connection: sa.Connection,
    tournament: Tournament,
    found: Redefinition,
    passwords: Mapping[str, tuple[str, str]],
    site: str,
    *,
    remove_unlisted: bool,
) -> list[Admission]:
    leaving = [*found.differing, *(found.unlisted if remove_unlisted else ())]
    for name in leaving:
        entrants.remove(tournament, tournament.entrant(name))
    if removed := len(leaving) - len(found.differing):
        audit.record(connection, "removed entrants", tournament=tournament.header.id, count=removed)
    settings.change(connection, tournament, found.settings)
    admissions = []
    if found.entering:
        candidates = Candidates([*found.entering.values()], passwords)
        admissions = enrolment.enrol(connection, tournament, candidates, site)
    if tournament.header.status == "scheduled":
        places = {name: place for place, name in enumerate(found.listed)}
        ordered = sorted(tournament.entrants, key=lambda e: places.get(folded(e.name), len(places)))
        entrants.renumber(tournament, ordered)
    return admissions


def _without(tournament: Tournament, names: Sequence[str]) -> Tournament:
    after = tournament.copy()
    for name in names:
        entrants.remove(after, after.entrant(name))
    return after
