"""Erasing what the tables hold of one player. `maintenance.erasure` says in which order."""

from collections.abc import Callable, Collection
from pathlib import PurePosixPath
from typing import Any, Literal, TypeAlias

import sqlalchemy as sa

from fogline_server.store import matches as stored_matches
from fogline_server.store.accounts import members
from fogline_server.store.contests.tables import check_refusals, setup_seals
from fogline_server.store.database import advisory_lock
from fogline_server.store.maintenance import cascade
from fogline_server.store.maintenance.tables import deleted_players
from fogline_server.store.notes.tables import notes
from fogline_server.store.runners.tables import assignments, seat_logs, uploaded_seats
from fogline_server.store.submissions import files
from fogline_server.store.submissions.tables import file_parts, submissions
from fogline_server.store.tables import (
    audit_entries,
    matches,
    participants,
    players,
    private_details,
    uploads,
)
from fogline_server.store.upserts import put

#: `locked`: it can do nothing any more. `anonymous`: only SQLite's own leftovers remain.
Stage: TypeAlias = Literal["locked", "anonymous", "done"]

_MAX_LOGS, _MAX_FILE_PARTS = 100, 8
#: These stay, under the anonymous name. Any other row that refers to the player is deleted.
#: Without its seals, nothing would ever open the matches that they seal.
_KEPT = (players, deleted_players, audit_entries, uploaded_seats, setup_seals)
#: A live match may need these, so they go last.
_NEEDED_IN_PLAY = (submissions, seat_logs)


def stage_of(connection: sa.Connection, player: str) -> Stage | None:
    return connection.execute(sa.select(deleted_players.c.stage).filter_by(player=player)).scalar()


def set_stage(connection: sa.Connection, names: Collection[str], stage: Stage) -> None:
    put(connection, deleted_players, [{"player": name, "stage": stage} for name in names])


def at_stage(connection: sa.Connection, stage: Stage) -> list[str]:
    return list(connection.scalars(sa.select(deleted_players.c.player).filter_by(stage=stage)))


def former_names(connection: sa.Connection, names: Collection[str]) -> set[str]:
    query = sa.select(audit_entries.c.former_name).where(audit_entries.c.player.in_(names))
    return set(filter(None, connection.scalars(query)))


def handed_in(connection: sa.Connection, player: str) -> set[tuple[str, int]]:
    """The bot and the number of each submission of the player's, for itself or for a team."""
    query = sa.select(submissions.c.bot, submissions.c.number).where(_handed_in_by(player))
    return {(bot, number) for bot, number in connection.execute(query)}


def upload_ids(connection: sa.Connection) -> list[str]:
    return list(connection.scalars(sa.select(uploads.c.id)))


def remove_uploads(connection: sa.Connection, ids: Collection[str]) -> None:
    connection.execute(uploads.delete().where(uploads.c.id.in_(ids)))


def rewrite_audit_details(connection: sa.Connection, rewrite: Callable[[Any], Any]) -> None:
    entries = connection.execute(sa.select(audit_entries.c.number, audit_entries.c.details)).all()
    for number, details in entries:
        if (rewritten := rewrite(details)) != details:
            entry = audit_entries.update().filter_by(number=number)
            connection.execute(entry.values(details=rewritten))


def rewrite_abort_reasons(
    connection: sa.Connection, names: Collection[str] | None, rewrite: Callable[[Any], Any]
) -> None:
    """Of these players' matches, or with None of all."""
    aborted = sa.select(matches.c.id, matches.c.abort_reason).filter_by(status="aborted")
    if names is not None:
        seated = sa.exists().where(
            participants.c.match_number == matches.c.number, participants.c.player.in_(names)
        )
        aborted = aborted.where(seated | matches.c.creator.in_(names))
    for match_id, reason in connection.execute(aborted).all():
        if (rewritten := rewrite({"reason": reason})["reason"]) != reason:
            match = matches.update().filter_by(id=match_id)
            connection.execute(match.values(abort_reason=rewritten))


def leave_team(connection: sa.Connection, bot: str, person: str, private: Collection[str]) -> None:
    """An owner's place goes to the member who joined first. `private` are the person's details."""
    if heirs := [
        name for name in members.of_each(connection, [bot]).get(bot, ()) if name != person
    ]:
        owned = players.update().filter_by(name=bot, owner=person)
        if connection.execute(owned.values(owner=heirs[0])).rowcount:
            members.remove(connection, bot, heirs[0])
    own = private_details.c
    theirs = own.real_name.in_(private) | own.email.in_(private) | own.student_id.in_(private)
    connection.execute(private_details.delete().where(own.player == bot, theirs))


