"""Stores a server's notes, away from the path of a move, and gives them to their authors."""

import asyncio
import logging
import zlib
from collections import defaultdict
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import NamedTuple

import msgpack
import sqlalchemy as sa

from fogline_client.notes.collector import MAX_MATCH_BYTES, MAX_PACKED_BYTES
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller, MatchSummary
from fogline_server.notes.turns import MatchNotes
from fogline_server.store import players
from fogline_server.store.database import Database
from fogline_server.store.notes import notes as stored
from fogline_server.workers.supervision import supervising

log = logging.getLogger("fogline")

#: Notes gather for this long, so that their writes seldom hold up a move's.
WRITE_INTERVAL_S = 2
LAST_WRITE_TIMEOUT_S = 2
CLEANUP_INTERVAL_S = 60
#: Of all the notes that wait to be written.
MAX_PENDING_BYTES = 64 * 2**20
#: Of a row before it is compressed, and of a transaction after.
_BATCH_BYTES = 2**20
_COMPRESSION = 3


class Author(NamedTuple):
    match: str
    seat: int
    bot: str


class Keeper:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._pending: defaultdict[Author, list[tuple[int, bytes]]] = defaultdict(list)
        self._pending_bytes = 0
        self._has_pending, self._writing = asyncio.Event(), asyncio.Lock()
        #: By match, notes that anyone may read. Only `fogline replay view` has any.
        self.from_files: dict[str, MatchNotes] = {}

    def add(self, author: Author, turn: int, packed: bytes) -> None:
        if self._pending_bytes > MAX_PENDING_BYTES:
            raise Refusal("notes_refused", "the server cannot store notes as fast as they come")
        self._pending[author].append((turn, packed))
        self._pending_bytes += len(packed)
        self._has_pending.set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        try:
            async with supervising({"the storing of notes": self._keep_writing}):
                yield
        finally:
            with suppress(TimeoutError):
                await asyncio.wait_for(self.write_pending(), LAST_WRITE_TIMEOUT_S)

    async def _keep_writing(self) -> None:
        while True:
            await self._has_pending.wait()
            await asyncio.sleep(WRITE_INTERVAL_S)
            await self.write_pending()

    async def write_pending(self) -> None:
        """Notes are worth no retry: in an outage they are lost, and play is not held up."""
        async with self._writing:
            self._has_pending.clear()
            pending, self._pending, self._pending_bytes = self._pending, defaultdict(list), 0
            try:
                for batch in await asyncio.to_thread(_batches, pending) if pending else ():
                    await self._database.write(stored.add, batch)
            except Exception as error:
                log.error("could not store some bots' notes: %s", error)

    async def readable(self, match: MatchSummary, reader: Caller) -> MatchNotes:
        """Those of the reader's own bots. They tell of a seat's views, so they wait for the end."""
        if match.id in self.from_files:
            return self.from_files[match.id]
        if match.result is None or reader == Caller():
            return {}
        seats = await self._database.read(_seats_of, match, reader)
        if any(Author(match.id, seat, match.players[seat]) in self._pending for seat in seats):
            await self.write_pending()
        async with self._writing:
            pass  # theirs may be on their way
        return await self._database.read(read_stored, match.id, seats) if seats else {}


def read_stored(connection: sa.Connection, match_id: str, seats: Iterable[int]) -> MatchNotes:
    found = {seat: dict(_turns(stored.chunks(connection, match_id, seat))) for seat in seats}
    return {seat: turns for seat, turns in found.items() if turns}


async def run_cleanup(database: Database, days: float) -> None:
    while True:
        try:
            await clean_up(database, datetime.now(UTC) - timedelta(days=days))
        except Exception as error:
            log.error("could not remove old notes: %s", error)
        await asyncio.sleep(CLEANUP_INTERVAL_S)


async def clean_up(database: Database, before: datetime) -> None:
    for match_id, seat in await database.read(stored.unwanted, before):
        await database.write(stored.remove, match_id, seat)


def _seats_of(connection: sa.Connection, match: MatchSummary, reader: Caller) -> list[int]:
    if reader.organizer:
        run_by_it = stored.local_bots(connection, match.id)
        return [seat for seat, name in enumerate(match.players) if name in run_by_it]
    bots = {seat: players.named(connection, name) for seat, name in enumerate(match.players)}
    return [seat for seat, bot in bots.items() if bot and reader.may_act_for(bot)]


def _turns(chunks: Iterable[bytes]) -> Iterator[tuple[int, bytes]]:
    """A socket keeps to a match's cap, but a bot that reconnects has had several."""
    room = MAX_MATCH_BYTES + MAX_PACKED_BYTES
    for chunk in chunks:
        for turn, packed in msgpack.unpackb(zlib.decompress(chunk)):
            if (room := room - len(packed)) < 0:
                return
            yield turn, packed


def _batches(pending: dict[Author, list[tuple[int, bytes]]]) -> list[list[stored.Chunk]]:
    batches: list[list[stored.Chunk]] = [[]]
    size = 0
    for author, turns in pending.items():
        per_row = _BATCH_BYTES // max(len(packed) for _, packed in turns)
        for first in range(0, len(turns), per_row):
            data = zlib.compress(msgpack.packb(turns[first : first + per_row]), _COMPRESSION)
            if size > _BATCH_BYTES:
                batches.append([])
                size = 0
            batches[-1].append(stored.Chunk(*author, data))
            size += len(data)
    return batches
