"""A viewer's frames, made again from a match's records."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from fogline_client.wire import to_json
from fogline_engines import View, Viewer
from fogline_engines.core.views import plain
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import Match
from fogline_server.matches.referee.progress import MatchProgress, Viewpoint
from fogline_server.matches.referee.records import Move, Transcript
from fogline_server.matches.replays.text import MatchText


class Frame(NamedTuple):
    frame: int
    view: View
    #: The steps of the whole match so far, which a seat must not learn while it plays.
    step: int


def at_start(match: Match) -> MatchProgress:
    return MatchProgress(kind_of(match).start(match), len(match.players))


def frames(transcript: Transcript, viewer: Viewer) -> Iterator[Frame]:
    """This plays the match again, so keep it off the event loop."""
    progress = at_start(transcript.match)
    point = Viewpoint(progress, viewer)
    yield Frame(point.frame, point.view, progress.steps)
    for record in progress.replay(transcript.records):
        if record is None and point.refresh(progress):
            yield Frame(point.frame, point.view, progress.steps)


def moves_by_step(transcript: Transcript) -> Iterator[tuple[int, Move]]:
    """Each move, with the number of steps before it. This too plays the match again."""
    progress = at_start(transcript.match)
    for record in progress.replay(transcript.records):
        if isinstance(record, Move):
            yield progress.steps, record


def labelled_moves(transcript: Transcript) -> list[dict[str, Any]]:
    """As `timed_moves`, with each action in words, or else as JSON.

    In a live match, a move that waits for the others of its step has no label: it is in no view.
    """
    match, progress, moves = transcript.match, at_start(transcript.match), []
    text = MatchText(match)
    for record in progress.replay(transcript.records):
        if isinstance(record, Move):
            action = plain(progress.actions[record.seat])
            label = text.label(progress.state, record.seat, action)
            moves.append(
                _timed(progress.steps, record) | {"label": label or to_json(action).decode()}
            )
    for move in moves:
        if move["step"] == progress.steps and match.result is None:
            move["label"] = None
    return moves


def timed_moves(transcript: Transcript, with_labels: bool = False) -> bytes:
    """As JSON: when each move was made, and what it was charged."""
    if with_labels:
        return to_json(labelled_moves(transcript))
    return to_json([_timed(step, move) for step, move in moves_by_step(transcript)])


def _timed(step: int, move: Move) -> dict[str, Any]:
    return {"step": step, "seat": move.seat, "ms": move.ms, "by": move.by}
