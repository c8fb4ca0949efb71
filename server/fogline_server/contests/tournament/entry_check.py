"""The entry check: a bot's trial match against house bots, and the verdict on it."""

import asyncio
import logging
import zlib
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

import sqlalchemy as sa

from fogline_client.wire import Message
from fogline_server.contests.tournament.model import ACTIVE, EntryCheck
from fogline_server.matches.bus import REFUSED_ACTIONS, Bus
from fogline_server.matches.model import Match
from fogline_server.matches.referee.records import Move, unpack
from fogline_server.store import matches
from fogline_server.store.contests import tournaments
from fogline_server.store.database import Database

log = logging.getLogger("fogline")

#: The seat of the bot that is checked.
SEAT = 0
_MAX_REFUSAL_CHARS = 300
_NULL_ACTION = zlib.crc32(b"null")


@asynccontextmanager
async def recording_refusals(database: Database, bus: Bus) -> AsyncIterator[None]:
    """Store the first refused action of each check that this server hosts, for the verdict."""
    writes: set[asyncio.Task[None]] = set()

    async def write(refused: Message) -> None:
        try:
            await database.write(_store_if_in_check, refused)
        except Exception as error:
            log.warning("could not store a refused action: %s", error)

    def on_refused(refused: Message) -> None:
        if refused["seat"] == SEAT:
            writes.add(task := asyncio.create_task(write(refused)))
            task.add_done_callback(writes.discard)

    bus.subscribe(REFUSED_ACTIONS, on_refused)
    try:
        yield
    finally:
        bus.unsubscribe(REFUSED_ACTIONS, on_refused)
        await asyncio.gather(*writes)


def _store_if_in_check(connection: sa.Connection, refused: Message) -> None:
    """One transaction, so that it is stored before the end of the match, which queues behind it."""
    if refused["match"] in tournaments.check_matches(connection, refused["player"], ACTIVE):
        when = "message" if refused["turn"] is None else f"on turn {refused['turn']}"
        text = f"{when}: {refused['reason']}".replace("\x00", "")[:_MAX_REFUSAL_CHARS]
        tournaments.add_refusal(connection, refused["match"], text)


def verdict(connection: sa.Connection, match_id: str) -> EntryCheck:
    """On a check whose match is over."""
    match = Match.model_validate(matches.get(connection, match_id))
    records = unpack(matches.log(connection, match_id))
    refusal = tournaments.refusal(connection, match_id)
    assert match.result is not None
    moves = [record for record in records if isinstance(record, Move) and record.seat == SEAT]
    late = [turn for turn, move in enumerate(moves) if move.by == "timeout"]
    nulls = [turn for turn, move in enumerate(moves) if move.sent == _NULL_ACTION]
    clock, faults = match.clocks[SEAT], []
    if match.result.forfeits is None:
        return EntryCheck(
            match.id, "failed", "The match was aborted, through no fault of the bot's."
        )
    if refusal:
        faults.append(f"The server refused its action {refusal}.")
    if late:
        faults.append(
            f"It ran out of time on {_turns(late)}. A move has {clock.move_ms} ms (the first "
            f"{clock.first_move_ms}), and then draws on a bank of {clock.bank_ms} ms."
        )
    if nulls and not refusal:
        faults.append(
            f"It sent no action on {_turns(nulls)}. The SDK does that when `act` raises an "
            "exception, and prints the traceback where the bot runs."
        )
    if match.result.forfeits[SEAT] == "resigned":
        answered = sum(move.by == "player" for move in moves)
        hint = "" if faults else " If it crashed, its own output says why."
        faults.append(f"It resigned on turn {answered + len(late)}.{hint}")
    if refusal or late or match.result.forfeits[SEAT]:
        return EntryCheck(match.id, "failed", " ".join(faults))
    slowest = max((move.ms for move in moves), default=0)
    summary = f"It played {len(moves)} turns, the slowest in {slowest} ms."
    return EntryCheck(match.id, "passed", " ".join([summary, *faults]))


def _turns(numbers: Sequence[int]) -> str:
    return f"turn {numbers[0]}" + (f" and {len(numbers) - 1} more" if len(numbers) > 1 else "")
