"""Matches as the database has them. All that is here has been stored, so it may be shown."""

import asyncio
import io
from collections.abc import Callable, Hashable
from typing import TypeVar

import sqlalchemy as sa
from cachetools import TTLCache

from fogline_client.wire import Message
from fogline_server.errors import Refusal
from fogline_server.matches.commands import Request
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import Match, MatchSummary, Status, new_id, unknown_match
from fogline_server.matches.referee.records import Transcript, to_rows
from fogline_server.matches.replays.file import BadReplay, read_replay, reread_replay
from fogline_server.matches.replays.large_pages import read_large_page
from fogline_server.matches.replays.pages import Showing, Supply, read_page
from fogline_server.matches.replays.text import MatchText
from fogline_server.matches.series.members import member_match, member_transcript, parse_member_id
from fogline_server.offered_games import READINESS
from fogline_server.store import log as stored_log
from fogline_server.store import matches, players, uploads
from fogline_server.store.database import RETRY_INTERVAL_S, Database, is_outage
from fogline_server.workers.pools import Workers

Value = TypeVar("Value")

UPLOAD_ID_PREFIX = "file-"
#: What an uploaded replay may unpack to, and the CPU time that playing it again may take.
MAX_UPLOAD_BYTES, MAX_UPLOAD_CPU_S = 4 * 2**20, 5
#: How many records a worker is sent at once, for a page of frames.
_RECORDS_PER_SUPPLY = 2000


class Archive:
    """`user` is whose share of the workers a job takes."""

    def __init__(self, database: Database, workers: Workers | None = None) -> None:
        self._database, self.workers = database, workers or Workers.on_threads()
        #: The logs of uploaded files and of series' members, which are slow to get at.
        self._derived: TTLCache[str, tuple[Match, list[bytes]]] = TTLCache(maxsize=8, ttl=60)

    async def add(self, transcript: Transcript) -> None:
        """Store a match that was played elsewhere."""
        match, records = transcript
        await self._database.write(matches.add, match.to_row())
        await self._database.write(stored_log.append, to_rows(match.id, 0, [*records]), [])

    async def summary(self, match_id: str) -> MatchSummary:
        if row := await self._database.read(matches.summary, match_id):
            return MatchSummary.model_validate(row)
        known = self._derived.get(match_id) if match_id.startswith(UPLOAD_ID_PREFIX) else None
        return known[0] if known else await self.match(match_id)

    async def match(self, match_id: str) -> Match:
        if member := parse_member_id(match_id):
            return await asyncio.to_thread(member_match, await self.match(member[0]), member[1])
        row = await self._database.read(matches.get, match_id)
        return Match.model_validate(row) if row else (await self.transcript(match_id)).match

    async def open_file(self, file: bytes, user: Hashable) -> Match:
        """Verify a replay file, and keep it for a while under an id of its own, in no list."""
        jobs = self.workers.long_jobs
        try:
            match = await jobs.run(user, _verified, file, jobs.is_apart)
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

    async def transcript_after_outage(self, match_id: str) -> Transcript:
        """For a live match, which waits for the database."""
        while True:
            try:
                return await self.transcript(match_id)
            except Exception as error:
                if not is_outage(error):
                    raise
            await asyncio.sleep(RETRY_INTERVAL_S)

    async def play_again(
        self, match_id: str, user: Hashable, job: Callable[..., Value], *arguments: object
    ) -> Value:
        """Run a job that takes a single match's transcript, and plays all of it."""
        transcript = await self.transcript(match_id)
        await READINESS.until_warm(transcript.match.game)
        return await self.workers.long_jobs.run(user, job, transcript, *arguments)

    async def frames(
        self, match: MatchSummary, showing: Showing, first: int, limit: int, user: Hashable
    ) -> bytes:
        """A page of them, encoded."""
        await READINESS.until_warm(match.game)
        if kind_of(match).has_large_frames:
            transcript = await self.transcript(match.id)
            return await self.workers.series.run(
                user, read_large_page, transcript, showing, first, limit
            )
        whole, rows = await self._derived_log(match.id)
        length = len(rows) if whole else await self._database.read(matches.log_length, match.id)
        supply = None
        while True:
            outcome = await self.workers.frames.run(
                user, read_page, showing, first, limit, length, supply
            )
            if isinstance(outcome, bytes):
                return outcome
            supply = None
            if outcome:
                start, stop = outcome.first, min(outcome.first + _RECORDS_PER_SUPPLY, length)
                if whole:
                    part = rows[start:stop]
                else:
                    part = await self._database.read(matches.log, match.id, start, stop)
                if len(part) < stop - start:  # it has a gap, and is shown up to there
                    length = start + len(part)
                opening = None if start else whole or await self.match(match.id)
                supply = Supply(opening, start, part)

    async def rules(self, match_id: str, user: Hashable) -> str | None:
        """As Markdown, if its game has text."""
        text = MatchText(await self.match(match_id))
        return await self.workers.frames.run(user, MatchText.rules, text)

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

    async def live_by_game(self) -> dict[str, list[str]]:
        return await self._database.read(matches.live_by_game)

    async def answer(self, request: Request) -> list[Message] | None:
        """Answer for a match that is over, as its referee would have. None if it is live."""
        if (match := await self.summary(request.command.match)).result is None:
            return None
        kind = kind_of(match)
        if kind.has_large_frames:  # it is not played again
            return kind.answer_after_end(await self.transcript(match.id), request)
        return await self.play_again(match.id, request.caller.player, _answer_after_end, request)

    async def _derived_log(self, match_id: str) -> tuple[Match | None, list[bytes]]:
        """Nothing, for a match with a log of its own."""
        if not (parse_member_id(match_id) or match_id.startswith(UPLOAD_ID_PREFIX)):
            return None, []
        if (known := self._derived.get(match_id)) is None:
            match, records = await self.transcript(match_id)
            rows = await asyncio.to_thread(to_rows, match_id, 0, [*records])
            self._derived[match_id] = known = match, [row.data for row in rows]
        return known

    def _transcript(self, connection: sa.Connection, match_id: str) -> Transcript:
        if row := matches.get(connection, match_id):
            match = Match.model_validate(row)
            return Transcript(match, kind_of(match).read_log(self._database, connection, match_id))
        if file := uploads.get(connection, match_id):
            transcript = reread_replay(io.BytesIO(file))
            transcript.match.id = match_id
            return transcript
        raise unknown_match(match_id)


def _verified(file: bytes, warm_up: bool) -> Match:
    return read_replay(
        io.BytesIO(file), max_bytes=MAX_UPLOAD_BYTES, max_cpu_s=MAX_UPLOAD_CPU_S, warm_up=warm_up
    ).match


def _answer_after_end(transcript: Transcript, request: Request) -> list[Message]:
    return kind_of(transcript.match).answer_after_end(transcript, request)
