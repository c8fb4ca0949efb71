"""Matches as the database has them. All that is here has been stored, so it may be shown."""

import asyncio
import io
from collections.abc import AsyncIterator
from functools import partial

import sqlalchemy as sa

from fogline_client.wire import Message
from fogline_server.errors import Refusal
from fogline_server.matches.commands import Request
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import Match, MatchSummary, Status, new_id, unknown_match
from fogline_server.matches.referee.records import Transcript, to_rows
from fogline_server.matches.replays.file import BadReplay, read_replay, reread_replay
from fogline_server.matches.series.members import member_match, member_transcript, parse_member_id
from fogline_server.store import log as stored_log
from fogline_server.store import matches, players, uploads
from fogline_server.store.database import Database

UPLOAD_ID_PREFIX = "file-"
#: What an uploaded replay may unpack to, and the CPU time that playing it again may take.
MAX_UPLOAD_BYTES, MAX_UPLOAD_CPU_S = 4 * 2**20, 5
_MAX_CONCURRENT_ANSWERS = 2


class Archive:
    def __init__(self, database: Database) -> None:
        self._database = database
        #: An answer plays its match again, and a flood of them must not take every thread.
        self._answering = asyncio.Semaphore(_MAX_CONCURRENT_ANSWERS)

    async def add(self, transcript: Transcript) -> None:
        """Store a match that was played elsewhere."""
        match, records = transcript
        await self._database.write(matches.add, match.to_row())
        await self._database.write(stored_log.append, to_rows(match.id, 0, [*records]), [])

    async def summary(self, match_id: str) -> MatchSummary:
        row = await self._database.read(matches.summary, match_id)
        return MatchSummary.model_validate(row) if row else await self.match(match_id)

    async def match(self, match_id: str) -> Match:
        if member := parse_member_id(match_id):
            return await asyncio.to_thread(member_match, await self.match(member[0]), member[1])
        row = await self._database.read(matches.get, match_id)
        return Match.model_validate(row) if row else (await self.transcript(match_id)).match

    async def open_file(self, file: bytes) -> Match:
        """Verify a replay file, and keep it for a while under an id of its own, in no list."""
        read = partial(read_replay, max_bytes=MAX_UPLOAD_BYTES, max_cpu_s=MAX_UPLOAD_CPU_S)
        try:
            match = (await asyncio.to_thread(read, io.BytesIO(file))).match
        except BadReplay as fault:
            raise Refusal("bad_request", f"this file cannot be shown: {fault}") from None
        match.id = UPLOAD_ID_PREFIX + new_id()
        await self._database.write(uploads.add, match.id, file)
        return match

    async def transcript(self, match_id: str) -> Transcript:
        if member := parse_member_id(match_id):
            return await asyncio.to_thread(
                member_transcript, *await self.transcript(member[0]), member[1]
            )
        return await self._database.read(self._transcript, match_id)

    async def page(
        self,
        game: str | None,
        player: str | None,
        status: Status | None,
        before: int | None,
        limit: int,
    ) -> tuple[list[MatchSummary], int | None]:
        """Matches, newest first, and the `before` of the next page."""
        if player and (registered := await self._database.read(players.named, player)):
            player = registered.name
        rows = await self._database.read(
            matches.page, game=game, player=player, status=status, before=before, limit=limit + 1
        )
        following = rows[limit - 1]["number"] if len(rows) > limit else None
        return [MatchSummary.model_validate(row) for row in rows[:limit]], following

    async def live_ids(self, player: str | None = None) -> list[str]:
        return await self._database.read(matches.live_ids, player)

    async def live(self) -> AsyncIterator[Transcript]:
        for match_id in await self.live_ids():
            yield await self.transcript(match_id)

    async def answer(self, request: Request) -> list[Message] | None:
        """Answer for a match that is over, as its referee would have. None if it is live."""
        if (await self.summary(request.command.match)).result is None:
            return None
        async with self._answering:
            transcript = await self.transcript(request.command.match)
            answer = kind_of(transcript.match).answer_after_end
            return await asyncio.to_thread(answer, transcript, request)

    def _transcript(self, connection: sa.Connection, match_id: str) -> Transcript:
        if row := matches.get(connection, match_id):
            match = Match.model_validate(row)
            return Transcript(match, kind_of(match).read_log(self._database, connection, match_id))
        if file := uploads.get(connection, match_id):
            transcript = reread_replay(io.BytesIO(file))
            transcript.match.id = match_id
            return transcript
        raise unknown_match(match_id)