def lock_out(connection: sa.Connection, player: str) -> None:
    """Remove its credentials and private details, and all by which it could be seated again."""
    credentials = {"token_hash": None, "password_hash": None, "token_unused": False}
    state = {"owner": None, "enrolled": False, "suspended": True}
    connection.execute(players.update().filter_by(name=player).values(credentials | state))
    connection.execute(audit_entries.update().filter_by(player=player).values(former_name=None))
    _detach_all(connection, player, but_for=_KEPT + _NEEDED_IN_PLAY)
    set_stage(connection, [player], "locked")


def match_under_way(connection: sa.Connection, player: str) -> str | None:
    """One that the player, or a submission that it handed in, has yet to finish."""
    held = sa.select(uploaded_seats.c.match_id).where(
        uploaded_seats.c.match_id.in_(sa.select(assignments.c.match_id)),
        uploaded_seats.c.bot == player,
    )
    checking = sa.select(submissions.c.check_match).filter_by(bot=player, status="checking")
    live = stored_matches.live_ids(connection, player)
    return next(iter([*live, *connection.scalars(held), *connection.scalars(checking)]), None)


def remove_some_logs(connection: sa.Connection, player: str) -> bool:
    """Returns whether there were any."""
    own = sa.select(seat_logs.c.seat).where(seat_logs.c.seat.in_(_seats_of(player)))
    some = connection.scalars(own.limit(_MAX_LOGS)).all()
    return bool(connection.execute(seat_logs.delete().where(seat_logs.c.seat.in_(some))).rowcount)


def remove_traces(connection: sa.Connection, player: str) -> None:
    """Its own submissions go. Those that it handed in for a team keep only their files."""
    advisory_lock(connection, f"submissions/{player}")
    seats = uploaded_seats.update().where(uploaded_seats.c.number.in_(_seats_of(player)))
    connection.execute(seats.where(uploaded_seats.c.detail.is_not(None)).values(detail=""))
    theirs_played = sa.select(uploaded_seats.c.match_id, uploaded_seats.c.seat).where(
        uploaded_seats.c.number.in_(_seats_of(player))
    )
    connection.execute(
        notes.delete().where(sa.tuple_(notes.c.match_id, notes.c.seat).in_(theirs_played))
    )
    played = sa.select(matches.c.id).join(participants).where(participants.c.player == player)
    connection.execute(check_refusals.delete().where(check_refusals.c.match_id.in_(played)))
    cascade.delete(connection, submissions, submissions.c.bot == player)
    theirs = sa.select(submissions.c.bot, submissions.c.number, submissions.c.filename)
    for bot, number, filename in connection.execute(theirs.filter_by(submitted_by=player)).all():
        is_tar = filename.lower().endswith(".tar.gz")
        plain = "bot" + (".tar.gz" if is_tar else PurePosixPath(filename).suffix)
        texts = {"filename": plain, "note": "", "message": "", "build_log": None}
        connection.execute(submissions.update().filter_by(bot=bot, number=number).values(texts))
    _detach_all(connection, player, but_for=(*_KEPT, submissions))


def unused_files(connection: sa.Connection) -> list[str]:
    used = sa.select(submissions.c.hash).filter_by(has_file=True)
    first_parts = sa.select(file_parts.c.hash).filter_by(number=0)
    return list(connection.scalars(first_parts.where(file_parts.c.hash.not_in(used))))


def shorten_file(connection: sa.Connection, file_hash: str) -> None:
    """From its end, unless another submission has come to share it."""
    files.lock(connection, file_hash)
    used = sa.exists().where(submissions.c.hash == file_hash, submissions.c.has_file)
    last = sa.select(sa.func.max(file_parts.c.number)).filter_by(hash=file_hash)
    tail = file_parts.c.number > (connection.scalar(last) or 0) - _MAX_FILE_PARTS
    connection.execute(file_parts.delete().where(file_parts.c.hash == file_hash, tail, ~used))


def _detach_all(connection: sa.Connection, player: str, but_for: Collection[sa.Table]) -> None:
    for key in cascade.keys_to(players):
        if key.parent.table not in but_for:
            cascade.detach(connection, key.parent, [player])


def _handed_in_by(player: str) -> sa.ColumnElement[bool]:
    return (submissions.c.bot == player) | (submissions.c.submitted_by == player)


def _seats_of(player: str) -> sa.Select[int]:
    seats = uploaded_seats.alias("seats").c
    own = (seats.bot == submissions.c.bot) & (seats.submission == submissions.c.number)
    return sa.select(seats.number).where(own, _handed_in_by(player))
