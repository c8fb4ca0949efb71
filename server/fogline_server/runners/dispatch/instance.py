"""All that one instance of a runner may do, which is to play the seats that it was given."""

import asyncio
import hashlib
import zlib
from collections.abc import AsyncIterator
from contextlib import suppress
from datetime import UTC, datetime
from itertools import groupby

import sqlalchemy as sa

from fogline_server.errors import Refusal
from fogline_server.matches.bus import RUNNER_CHANGES, Bus, match_address
from fogline_server.matches.commands import Fail, Request
from fogline_server.matches.model import Caller, GivenSeat
from fogline_server.runners.dispatch.slots import drop_instances, instance_address
from fogline_server.runners.protocol import (
    HEARTBEAT_INTERVAL_S,
    SEAT_LOG_PART_BYTES,
    LogName,
    MatchWork,
    Registration,
    SeatVerdict,
    SeatWork,
    Work,
)
from fogline_server.store.database import Database
from fogline_server.store.runners import assignments, runners, seats
from fogline_server.store.submissions import files, submissions

_MAX_LOG_BYTES = 2 * SEAT_LOG_PART_BYTES + 1024


class Instance:
    def __init__(self, database: Database, bus: Bus, runner: str, instance_id: str) -> None:
        self._database, self._bus, self._runner, self._id = database, bus, runner, instance_id

    async def register(self, registration: Registration) -> None:
        def register(connection: sa.Connection) -> None:
            known = runners.instance(connection, self._id)
            if known and known["runner"] != self._runner:
                raise Refusal("forbidden", "that instance is another runner's")
            runners.ensure(connection, self._runner)
            runners.set_environment(connection, self._runner, registration.environment.model_dump())
            runners.add_instance(connection, self._id, self._runner, registration.slots)

        await self._database.write(register)
        self._bus.publish(RUNNER_CHANGES, None)

    async def leave(self) -> None:
        await self._database.read(self._row)
        await drop_instances(self._database, self._bus, [self._id])
        self._bus.publish(RUNNER_CHANGES, None)

    async def work(self, known_tag: str) -> Work:
        """Waits a little, if the instance already knows all of it."""
        silent = datetime.now(UTC) - (await self._database.read(self._row))["seen_at"]
        if silent.total_seconds() > HEARTBEAT_INTERVAL_S / 4:
            await self._database.write(runners.mark_seen, self._id)
        changed = asyncio.Event()

        def wake(_: object) -> None:
            changed.set()

        self._bus.subscribe(instance_address(self._id), wake)
        try:
            if (work := await self._database.read(self._work)).tag != known_tag:
                return work
            with suppress(TimeoutError):
                await asyncio.wait_for(changed.wait(), HEARTBEAT_INTERVAL_S)
            return await self._database.read(self._work)
        finally:
            self._bus.unsubscribe(instance_address(self._id), wake)

    async def caller(self, given: GivenSeat) -> Caller:
        seat = await self._database.read(self._seat, given.match, given.seat)
        return Caller(seat["bot"], via_runner=True, given=given)

    async def file(self, given: GivenSeat) -> AsyncIterator[bytes]:
        seat = await self._database.read(self._seat, *given)
        return files.contents(self._database, seat["hash"])

    async def report_verdict(self, given: GivenSeat, report: SeatVerdict) -> None:
        seat = await self._database.read(self._seat, *given)
        await self._database.write(seats.set_verdict, seat["number"], report.verdict, report.detail)

    async def report_log(self, given: GivenSeat, name: LogName, output: bytes) -> None:
        seat = await self._database.read(self._seat, *given)
        if len(output) > _MAX_LOG_BYTES:
            raise Refusal("bad_request", f"a log may be {_MAX_LOG_BYTES} bytes")
        compressed = await asyncio.to_thread(zlib.compress, output)
        if name == "match":
            await self._database.write(seats.save_log, seat, compressed)
        elif seat["purpose"] == "check":
            submission = seat["bot"], seat["submission"]
            await self._database.write(submissions.amend, *submission, build_log=compressed)

    async def abort(self, match_id: str) -> None:
        """The message can be lost, so a runner repeats this until the match is over."""
        await self._database.read(self._seat, match_id)
        request = Request(Fail(match=match_id), Caller(), reply_to="")
        self._bus.publish(match_address(match_id), request)

    async def release(self, match_id: str) -> None:
        def release(connection: sa.Connection) -> None:
            if self._seat(connection, match_id)["status"] == "live":
                raise Refusal("conflict", "the match is still live")
            assignments.release(connection, match_id)

        await self._database.write(release)
        self._bus.publish(RUNNER_CHANGES, None)

    def _row(self, connection: sa.Connection) -> sa.RowMapping:
        row = runners.instance(connection, self._id)
        if row is None or row["runner"] != self._runner:
            raise Refusal("not_found", "this instance is not registered, or was given up for lost")
        return row

    def _seat(
        self, connection: sa.Connection, match_id: str, number: int | None = None
    ) -> sa.RowMapping:
        """Without a number, any of the match's seats that were given."""
        row = runners.instance(connection, self._id)
        own = [self._id] if row and row["runner"] == self._runner else []
        for seat in assignments.seats_of(connection, own, match_id):
            if number in (None, seat["seat"]):
                return seat
        raise Refusal("unauthorized", "this runner was not given that seat")

    def _work(self, connection: sa.Connection) -> Work:
        held = []
        given = assignments.seats_of(connection, [self._id])
        for match_id, group in groupby(given, lambda seat: seat["match_id"]):
            rows = list(group)
            purpose, live = rows[0]["purpose"], rows[0]["status"] == "live"
            to_play = [SeatWork.model_validate(dict(row)) for row in rows]
            held.append(MatchWork(match=match_id, purpose=purpose, live=live, seats=to_play))
        tag = hashlib.sha256(repr([(each.match, each.live) for each in held]).encode())
        return Work(tag=tag.hexdigest()[:16], matches=held)
