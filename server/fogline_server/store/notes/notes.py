"""Bots' notes, by match and seat."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from typing import NamedTuple

import sqlalchemy as sa

from fogline_server.store.contests.tables import entrants, pairings
from fogline_server.store.notes.tables import notes
from fogline_server.store.tables import matches, players

#: Compressed, for one bot: once in tournaments and once outside, so that its ladder never
#: displaces its final.
MAX_BOT_BYTES = 50 * 2**20
#: A smaller row counts as this much, which bounds their number too.
_MIN_COUNTED_BYTES = 1024
_MAX_EXPIRED_ROWS = 20_000


class Chunk(NamedTuple):
    match_id: str
    seat: int
    bot: str
    data: bytes


def add(connection: sa.Connection, new: Sequence[Chunk]) -> None:
    """Those of a match or a bot that was deleted or renamed meanwhile are left out."""
    is_paired = sa.exists().where(pairings.c.match == matches.c.id)
    query = sa.select(matches.c.id, matches.c.players, is_paired)
    found = connection.execute(query.where(matches.c.id.in_({chunk.match_id for chunk in new})))
    known = {match_id: (seated, paired) for match_id, seated, paired in found}
    named = sa.select(players.c.name).where(players.c.name.in_({chunk.bot for chunk in new}))
    bots, now = set(connection.scalars(named)), datetime.now(UTC)
    rows = [
        chunk._asdict()
        | {"size": max(len(chunk.data), _MIN_COUNTED_BYTES), "created_at": now}
        | {"in_tournament": bool(match[1])}
        for chunk in new
        if (match := known.get(chunk.match_id))
        and match[0][chunk.seat] == chunk.bot
        and chunk.bot in bots
    ]
    if rows:
        connection.execute(notes.insert(), rows)


def chunks(connection: sa.Connection, match_id: str, seat: int) -> Iterator[bytes]:
    query = sa.select(notes.c.data).filter_by(match_id=match_id, seat=seat)
    return iter(connection.scalars(query.order_by(notes.c.number)).all())


def local_bots(connection: sa.Connection, match_id: str) -> set[str]:
    """The entrants that the organizer runs itself, in the tournament that has this match."""
    in_its_tournament = entrants.c.tournament == pairings.c.tournament
    query = sa.select(entrants.c.player).join(pairings, in_its_tournament)
    return set(connection.scalars(query.where(pairings.c.match == match_id, entrants.c.local)))


def finished_seats(connection: sa.Connection, bot: str) -> list[tuple[str, int]]:
    """The match and the seat, wherever the bot has notes in a match that is over."""
    query = sa.select(notes.c.match_id, notes.c.seat).join(matches).distinct()
    query = query.where(notes.c.bot == bot, matches.c.ended_at.is_not(None))
    return sorted((match_id, seat) for match_id, seat in connection.execute(query))


def unwanted(connection: sa.Connection, before: datetime) -> set[tuple[str, int]]:
    """The seats whose notes have expired, or are the oldest of a bot that has too many."""
    seat, size = (notes.c.match_id, notes.c.seat), sa.func.sum(notes.c.size)
    expired = sa.select(*seat).where(notes.c.created_at < before).limit(_MAX_EXPIRED_ROWS)
    found = {(match_id, number) for match_id, number in connection.execute(expired)}
    owner = notes.c.bot, notes.c.in_tournament
    over = sa.select(*owner, size).group_by(*owner).having(size > MAX_BOT_BYTES)
    for bot, in_tournament, total in connection.execute(over).all():
        own = sa.select(*seat, size).filter_by(bot=bot, in_tournament=in_tournament)
        oldest_first = own.group_by(*seat).order_by(sa.func.max(notes.c.number))
        for match_id, number, used in connection.execute(oldest_first).all():
            if total > MAX_BOT_BYTES:
                found.add((match_id, number))
                total -= used
    return found


def remove(connection: sa.Connection, match_id: str, seat: int) -> None:
    connection.execute(notes.delete().filter_by(match_id=match_id, seat=seat))
