"""What each player saw and chose, made again from replay files."""

import os
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypeAlias

from fogline_engines import Action, EngineError, View
from fogline_server.contests.scoring import Verdict, points, verdict
from fogline_server.matches.model import Match, Result
from fogline_server.matches.referee.progress import BrokenLog
from fogline_server.matches.referee.records import Move, Transcript
from fogline_server.matches.replays.file import (
    SUFFIX,
    BadReplay,
    check_result,
    read_unplayed,
)
from fogline_server.matches.replays.frames import at_start

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class SeatResult(NamedTuple):
    """Whose decision it was, and how the match ended for that seat."""

    match: str
    game: str
    #: The public part of the game's options.
    config: dict[str, Any]
    seat: int
    player: str
    rank: int
    #: The game's own.
    score: float
    #: What it is worth in a contest: 1 for a win, 0 for a loss.
    points: float
    outcome: Literal["win", "draw", "loss"]


class Decision(NamedTuple):
    view: View
    #: None in a game without action ids.
    legal: list[int] | None
    #: In the form that the game stores.
    action: Action
    result: SeatResult


class SeatFilter(NamedTuple):
    """A seat must pass each that is not None."""

    players: Collection[str] | None = None
    outcomes: Collection[Verdict] | None = None
    seats: Collection[int] | None = None

    def choose(self, players: Sequence[str], result: Result | None) -> list[int]:
        """An aborted match has no results, and so no seats."""
        return [
            seat
            for seat, earned in enumerate(points(result) if result else ())
            if (self.players is None or players[seat] in self.players)
            and (self.outcomes is None or verdict(earned) in self.outcomes)
            and (self.seats is None or seat in self.seats)
        ]


def decisions(
    paths: Paths,
    *,
    player: str | Collection[str] | None = None,
    result: Verdict | Collection[Verdict] | None = None,
) -> Iterator[Decision]:
    """Every move that a player chose itself, in replay files and in folders of them.

    It reads one file at a time, and raises BadReplay at one that is damaged.
    """
    outcomes: Any = [result] if isinstance(result, str) else result
    if odd := set(outcomes or ()) - {"win", "draw", "loss"}:
        raise ValueError(f"a result is win, draw or loss, not {odd.pop()!r}")
    wanted = SeatFilter([player] if isinstance(player, str) else player, outcomes)
    for path in replay_files(paths):
        try:
            with path.open("rb") as file:
                transcript = read_unplayed(file)
            match = transcript.match
            yield from decisions_in(transcript, wanted.choose(match.players, match.result))
        except BadReplay as error:
            raise BadReplay(f"{path}: {error}") from None


def replay_files(paths: Paths) -> Iterator[Path]:
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.is_dir():
            yield path
            continue
        for folder, inner, names in os.walk(path):
            inner.sort()
            # macOS leaves a ._NAME beside each file that it copies to a foreign disk.
            shown = (name for name in sorted(names) if not name.startswith("."))
            yield from (Path(folder, name) for name in shown if name.lower().endswith(SUFFIX))


def seat_results(match: Match, config: dict[str, Any]) -> list[SeatResult]:
    result = match.result
    assert result and result.ranks and result.scores
    facts = zip(match.players, result.ranks, result.scores, points(result), strict=True)
    return [
        SeatResult(match.id, match.game, config, seat, *own, verdict(own[-1]))
        for seat, own in enumerate(facts)
    ]


def decisions_in(transcript: Transcript, seats: Collection[int]) -> Iterator[Decision]:
    """The moves are checked on the way, and the result at the end."""
    if not seats:
        return
    try:
        match = transcript.match
        results, progress = seat_results(match, match.told_config()), at_start(match)
        state = progress.state
        # A move is yielded before its step is taken, so the state is still the one that it saw.
        for move in progress.replay(transcript.records):
            if isinstance(move, Move) and move.by == "player" and move.seat in seats:
                legal = state.legal(move.seat)
                ids = None if legal is None else list(legal)
                action = progress.actions[move.seat]
                own = action.copy() if hasattr(action, "copy") else action
                yield Decision(state.view(move.seat), ids, own, results[move.seat])
    except (EngineError, BrokenLog) as error:
        raise BadReplay(str(error)) from None
    check_result(transcript.match, progress.result)
