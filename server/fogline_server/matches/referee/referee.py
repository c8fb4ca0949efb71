"""The referee of one match: requests and the time go in, records and messages come out.

It does no I/O and reads no clock, so races, time-outs and restarts are tested without waiting.
"""

import logging
import math
from collections.abc import Container, Iterable
from dataclasses import dataclass, field

from fogline_client.wire import Message
from fogline_engines import Action, IllegalAction, State, Viewer
from fogline_engines.core.interfaces import Lockstep
from fogline_server.errors import Refusal
from fogline_server.matches.bus import REFUSED_ACTIONS
from fogline_server.matches.commands import (
    Act,
    Fail,
    Malformed,
    Request,
    Resign,
    Sync,
    TimedAct,
    Watch,
)
from fogline_server.matches.model import Match, Result, house_bot_name
from fogline_server.matches.referee.audience import Audience, Delivery
from fogline_server.matches.referee.clocks import RunnerClock, SeatClock
from fogline_server.matches.referee.policy import RefereePolicy
from fogline_server.matches.referee.progress import MatchProgress
from fogline_server.matches.referee.records import Abort, Forfeit, Move, Record, StoredLog

log = logging.getLogger("fogline")

TIMEOUTS_TO_FORFEIT = 3
#: How long a recovered match's clocks wait for each player.
RECONNECT_GRACE_MS = 30_000


@dataclass(slots=True)
class Outcome:
    """What the referee wants done. No message may be sent before the records are stored."""

    records: list[Record] = field(default_factory=list)
    messages: list[Delivery] = field(default_factory=list)
    #: The step whose clocks start when the messages go out.
    starts_clocks: int | None = None
    #: Set in the one outcome that ends the match.
    result: Result | None = None


@dataclass(slots=True)
class _Seat:
    clock: SeatClock
    #: For each turn so far, the checksum of what the player sent, if anything.
    answers: list[int | None] = field(default_factory=list)
    timeouts_in_a_row: int = 0
    refusal_reported: bool = False


