"""How records advance a match. Live play, recovery and replays all use this."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain, pairwise

from fogline_engines import Action, IllegalAction, Standing, State, Viewer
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

    def replay(self, records: Iterable[Record]) -> Iterator[Record | None]:
        """Follow stored records, checking each. Yields every record, and None after every step."""
        played = chain((record for record in records if not isinstance(record, Claim)), [None])
        for number, (record, following) in enumerate(pairwise(played)):
            assert record is not None
            try:
                self.take(self._checked(record))
            except (BrokenLog, IllegalAction) as fault:
                raise BrokenLog(f"record {number}: {fault}") from None
            yield record
            if self.ready and following != Abort(self.steps):
                self.state.apply(self.actions)
                self.stepped()
                yield None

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
        return replace(record, action=self.state.check(record.seat, record.action))

    def _end_if_unopposed(self) -> None:
        sides = zip(self.state.standing().sides, self.forfeits, strict=True)
        if len({side for side, forfeit in sides if not forfeit}) < 2:
            self._end(self._result("resigned" if "resigned" in self.forfeits else "timeout"))

    def _end(self, result: Result) -> None:
        self.result = result
        self.waiting = set()

    def _result(self, reason: str) -> Result:
        return result_of(self.state.standing(), self.forfeits, reason)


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
        """Only `full`, which has a frame for every step, can be created in mid-match."""
        self.viewer = viewer
        self.frame = progress.steps
        self.view = progress.state.view(viewer)

    def refresh(self, progress: MatchProgress) -> bool:
        """Take the view after a step. Returns whether that makes a new frame."""
        view = progress.state.view(self.viewer)
        if self.viewer != "full" and self.viewer not in progress.waiting and same(view, self.view):
            return False
        self.frame += 1
        self.view = view
        return True
