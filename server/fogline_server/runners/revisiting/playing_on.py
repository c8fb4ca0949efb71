"""A new match that begins as a recorded one did, with bots that have been through its turns."""

from contextlib import AsyncExitStack
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from fogline_client import Resign
from fogline_client.driver import BotFactory, Driver, Program, unpacker_for
from fogline_client.notes.collector import Noted
from fogline_client.wire import Message
from fogline_engines import Clock, Seed
from fogline_server.errors import BadInput
from fogline_server.matches.model import Match, house_bot_name, new_id
from fogline_server.matches.referee.records import Move, Transcript
from fogline_server.matches.replays.frames import at_start
from fogline_server.matches.replays.history import seat_history
from fogline_server.runners.revisiting.feeding import Feeder


def position(
    recorded: Transcript, step: int, players: list[str], clock: Clock | None
) -> Transcript:
    """The first `step` steps, as an unrated match that is still live.

    Nobody has forfeited in it, and its moves have taken no time, so each bank is whole.
    """
    old = recorded.match
    if len(players) != len(old.players):
        seats = len(old.players)
        raise BadInput(f"that match has {seats} seats, so name {seats} bots, not {len(players)}")
    for name in filter(None, map(house_bot_name, players)):
        old.engine.house_bot(name)
    progress, moves = at_start(old), []
    for record in progress.replay(recorded.records):
        if isinstance(record, Move) and progress.steps < step:
            is_own = record.by == "player"  # a stand-in needs a forfeit, and plays as a clock does
            moves.append(replace(record, ms=0, by="player" if is_own else "timeout", sent=None))
    # A match that was forfeited or aborted can go on from its last step too.
    last = progress.steps - (not progress.state.to_act)
    if step > last:
        raise BadInput(f"that match can be played on from steps 0 to {last}, not {step}")
    match = Match(
        id=new_id(),
        game=old.game,
        rules_version=old.rules_version,
        players=players,
        seed=old.seed,
        seed_chosen=True,
        clocks=[clock or old.engine.clock] * len(players),
        config=old.config,
        public_config=old.engine.public_config(old.game_config, Seed.of(old.seed)),
        setups=old.setups,
        created_at=datetime.now(UTC),
    )
    return Transcript(match, moves)


async def caught_up(
    factory: BotFactory, so_far: Transcript, seat: int, cleanup: AsyncExitStack
) -> Program:
    """The bot, once it has been asked each earlier turn. Its answers to those are dropped.

    Showing it the views would not do, since many bots build their memory in `act`.
    """
    history = seat_history(so_far, seat)
    feeder = Feeder(next(history).message, factory)
    cleanup.callback(feeder.driver.close)
    first_frame = 0
    try:
        await feeder.start()
        for message, _, move in history:
            if message["type"] == "view" or move:
                await feeder.show(message, move, ask=False)
                first_frame = message["frame"] + 1
    except Resign as cause:
        name = so_far.match.players[seat]
        raise BadInput(f"{name} gave up before it reached that step: {cause}") from None
    return _Started(factory, _StartedDriver(feeder.driver, first_frame))


class _Started(Program):
    def __init__(self, factory: BotFactory, driver: Driver) -> None:
        self._unpack, self._driver = unpacker_for(factory), driver

    def driver(self, start: Message) -> Driver:
        return self._driver

    def unpack(self, packed: bytes) -> Message:
        return self._unpack(packed)


class _StartedDriver(Driver):
    def __init__(self, inner: Driver, first_frame: int) -> None:
        self._inner, self.first_frame, self.observes = inner, first_frame, inner.observes
        inner.take_notes(last=True)  # they explain moves that were not played

    async def start(self) -> None:
        pass

    async def observe(self, message: Message) -> None:
        await self._inner.observe(message)

    async def act(self, turn: Message) -> Any:
        return await self._inner.act(turn)

    async def end(self, message: Message) -> None:
        await self._inner.end(message)

    def close(self) -> None:
        self._inner.close()

    def interrupt(self) -> None:
        self._inner.interrupt()

    async def refused(self, error: Message) -> None:
        await self._inner.refused(error)

    def charge(self) -> Message:
        return self._inner.charge()

    def take_notes(self, *, last: bool = False) -> list[Noted]:
        return list(self._inner.take_notes(last=last))