class Referee:
    def __init__(
        self, match: Match, policy: RefereePolicy, state: State, records: Iterable[Record] = ()
    ) -> None:
        self.match, self._policy = match, policy
        self.progress = MatchProgress(state, len(match.players))
        #: When `expire` next has something to do.
        self.deadline = math.inf
        self._runner_clocks = {
            seat: RunnerClock(clock)
            for seat, clock in enumerate(match.clocks)
            if clock.measure or house_bot_name(match.players[seat])
        }
        self._seats = [
            _Seat(self._runner_clocks.get(seat) or SeatClock(clock))
            for seat, clock in enumerate(match.clocks)
        ]
        self._outcome = Outcome()
        if isinstance(state, Lockstep) and isinstance(records, StoredLog):
            for move in (skipped := self.progress.fast_forward(records.leading_moves())):
                self._charge_move(move)
            records = records.after_moves(len(skipped))
        self.audience = Audience(match, policy, self.progress)
        for record in self.progress.replay(records):
            if record is None:
                self.audience.refresh()
            elif isinstance(record, Move):
                self._charge_move(record)
        self._steps_shown = self.progress.steps

    def take_outcome(self) -> Outcome:
        """Everything decided since this was last called."""
        outcome, self._outcome = self._outcome, Outcome()
        return outcome

    def begin(self, now: float, *, recovered: bool = False) -> None:
        for seat, address in enumerate(self.audience.seats):
            self._send(address, self.audience.start(seat))
            if recovered:
                self._seats[seat].clock.hold(now + RECONNECT_GRACE_MS)
        self._show(range(len(self._seats)), now)

    def start_clocks(self, step: int, now: float) -> None:
        """The turns of `step` have just been queued for their players."""
        if step == self.progress.steps:
            for seat in self.progress.waiting:
                self._seats[seat].clock.start(now)
            self._update_deadline()

    def stepped(self, now: float) -> None:
        """Every move was in, and the actions have been applied to the state."""
        self.progress.stepped()
        changed = self.audience.refresh()
        self._steps_shown = self.progress.steps
        self._show(changed, now)

    def late(self, now: float) -> list[int]:
        return sorted(s for s in self.progress.waiting if self._seats[s].clock.deadline <= now)

    def slow_players(self, now: float, for_ms: int) -> list[str]:
        """The addresses of the seats whose clocks have run for `for_ms` on this turn."""
        slow = (
            seat for seat in self.progress.waiting if self._seats[seat].clock.waited(now) >= for_ms
        )
        return [self.audience.seats[seat] for seat in slow]

    def expire(self, now: float) -> None:
        """Play for the seats that are out of time."""
        late = self.late(now)
        if any(s in late and not clock.has_run_out for s, clock in self._runner_clocks.items()):
            self.abort()  # its runner is gone, which is no fault of the bot's
            return
        out = [s for s in late if self._seats[s].timeouts_in_a_row + 1 >= TIMEOUTS_TO_FORFEIT]
        if out:
            self._record(Forfeit(out, "timeout"))
        for seat in late if self.progress.result is None else ():
            default = self.progress.state.default_action(seat)
            self._record(Move(seat, default, self._seats[seat].clock.used(now), by="timeout"))

    def abort(self) -> None:
        """End the match after a fault, without asking anything more of its engine."""
        self._record(Abort(self._steps_shown))

    def handle(self, request: Request, now: float) -> None:
        """Answer a request. No step may be pending, and `deadline` must not have passed."""
        command = request.command
        seat = request.house_seat
        if seat is None:
            seat = self.match.seat_of(request.caller)
        try:
            if isinstance(command, Act):
                self._act(self._seated(seat), command, now)
            elif isinstance(command, Resign):
                self._resign(self._seated(seat))
            elif isinstance(command, Sync):
                self._sync(request, seat, command, now)
            elif isinstance(command, Watch):
                self._watch(request, seat, command.viewer, now)
            elif isinstance(command, Malformed):
                self._report_refusal(seat, command.turn, command.reason)
            elif isinstance(command, Fail):
                if self.progress.result is None:
                    self.abort()
            else:
                self.audience.watchers.pop(request.reply_to, None)
        except Refusal as refusal:
            answer = request.answer(refusal)
            if isinstance(command, Act) and refusal.code == "illegal_action":
                self._report_refusal(seat, command.turn, str(refusal))
        else:
            answer = request.answer()
        if answer:
            self._send(request.reply_to, answer)

    def _report_refusal(self, seat: int | None, turn: int | str | None, reason: str) -> None:
        if seat is None or self.progress.result or self._seats[seat].refusal_reported:
            return
        self._seats[seat].refusal_reported = True
        who = {"match": self.match.id, "seat": seat, "player": self.match.players[seat]}
        self._send(REFUSED_ACTIONS, {"type": "refused", **who, "turn": turn, "reason": reason})

    def _seated(self, seat: int | None) -> int:
        if seat is None:
            raise Refusal("not_your_turn", "you have no seat in this match")
        return seat

    def _act(self, seat: int, act: Act, now: float) -> None:
        answers, sent = self._seats[seat].answers, self._policy.checksum(act.action)
        if act.turn < len(answers):
            if answers[act.turn] == sent:
                return
            how = "without you" if answers[act.turn] is None else "with another action"
            raise Refusal("stale_turn", f"turn {act.turn} has already been played {how}")
        if self.progress.result:
            raise Refusal("stale_turn", "the match is over")
        if seat not in self.progress.waiting:
            raise Refusal("not_your_turn", "you are not to act now")
        if act.turn != len(answers):
            raise Refusal("stale_turn", f"this is your turn {len(answers)}, not {act.turn}")
        ms = self._seats[seat].clock.used(now)
        if (clock := self._runner_clocks.get(seat)) and isinstance(act, TimedAct):
            ms = ms if act.ms is None else act.ms
            if clock.has_run_out or ms > clock.allowed_ms:
                clock.has_run_out = True
                self._update_deadline()
                return
        self._record(Move(seat, self._checked(seat, act.action), ms, sent=sent))

    def _checked(self, seat: int, action: object) -> Action:
        state = self.progress.state
        if action is None:
            return state.default_action(seat)
        try:
            return state.check(seat, action)
        except IllegalAction as refusal:
            raise Refusal("illegal_action", str(refusal)) from None
        except Exception:
            # Checking changes nothing, and aborting would let a loser void the match with junk.
            log.exception("match %s: the engine failed to check an action", self.match.id)
            raise Refusal("illegal_action", "the game could not read that action") from None

    def _resign(self, seat: int) -> None:
        if self.progress.forfeits[seat]:
            return
        if self.progress.result:
            raise Refusal("stale_turn", "the match is over")
        self._record(Forfeit([seat], "resigned"))
        self._stand_in()

    def _watch(self, request: Request, seat: int | None, viewer: Viewer | None, now: float) -> None:
        if viewer is None:
            viewer = "public" if seat is None else seat
        self._policy.check_viewer(self.match, request.caller, viewer)
        address = request.reply_to
        if self.progress.result:
            self._send(address, self.audience.end(viewer))
            return
        self._send(address, self.audience.start(seat))
        if seat is not None and viewer == seat:  # a player is sent its own views without asking
            self.audience.watchers.pop(address, None)
            self._seats[seat].clock.player_returned(now)
            self._update_deadline()
            self._send(address, self._current(seat, now))
        else:
            self.audience.watchers[address] = viewer
            self._send(address, self.audience.view(viewer))

    def _sync(self, request: Request, seat: int | None, sync: Sync, now: float) -> None:
        """Watch again, as each viewer whose latest frame the socket lacks."""
        seen = dict(sync.seen)
        default: Viewer = "public" if seat is None else seat
        watched = default if sync.viewer is None else sync.viewer
        for viewer in dict.fromkeys([watched] if seat is None else [seat, watched]):
            self._policy.check_viewer(self.match, request.caller, viewer)
            if self.progress.result or seen.get(viewer, -1) < self.audience.view(viewer)["frame"]:
                if seat is not None and viewer == seat:
                    self._seats[seat].clock.restart(now)
                self._watch(request, seat, viewer, now)
            elif seat is not None and viewer == seat:
                self._seats[seat].clock.player_returned(now)
                self._update_deadline()
            else:
                self.audience.watchers[request.reply_to] = viewer

    def _show(self, viewers: Container[Viewer], now: float) -> None:
        if self.progress.result:
            self._announce_end()
            return
        self._stand_in()
        for seat, address in enumerate(self.audience.seats):
            if seat in viewers:
                self._send(address, self._current(seat, now))
        for address, viewer in self.audience.watchers.items():
            if viewer in viewers:
                self._send(address, self.audience.view(viewer))
        self._outcome.starts_clocks = self.progress.steps

    def _current(self, seat: int, now: float) -> Message:
        own = self._seats[seat]
        if seat in self.progress.waiting:
            message = self.audience.turn(seat, len(own.answers), own.clock.left(now))
        else:
            message = self.audience.view(seat)
        if forfeit := self.progress.forfeits[seat]:
            message["forfeit"] = forfeit
        elif own.timeouts_in_a_row:
            message["timeouts"] = own.timeouts_in_a_row
        return message

    def _stand_in(self) -> None:
        if not any(self.progress.forfeits):
            return
        for seat in sorted(s for s in self.progress.waiting if self.progress.forfeits[s]):
            self._record(Move(seat, self.progress.state.default_action(seat), 0, by="stand_in"))

    def _record(self, record: Record) -> None:
        self.progress.take(record)
        self._outcome.records.append(record)
        if isinstance(record, Move):
            self._charge_move(record)
        self._update_deadline()
        if self.progress.result:
            self._announce_end()

    def _charge_move(self, move: Move) -> None:
        seat = self._seats[move.seat]
        seat.clock.charge(move.ms)
        seat.answers.append(move.sent)
        seat.timeouts_in_a_row = seat.timeouts_in_a_row + 1 if move.by == "timeout" else 0

    def _update_deadline(self) -> None:
        if self._runner_clocks:
            # Seats that run out in one step do so together, whichever is reported first.
            asked = [c for seat, c in self._runner_clocks.items() if seat in self.progress.waiting]
            all_out = all(clock.has_run_out for clock in asked)
            for clock in asked:
                clock.is_due = all_out
        self.deadline = math.inf
        for seat in self.progress.waiting:
            self.deadline = min(self.deadline, self._seats[seat].clock.deadline)

    def _announce_end(self) -> None:
        self._outcome.result = self.match.result = self.progress.result
        for address, viewer in self.audience.everyone():
            self._send(address, self.audience.end(viewer))

    def _send(self, address: str, message: Message) -> None:
        self._outcome.messages.append((address, message))
