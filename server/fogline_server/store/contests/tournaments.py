"""Tournaments, their entrants and their pairings."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, Final

import sqlalchemy as sa

from fogline_server.store.contests.tables import check_refusals, entrants, pairings, tournaments
from fogline_server.store.tables import matches, players
from fogline_server.store.upserts import Rows, add_if_new, put

#: The statuses of a tournament that is not over.
ACTIVE: Final = ("scheduled", "running", "paused")


def add(connection: sa.Connection, row: dict[str, Any]) -> None:
    connection.execute(tournaments.insert(), row)


def header(connection: sa.Connection, tournament: str, *, lock: bool) -> dict[str, Any] | None:
    query = sa.select(tournaments.c.document).filter_by(id=tournament)
    return connection.execute(query.with_for_update() if lock else query).scalar()


def settings(connection: sa.Connection, tournament: str) -> Any:
    return connection.scalar(sa.select(tournaments.c.terms).filter_by(id=tournament))


def revise(connection: sa.Connection, tournament: str, seen: int, row: dict[str, Any]) -> bool:
    """Changes nothing, and says so, if the tournament is no longer at the revision `seen`."""
    unchanged = tournaments.update().filter_by(id=tournament, revision=seen)
    return bool(connection.execute(unchanged.values(row)).rowcount)


def save_entrants_and_pairings(
    connection: sa.Connection, entrant_rows: Rows, pairing_rows: Rows
) -> None:
    put(connection, entrants, entrant_rows)
    put(connection, pairings, pairing_rows)


def remove_entrants(connection: sa.Connection, tournament: str, *, first: int) -> None:
    own = entrants.delete().filter_by(tournament=tournament)
    connection.execute(own.where(entrants.c.number >= first))


def entrants_since(connection: sa.Connection, tournament: str, revision: int) -> list[Any]:
    query = sa.select(entrants.c.document).filter_by(tournament=tournament)
    changed = query.where(entrants.c.revision > revision)
    return list(connection.scalars(changed.order_by(entrants.c.number)))


def pairings_since(
    connection: sa.Connection, tournament: str, revision: int
) -> Sequence[sa.RowMapping]:
    query = (
        sa.select(pairings.c.number, pairings.c.revision, pairings.c.document, matches.c.result)
        .outerjoin_from(pairings, matches)
        .where(pairings.c.tournament == tournament, pairings.c.revision > revision)
    )
    return sorted(connection.execute(query).mappings(), key=lambda row: row["number"])


def ids(connection: sa.Connection, statuses: Collection[str]) -> list[str]:
    query = sa.select(tournaments.c.id).where(tournaments.c.status.in_(statuses))
    return list(connection.scalars(query.order_by(tournaments.c.number)))


def games(connection: sa.Connection, statuses: Collection[str]) -> set[str]:
    query = sa.select(tournaments.c.terms).where(tournaments.c.status.in_(statuses))
    return {settings["game"] for settings in connection.scalars(query)}


def page(
    connection: sa.Connection, statuses: Collection[str], before: int | None, limit: int
) -> Sequence[sa.RowMapping]:
    query = sa.select(tournaments.c.number, tournaments.c.document)
    if statuses:
        query = query.where(tournaments.c.status.in_(statuses))
    if before is not None:
        query = query.where(tournaments.c.number < before)
    newest = query.order_by(tournaments.c.number.desc()).limit(limit)
    return connection.execute(newest).mappings().all()


def entered_in(connection: sa.Connection, player: str, but_for: str = "") -> str | None:
    """A tournament that is not over, and has this player."""
    return connection.scalar(_unfinished(player).where(tournaments.c.id != but_for))


def running_locally(connection: sa.Connection, player: str) -> str | None:
    """A tournament that is not over, in which the organizer runs this bot."""
    return connection.scalar(_unfinished(player).where(entrants.c.local))


def suspended_entrants(connection: sa.Connection, tournament: str) -> set[str]:
    query = sa.select(players.c.name).join(entrants, entrants.c.player == players.c.name)
    own = query.where(entrants.c.tournament == tournament, players.c.suspended)
    return set(connection.scalars(own))


def _unfinished(player: str) -> sa.Select[str]:
    query = sa.select(tournaments.c.id).join_from(entrants, tournaments)
    return query.where(entrants.c.player == player, tournaments.c.status.in_(ACTIVE))


def results(connection: sa.Connection, match_ids: Collection[str]) -> dict[str, Any]:
    """Of those that are over."""
    query = sa.select(matches.c.id, matches.c.result).where(matches.c.id.in_(match_ids))
    return {row.id: row.result for row in connection.execute(query) if row.result}


def places_of(connection: sa.Connection, match_ids: Collection[str]) -> Sequence[sa.RowMapping]:
    """Of those that a tournament made: its `tournament` id, its `header`, and any `pairing`."""
    its_pairing = sa.and_(
        pairings.c.tournament == matches.c.tournament, pairings.c.number == matches.c.pairing
    )
    query = (
        sa.select(matches.c.id, matches.c.tournament, tournaments.c.document.label("header"))
        .add_columns(matches.c.players, pairings.c.document.label("pairing"))
        .join_from(matches, tournaments, tournaments.c.id == matches.c.tournament)
        .outerjoin(pairings, its_pairing)
    )
    return connection.execute(query.where(matches.c.id.in_(match_ids))).mappings().all()


def some_entrants(
    connection: sa.Connection, tournament: str, numbers: Collection[int]
) -> dict[int, Any]:
    query = sa.select(entrants.c.document).filter_by(tournament=tournament)
    found = connection.scalars(query.where(entrants.c.number.in_(numbers)))
    return {entrant["number"]: entrant for entrant in found}


def unseal(connection: sa.Connection, tournament: str) -> None:
    connection.execute(matches.update().filter_by(sealed_by=tournament).values(sealed_by=None))


def check_matches(connection: sa.Connection, player: str, statuses: Collection[str]) -> set[str]:
    """The match of a player's latest entry check in each tournament with one of these statuses."""
    query = sa.select(entrants.c.document).join_from(entrants, tournaments)
    own = query.where(entrants.c.player == player, tournaments.c.status.in_(statuses))
    return {entrant["check"]["match"] for entrant in connection.scalars(own) if entrant["check"]}


