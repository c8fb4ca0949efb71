"""Changing a player's name, which is its id, in every row that has it."""

from typing import Any

import sqlalchemy as sa

from fogline_server.errors import Refusal
from fogline_server.store import matches as stored_matches
from fogline_server.store import players as stored_players
from fogline_server.store.contests import tournaments as stored_tournaments
from fogline_server.store.contests.tables import (
    entrants,
    ladders,
    rated_matches,
    rating_changes,
    ratings,
    seeks,
    tournaments,
)
from fogline_server.store.database import advisory_lock
from fogline_server.store.tables import lobbies, matches, metadata, participants, players


def rename(connection: sa.Connection, old: str, new: str) -> None:
    """A column with a foreign key to the players follows by itself. Others must be added here."""
    advisory_lock(connection, "new players")
    stored_players.check_free(connection, new, but_for=old)
    if running := stored_tournaments.running_locally(connection, old):
        raise Refusal("conflict", f"{old} is a local bot of tournament {running}, until that ends")
    # These wait for whatever is seating the player, so that the check below sees its match.
    connection.execute(seeks.delete().filter_by(player=old))
    _rename_in_lobbies(connection, old, new)
    _rename_entrants(connection, old, new)
    if live := stored_matches.live_ids(connection, old):
        raise Refusal("conflict", f"{old} is playing match {live[0]}; try again when it is over")
    _move_row(connection, old, new)
    _rename_in_ratings(connection, old, new)
    _rename_in_matches(connection, old, new)


def _move_row(connection: sa.Connection, old: str, new: str) -> None:
    """The foreign keys do not cascade, so both rows exist while they are moved."""
    row = connection.execute(players.select().filter_by(name=old)).mappings().one()
    vacated = {"folded_name": "", "token_hash": None}
    connection.execute(players.update().filter_by(name=old).values(vacated))
    connection.execute(players.insert(), {**row, **stored_players.name_columns(new)})
    for table in metadata.tables.values():
        for key in table.foreign_keys:
            if key.column is players.c.name:
                _replace(connection, key.parent, old, new)
    connection.execute(players.delete().filter_by(name=old))


def _replace(connection: sa.Connection, column: sa.Column[Any], old: str, new: str) -> None:
    connection.execute(column.table.update().where(column == old).values({column: new}))


def _rename_in_lobbies(connection: sa.Connection, old: str, new: str) -> None:
    def swapped(name: str | None) -> str | None:
        return new if name == old else name

    seated = sa.select(lobbies.c.id, lobbies.c.creator, lobbies.c.document["seats"])
    for lobby_id, creator, seats in connection.execute(seated).all():
        if old in (creator, *(seat["player"] for seat in seats)):
            locked = sa.select(lobbies.c.document).filter_by(id=lobby_id).with_for_update()
            lobby = connection.execute(locked).scalar_one()
            lobby["creator"] = swapped(creator)
            lobby["seats"] = [seat | {"player": swapped(seat["player"])} for seat in lobby["seats"]]
            changes = {"creator": lobby["creator"], "document": lobby}
            connection.execute(lobbies.update().filter_by(id=lobby_id).values(changes))


def _rename_entrants(connection: sa.Connection, old: str, new: str) -> None:
    own = sa.select(entrants.c.tournament).filter_by(player=old).order_by(entrants.c.tournament)
    for tournament in connection.scalars(own).all():
        header = stored_tournaments.header(connection, tournament, lock=True)
        assert header is not None
        revision = header["revision"] + 1
        for entrant in stored_tournaments.entrants_since(connection, tournament, -1):
            if entrant["player"] == old:
                document = entrant | {"name": new, "player": new}
                row = entrants.update().filter_by(tournament=tournament, player=old)
                connection.execute(row.values(player=new, revision=revision, document=document))
            elif stored_players.folded(entrant["name"]) == stored_players.folded(new):
                raise Refusal("conflict", f"a house bot has that name in tournament {tournament}")
        revised = {"revision": revision, "document": header | {"revision": revision}}
        connection.execute(tournaments.update().filter_by(id=tournament).values(revised))


def _rename_in_ratings(connection: sa.Connection, old: str, new: str) -> None:
    connection.execute(ladders.select().order_by(ladders.c.game).with_for_update())
    for table in (ratings, rating_changes):
        own = connection.execute(table.select().filter_by(player=old)).mappings()
        rows = [{**r, "player": new, "document": r["document"] | {"player": new}} for r in own]
        if rows:
            connection.execute(table.delete().filter_by(player=old))
            connection.execute(table.insert(), rows)
    played = sa.select(matches.c.id).join(participants).where(participants.c.player == old)
    objection = rated_matches.c.objection
    about = rated_matches.update().where(
        rated_matches.c.match_id.in_(played),
        objection.startswith(f"{old} has had ", autoescape=True),
    )
    rest = sa.func.substr(objection, len(old) + 1, type_=sa.String)
    connection.execute(about.values(objection=sa.literal(new) + rest))


def _rename_in_matches(connection: sa.Connection, old: str, new: str) -> None:
    played = sa.select(matches.c.number, matches.c.players).join(participants)
    rows = [
        {"match": number, "players": [new if name == old else name for name in seated]}
        for number, seated in connection.execute(played.where(participants.c.player == old))
    ]
    if rows:
        connection.execute(matches.update().where(matches.c.number == sa.bindparam("match")), rows)
    _replace(connection, participants.c.player, old, new)
    _replace(connection, matches.c.creator, old, new)
