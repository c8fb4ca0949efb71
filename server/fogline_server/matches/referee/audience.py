"""Who is shown which view of a match, and the messages that show it."""

from collections.abc import Iterator
from typing import TypeAlias

from fogline_client.wire import Message
from fogline_engines import Seed, Viewer
from fogline_server.matches.bus import seat_address
from fogline_server.matches.model import Match, Result
from fogline_server.matches.referee.policy import RefereePolicy
from fogline_server.matches.referee.progress import MatchProgress, Viewpoint

#: An address, and a message for it.
Delivery: TypeAlias = tuple[str, Message]


class Audience:
    def __init__(self, match: Match, policy: RefereePolicy, progress: MatchProgress) -> None:
        self._match, self._policy, self._progress = match, policy, progress
        self.seats = [seat_address(match, seat) for seat in range(len(match.players))]
        #: Spectators' addresses, and the viewer that each asked for.
        self.watchers: dict[str, Viewer] = {}
        # These are followed even if nobody watches, since their frames must be counted.
        viewers: list[Viewer] = [*range(len(match.players)), "public"]
        self._viewpoints = {viewer: Viewpoint(progress, viewer) for viewer in viewers}

    @property
    def viewers(self) -> list[Viewer]:
        return list(self._viewpoints)

    def refresh(self) -> set[Viewer]:
        """After a step: the viewers who have a new frame."""
        return {
            viewer for viewer, point in self._viewpoints.items() if point.refresh(self._progress)
        }

    def everyone(self) -> Iterator[tuple[str, Viewer]]:
        yield from ((address, seat) for seat, address in enumerate(self.seats))
        yield from self.watchers.items()

    def start(self, seat: int | None) -> Message:
        match = self._match
        return {
            "type": "start",
            "match": match.id,
            "game": match.game,
            "rules_version": match.rules_version,
            "seat": seat,
            "players": match.players,
            "config": match.public_config,
            "clock": None if seat is None else match.clocks[seat].model_dump(),
            "seed_hash": Seed.of(match.seed).sha256,
            "seed_chosen": match.seed_chosen,
            **self._policy.start_fields(self._progress.state, seat),
        }

    def turn(self, seat: int, turn: int, time_left: tuple[int, int]) -> Message:
        message = self._frame("turn", seat)
        message["turn"] = turn
        message["move_ms"], message["bank_ms"] = time_left
        if (legal := self._progress.legal(seat)) is not None:
            message["legal"] = list(map(int, legal))
        return message

    def view(self, viewer: Viewer) -> Message:
        return self._frame("view", viewer)

    def end(self, viewer: Viewer) -> Message:
        assert self._progress.result is not None
        ending = {"result": self._progress.result.model_dump(), "seed": self._match.revealed_seed}
        return self._frame("end", viewer) | ending

    def _frame(self, kind: str, viewer: Viewer) -> Message:
        if viewer not in self._viewpoints:
            self._viewpoints[viewer] = Viewpoint(self._progress, viewer)
        point = self._viewpoints[viewer]
        return {
            "type": kind,
            "match": self._match.id,
            "viewer": viewer,
            "frame": point.frame,
            "view": point.view,
        }


def viewless_end(match: Match, result: Result) -> Message:
    """The `end` of a match whose engine cannot be run, or that is too long to play again for it."""
    seed = match.model_copy(update={"result": result}).revealed_seed
    ending = {"frame": 0, "view": {}, "result": result.model_dump(), "seed": seed}
    return {"type": "end", "match": match.id, **ending}