def add_refusal(connection: sa.Connection, match_id: str, message: str) -> None:
    add_if_new(connection, check_refusals, {"match_id": match_id, "message": message})


def refusal(connection: sa.Connection, match_id: str) -> str | None:
    query = sa.select(check_refusals.c.message).filter_by(match_id=match_id)
    return connection.execute(query).scalar()


def entries_of(connection: sa.Connection, player: str) -> dict[str, Any]:
    """A player's entrant in each tournament."""
    query = sa.select(entrants.c.tournament, entrants.c.document).filter_by(player=player)
    return {row.tournament: row.document for row in connection.execute(query)}


def running_uploads(connection: sa.Connection) -> list[Any]:
    """The summary of each running tournament that has an uploaded entrant."""
    uploaded = sa.exists().where(
        entrants.c.tournament == tournaments.c.id,
        entrants.c.document["kind"].as_string() == "uploaded",
    )
    query = sa.select(tournaments.c.document).filter_by(status="running").where(uploaded)
    return list(connection.scalars(query))


def with_corrections(connection: sa.Connection) -> set[str]:
    """The tournaments in which the organizer has given a reason for a ruling."""
    rulings = (
        (entrants, entrants.c.document[("disqualification", "reason")]),
        (pairings, pairings.c.document[("corrections", 0, "reason")]),
    )
    queries = (
        sa.select(table.c.tournament).where(reason.as_string().is_not(None))
        for table, reason in rulings
    )
    return set(connection.scalars(sa.union(*queries)))


def rewrite_documents(
    connection: sa.Connection, tournament: str, rewrite: Callable[[Any], Any]
) -> None:
    """Of the tournament, its entrants and its pairings, as one revision."""
    document = header(connection, tournament, lock=True)
    assert document is not None
    revision = document["revision"] + 1
    for table in (entrants, pairings):
        own = sa.select(table.c.number, table.c.document).filter_by(tournament=tournament)
        for number, before in connection.execute(own).all():
            if (after := rewrite(before)) != before:
                row = table.update().filter_by(tournament=tournament, number=number)
                connection.execute(row.values(revision=revision, document=after))
    revised = {"revision": revision, "document": rewrite(document) | {"revision": revision}}
    revise(connection, tournament, document["revision"], revised)
