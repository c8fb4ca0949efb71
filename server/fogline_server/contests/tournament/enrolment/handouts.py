"""What the organizer hands out and gets back: tokens.csv, and who is behind each entrant."""

from collections.abc import Iterator, Sequence

import sqlalchemy as sa

from fogline_server.accounts.credentials import hash_token, new_token
from fogline_server.accounts.members import Member, awaits_password, new_links
from fogline_server.contests.tournament.enrolment.admission import Admission
from fogline_server.contests.tournament.model import Tournament
from fogline_server.store import audit, players, sessions
from fogline_server.store.accounts import details
from fogline_server.store.contests import tournaments
from fogline_server.store.database import advisory_lock

PEOPLE_COLUMNS = ("account", "real_name", "email", "student_id")


def listing(connection: sa.Connection, tournament: Tournament) -> list[Admission]:
    """Each registered entrant with its team as it is now, and no secret."""
    entrants = [entrant for entrant in tournament.entrants if entrant.kind != "house"]
    found = players.by_id(connection, [entrant.player for entrant in entrants])
    teams = {name: player.authors for name, player in found.items() if player.members}
    private = details.of_each(connection, {*found, *(n for team in teams.values() for n in team)})
    return [
        Admission(
            name=entrant.name,
            kind=entrant.kind,
            details=private[entrant.player],
            members=[Member(name=n, **vars(private[n])) for n in teams.get(entrant.player, ())],
        )
        for entrant in entrants
        if entrant.player in found
    ]


def reissue(
    connection: sa.Connection, tournament: Tournament, site: str, *, used_too: bool
) -> list[Admission]:
    """New tokens and links in place of those that nobody has used, which may have been lost.

    A player who registered alone keeps its own, and so does a bot that the organizer is running.
    """
    advisory_lock(connection, "new players")
    admissions = listing(connection, tournament)
    found = players.by_id(
        connection, {a.name for a in admissions} | {m.name for a in admissions for m in a.members}
    )
    waiting = {name for name, player in found.items() if awaits_password(player)}
    for admission in admissions:
        player = found[admission.name]
        if player.is_person:
            # Its password may be lost too, if it has signed in nowhere.
            if player.enrolled and not sessions.has_any(connection, player.name):
                waiting.add(player.name)
            if player.name in waiting:
                admission.members = [Member(name=player.name, **vars(admission.details))]
        elif (
            player.enrolled
            and (used_too or player.token_unused)
            and not tournaments.running_locally(connection, player.name)
        ):
            admission.token = new_token()
            players.set_token_hash(
                connection, player.name, hash_token(admission.token), unused=True
            )
    links = new_links(connection, waiting, site)
    for member in (member for admission in admissions for member in admission.members):
        member.link = links.get(member.name)
    tokens = sum(admission.token is not None for admission in admissions)
    action = "issued tokens and links again"
    audit.record(
        connection, action, tournament=tournament.header.id, tokens=tokens, links=len(links)
    )
    return admissions


def people_cells(admission: Admission) -> list[list[str]]:
    """A row of PEOPLE_COLUMNS for each member. One without an address gets the team's."""
    own = admission.details
    rows = [[m.name, m.real_name, m.email or own.email, m.student_id] for m in admission.members]
    return rows or [["", own.real_name, own.email, own.student_id]]


def has_people(admissions: Sequence[Admission]) -> bool:
    return any(each.members or each.details for each in admissions)


def token_rows(admissions: Sequence[Admission]) -> Iterator[Sequence[object]]:
    """A local bot's token is for its runner alone, though its members need their links."""
    handed = [a for a in admissions if a.members or a.kind not in ("house", "local")]
    extended = has_people(handed)
    yield ["name", "kind", "token", "password", *([*PEOPLE_COLUMNS, "link"] * extended)]
    for each in handed:
        own = [each.name, each.kind, None if each.kind == "local" else each.token, each.password]
        links = [member.link for member in each.members] or [None]
        for cells, link in zip(people_cells(each), links, strict=True):
            yield [*own, *cells, link] if extended else own


def with_people(
    rows: Iterator[Sequence[object]], admissions: Sequence[Admission]
) -> Iterator[Sequence[object]]:
    """A table with a column called name, now with a row for each member."""
    if not has_people(admissions):
        yield from rows
        return
    header, people = next(rows), {each.name: people_cells(each) for each in admissions}
    yield [*header, *PEOPLE_COLUMNS]
    for row in rows:
        for cells in people.get(str(row[header.index("name")]), [[""] * len(PEOPLE_COLUMNS)]):
            yield [*row, *cells]
