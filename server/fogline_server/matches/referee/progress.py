"""How records advance a match. Live play, recovery and replays all use this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields
from itertools import chain, pairwise
from typing import Any

from fogline_engines import Action, IllegalAction, Standing, State, View, Viewer
from fogline_engines.core.interfaces import Lockstep
from fogline_engines.core.views import same
from fogline_server.matches.model import ForfeitCause, Result
from fogline_server.matches.referee.records import Abort, Claim, Forfeit, Move, Record


class BrokenLog(ValueError):
    """A record that could not have happened at its place in the match."""


class MatchProgress:
    def __init__(self, state: State, seats: int) -> None:
        self.state = state
        self.steps = 0
        #: The moves made so far in the step that is under way.
        self.actions: dict[int, Action] = {}
        #: The seats that have yet to move in it.
        self.waiting = set(state.to_act)
        self.forfeits: list[ForfeitCause | None] = [None] * seats
        #: A step, and the views and legal moves that were taken ahead of time for it.
        self._looked: tuple[int, dict[Viewer, View], dict[int, Any]] = (-1, {}, {})
        self.result = None if self.waiting else self._result("played_out")

    @property
    def ready(self) -> bool:
        """Whether every move is in, so that `actions` must be applied before anything else."""
        return not self.waiting and self.result is None

    def take(self, record: Record) -> None:
        if isinstance(record, Move):
            self.waiting.remove(record.seat)
            self.actions[record.seat] = record.action
        elif isinstance(record, Forfeit):
            for seat in record.seats:
                self.forfeits[seat] = record.cause
            self._end_if_unopposed()
        elif isinstance(record, Abort):
            self._end(Result(reason="aborted"))

    def stepped(self) -> None:
        """Go on from the state to which `actions` were just applied."""
        self.steps += 1
        self.actions = {}
        self.waiting = set(self.state.to_act)
        if not self.waiting:
            self._end(self._result("played_out"))
        elif any(self.forfeits):
            self._end_if_unopposed()  # sides can change, as when a role is won by bidding

    def apply_and_look(self, viewers: Iterable[Viewer]) -> None:
        """All that the engine does in a step. It touches nothing else, so a thread may do it."""
        state = self.state
        state.apply(self.actions)
        views = {viewer: state.view(viewer) for viewer in viewers}
        self._looked = self.steps + 1, views, {seat: state.legal(seat) for seat in state.to_act}

    def view(self, viewer: Viewer) -> View:
        step, views, _ = self._looked
        return views[viewer] if step == self.steps and viewer in views else self.state.view(viewer)

    def legal(self, seat: int) -> Sequence[int] | None:
        step, _, legal = self._looked
        return legal[seat] if step == self.steps else self.state.legal(seat)

    def fast_forward(self, moves: Sequence[Move]) -> Sequence[Move]:
        """Take a `Lockstep` state's first steps at once. Gives their moves.

        `moves` are its first ones, with their actions as JSON text.
        """
        assert isinstance(self.state, Lockstep)
        seats = len(self.forfeits)
        # The last whole step is taken in the usual way, since it may have ended the match.
        moves = moves[: max(len(moves) // seats - 1, 0) * seats]
        actions = [b""] * len(moves)
        for number, move in enumerate(moves):
            actions[number - number % seats + move.seat] = move.action
        self.state.fast_forward(b"[%b]" % b",".join(actions))
        self.steps = len(moves) // seats
        return moves

    def replay(self, records: Iterable[Record]) -> Iterator[Record | None]:
        """Follow stored records, checking each. Yields every record, and None after every step."""
        played = chain(without_claims(records), [None])
        for number, (record, following) in enumerate(pairwise(played)):
            assert record is not None
            try:
                self.take_checked(record)
            except BrokenLog as fault:
                raise BrokenLog(f"record {number}: {fault}") from None
            yield record
            if self.step_if_ready(following):
                yield None

    def take_checked(self, record: Record) -> None:
        try:
            self.take(self._checked(record))
        except IllegalAction as fault:
            raise BrokenLog(str(fault)) from None

    def step_if_ready(self, following: Record | None) -> bool:
        """The record that follows in the log may say that this is the step that failed."""
        if not self.ready or (type(following) is Abort and following.steps == self.steps):
            return False
        self.state.apply(self.actions)
        self.stepped()
        return True

    def _checked(self, record: Record) -> Record:
        if isinstance(record, Abort | Claim):
            return record
        if self.result:
            raise BrokenLog("the match was already over")
        if isinstance(record, Forfeit):
            if not record.seats or not set(record.seats) <= set(range(len(self.forfeits))):
                raise BrokenLog(f"there are no seats {record.seats}")
            return record
        if record.seat not in self.waiting:
            raise BrokenLog(f"seat {record.seat} was not to act")
        return Move(record.seat, self.state.check(record.seat, record.action), record.ms)

    def _end_if_unopposed(self) -> None:
        sides = zip(self.state.standing().sides, self.forfeits, strict=True)
        if len({side for side, forfeit in sides if not forfeit}) < 2:
            self._end(self._result("resigned" if "resigned" in self.forfeits else "timeout"))

    def _end(self, result: Result) -> None:
        self.result = result
        self.waiting = set()

    def _result(self, reason: str) -> Result:
        return result_of(self.state.standing(), self.forfeits, reason)


def without_claims(records: Iterable[Record]) -> Iterator[Record]:
    return (record for record in records if type(record) is not Claim)


def result_of(standing: Standing, forfeits: Sequence[ForfeitCause | None], reason: str) -> Result:
    seats = list(zip(standing.ranks, forfeits, strict=True))
    stayed = [rank for rank, forfeit in seats if not forfeit]
    last = max(2, len(stayed) + 1)
    ranks = [last if gone else 1 + sum(other < rank for other in stayed) for rank, gone in seats]
    # A series' standing has a further field, `games`, which its result has too.
    facts = {field.name: getattr(standing, field.name) for field in fields(standing)}
    return Result.model_validate(facts | {"ranks": ranks, "forfeits": forfeits, "reason": reason})


class Viewpoint:
    """One viewer's latest view, and its number among that viewer's own."""

    def __init__(self, progress: MatchProgress, viewer: Viewer) -> None:
        """In mid-match, only for a viewer that has had a frame for every step, as `full` has."""
        self.viewer = viewer
        self.frame = progress.steps
        self.view = progress.state.view(viewer)

    def refresh(self, progress: MatchProgress) -> bool:
        """Take the view after a step. Returns whether that makes a new frame."""
        view = progress.view(self.viewer)
        if self.viewer != "full" and self.viewer not in progress.waiting and same(view, self.view):
            return False
        self.frame += 1
        self.view = view
        return True
