"""Hands a bot one seat's recorded views again, and finds where it now acts differently."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from fogline_client import Resign
from fogline_client.driver import DEBUGGER_QUIT, BotFactory, Driver
from fogline_client.hooks import match_of
from fogline_client.seat import KeepNotes
from fogline_engines import IllegalAction
from fogline_engines.core.views import plain
from fogline_server.errors import Refusal
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.replays.history import Sent, seat_history
from fogline_server.matches.replays.text import MatchText
from fogline_server.runners.revisiting.feeding import Answer, Feeder

#: Stands where an action would, for a seat that gave the match up.
RESIGNS = "resigns"


@dataclass(frozen=True)
class Difference:
    turn: int
    step: int
    #: Each is an action in the game's stored form, or `RESIGNS`.
    was: Any
    now: Any
    #: Why `now` is the default action, or why it resigns.
    cause: str | None = None
    #: The two in the game's words, if it has text.
    was_label: str | None = None
    now_label: str | None = None


@dataclass
class Rerun:
    transcript: Transcript
    seat: int
    factory: BotFactory
    keep_notes: KeepNotes | None = None
    #: Before this turn, `on_break` is awaited and the bot is told to stop in its debugger.
    break_at: int | None = None
    on_break: Callable[[Driver], Awaitable[None]] | None = None

    compared: int = 0
    differences: list[Difference] = field(default_factory=list)
    #: The turns that the clock played in the recording, so that there is nothing to compare.
    timed_out: list[int] = field(default_factory=list)
    #: By turn, why the bot failed where it had also played the default action, or resigned.
    failed_alike: dict[int, str] = field(default_factory=dict)
    #: The turn at which the debugger was quit.
    quit_at: int | None = None

    #: Why the bot gave up, once it has. That shows at its next turn.
    _resignation: str | None = None

    async def run(self) -> None:
        history = seat_history(self.transcript, self.seat)
        start = next(history).message
        feeder, match = Feeder(start, self.factory), match_of(start)

        def keep_notes(*, last: bool) -> None:
            if (notes := feeder.driver.take_notes(last=last)) and self.keep_notes:
                self.keep_notes(match, notes)

        try:
            await self._unless_resigned(feeder.start)
            for sent in history:
                if sent.message["type"] != "turn":
                    await self._unless_resigned(feeder.show, sent.message)
                elif not await self._take_turn(feeder, sent):
                    break
                keep_notes(last=False)
            keep_notes(last=True)
        finally:
            feeder.driver.close()

    async def _take_turn(self, feeder: Feeder, sent: Sent) -> bool:
        """Returns whether the seat goes on, in the recording and now."""
        turn, move = sent.message, sent.move
        if (is_break := turn["turn"] == self.break_at) and self._resignation is None:
            if self.on_break:
                await self.on_break(feeder.driver)
            turn = turn | {"break": True}
        answer = await self._unless_resigned(feeder.show, turn, move)
        if is_break and self._resignation == DEBUGGER_QUIT:
            self.quit_at = self.break_at
            return False
        now, cause = self._as_played(answer, sent) if answer else (RESIGNS, self._resignation)
        if move and move.by == "player":
            self._compare(sent, plain(move.action), now, cause)
        elif move and move.by == "timeout" and answer:
            self.timed_out.append(turn["turn"])
        elif move and move.by == "timeout":
            self._compare(sent, plain(move.action), now, cause)
        else:
            if self._had_resigned:  # as the SDK does for a bot that keeps failing
                self._compare(sent, RESIGNS, RESIGNS if cause else now, cause)
            return move is None and answer is not None
        return answer is not None

    async def _unless_resigned(self, call: Callable[..., Awaitable[Any]], *arguments: Any) -> Any:
        if self._resignation is None:
            try:
                return await call(*arguments)
            except Resign as cause:
                self._resignation = str(cause) or "it raised Resign"
        return None

    def _as_played(self, answer: Answer, sent: Sent) -> tuple[Any, str | None]:
        """What the referee would store, and why, if that is not what the bot meant."""
        state, cause = sent.progress.state, answer.failure
        if answer.action is not None:
            try:
                kind_of(self.transcript.match).checksum(answer.action)
                return plain(state.check(self.seat, answer.action)), None
            except (IllegalAction, Refusal) as refusal:
                cause = f"sent an illegal action: {refusal}"
        return plain(state.default_action(self.seat)), cause

    def _compare(self, sent: Sent, was: Any, now: Any, cause: str | None) -> None:
        self.compared += 1
        turn = sent.message["turn"]
        if was != now:
            state = sent.progress.state
            labels = [
                RESIGNS if it is RESIGNS else self._text.label(state, self.seat, it)
                for it in (was, now)
            ]
            self.differences.append(Difference(turn, sent.progress.steps, was, now, cause, *labels))
        elif cause:
            self.failed_alike[turn] = cause

    @cached_property
    def _text(self) -> MatchText:
        return MatchText(self.transcript.match)

    @property
    def _had_resigned(self) -> bool:
        result = self.transcript.match.result
        return bool(result and result.forfeits and result.forfeits[self.seat] == "resigned")


def turn_count(transcript: Transcript, seat: int) -> int:
    """How many turns a rerun of the seat has."""
    count = 0
    for sent in seat_history(transcript, seat):
        count += sent.message["type"] == "turn"
        if sent.move and sent.move.by == "stand_in":
            break
    return count
