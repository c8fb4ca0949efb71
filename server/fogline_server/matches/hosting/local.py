"""One match in this process, under the server's own referee, with no sockets or database."""

import asyncio
from collections.abc import Sequence
from contextlib import AsyncExitStack
from typing import Any, NamedTuple

from fogline_client import Match as SeatedMatch
from fogline_client.driver import BotFactory, is_model_program, unpacker_for
from fogline_client.seat import KeepNotes, Seat
from fogline_client.wire import Message, from_msgpack, to_msgpack
from fogline_engines import Clock
from fogline_engines.core.contract import MAX_CLOCK_MS
from fogline_server.matches.bus import Bus, Handler, match_address, player_address
from fogline_server.matches.commands import FROM_CLIENTS, Fail, Request, TimedAct, Watch
from fogline_server.matches.hosting.host import Host
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.lobbies.lobby import Lobby, Proposal, model_clock
from fogline_server.matches.model import Caller, Match, Result
from fogline_server.matches.referee.records import Transcript, unpack
from fogline_server.store.matches import EndRow, RecordRow
from fogline_server.workers.pools import Workers

NO_CLOCK = Clock(move_ms=MAX_CLOCK_MS, first_move_ms=MAX_CLOCK_MS)
#: A language model's time is reported, as by a runner.
_COMMANDS = FROM_CLIENTS | {"act": TimedAct}


class Participant(NamedTuple):
    name: str
    #: None for a house bot, which the host seats by its name.
    factory: BotFactory | None


async def play_locally(
    proposal: Proposal,
    participants: Sequence[Participant],
    device: str = "cpu",
    spectator: Handler | None = None,
    keep_notes: KeepNotes | None = None,
    first_member: int = 0,
) -> Transcript:
    """Play the proposed match. The participants' names must differ, except for house bots."""
    seats = [participant.name for participant in participants]
    lobby = Lobby.propose(proposal.model_copy(update={"seats": seats}), Caller(organizer=True))
    match = lobby.start_if_full()
    assert match is not None
    match.first_member = first_member
    for seat, participant in enumerate(participants):
        if is_model_program(participant.factory):
            match.clocks[seat] = model_clock(proposal.clock)
    return await play_on(Transcript(match, ()), participants, device, spectator, keep_notes)


async def play_on(
    so_far: Transcript,
    participants: Sequence[Participant],
    device: str = "cpu",
    spectator: Handler | None = None,
    keep_notes: KeepNotes | None = None,
) -> Transcript:
    """Play a match to its end. The bots must already have seen the views of its records so far.

    If a language model cannot be asked, the match is aborted, and its `abort_reason` says why.
    """
    match, earlier = so_far
    kind_of(match).warm_up(match, device)
    stored: list[bytes] = []
    ended: asyncio.Future[EndRow] = asyncio.get_running_loop().create_future()

    async def commit(rows: Sequence[RecordRow], ends: Sequence[EndRow]) -> set[str]:
        stored.extend(row.data for row in rows)
        if ends and not ended.cancelled():
            ended.set_result(ends[0])
        return set()

    bus = Bus()
    workers = Workers.on_threads()
    host = Host(bus, Log(commit), workers, device)
    async with AsyncExitStack() as cleanup:
        cleanup.enter_context(workers)
        await cleanup.enter_async_context(host.running())
        bots = await cleanup.enter_async_context(asyncio.TaskGroup())
        for name, factory in participants:
            if factory:
                # A host that is stopping still sends what it has, when no bot can start any more.
                cleanup.callback(_LocalPlayer(match, name, factory, bus, bots, keep_notes).leave)
        host.adopt(match, earlier or None)
        if spectator:
            bus.subscribe("spectator", spectator)
            watch = Request(Watch(match=match.id), Caller(), "spectator")
            bus.publish(match_address(match.id), watch)
        end = await ended
    match.result, match.ended_at = Result.model_validate(end.result), end.ended_at
    return Transcript(match, [*earlier, *unpack(stored)])


class _LocalPlayer:
    """Messages go through the wire format, so a bot meets just what it would over a socket."""

    def __init__(
        self,
        match: Match,
        name: str,
        factory: BotFactory,
        bus: Bus,
        tasks: asyncio.TaskGroup,
        keep_notes: KeepNotes | None,
    ) -> None:
        self._name, self._factory, self._bus, self._tasks = name, factory, bus, tasks
        self._match, self._keep_notes = match, keep_notes
        self._seat: Seat | None = None
        bus.subscribe(player_address(name), self._receive)

    def leave(self) -> None:
        self._bus.unsubscribe(player_address(self._name), self._receive)

    def _receive(self, original: Message) -> None:
        message = unpacker_for(self._factory)(to_msgpack(original))
        if message["type"] == "start":
            self._seat = Seat(
                message,
                self._factory,
                self._send,
                _nothing_is_missed,
                self._keep_notes,
                self._abort,
            )
            self._tasks.create_task(self._seat.play())
        elif self._seat:
            self._seat.receive(message)

    def _send(self, packed: bytes) -> None:
        message = from_msgpack(packed)
        command = _COMMANDS[message["type"]].model_validate(message)
        request = Request(command, Caller(self._name), player_address(self._name))
        self._bus.publish(match_address(command.match), request)

    async def _abort(self, match: SeatedMatch, cause: str) -> None:
        self._match.abort_reason = f"{self._name} cannot be asked: {cause}"
        request = Request(Fail(match=match.id), Caller(organizer=True), reply_to="")
        self._bus.publish(match_address(match.id), request)


async def _nothing_is_missed(match: SeatedMatch, first: int, stop: int) -> list[dict[str, Any]]:
    raise AssertionError("a local bot is sent every view")
