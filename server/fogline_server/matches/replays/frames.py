"""A viewer's frames, made again from a match's records."""

from collections.abc import Iterator
from typing import NamedTuple

from fogline_engines import View, Viewer
from fogline_server.matches.model import Match
from fogline_server.matches.referee.progress import MatchProgress, Viewpoint
from fogline_server.matches.referee.records import Move, Records


class Transcript(NamedTuple):
    match: Match
    records: Records


class Frame(NamedTuple):
    frame: int
    view: View
    #: The steps of the whole game so far, which a seat must not learn while it plays.
    step: int


def frames(transcript: Transcript, viewer: Viewer) -> Iterator[Frame]:
    """This plays the game again, so keep it off the event loop."""
    progress = MatchProgress(transcript.match.start(), len(transcript.match.players))
    point = Viewpoint(progress, viewer)
    yield Frame(point.frame, point.view, progress.steps)
    for record in progress.retrace(transcript.records):
        if record is None and point.look(progress):
            yield Frame(point.frame, point.view, progress.steps)


def moves_by_step(transcript: Transcript) -> Iterator[tuple[int, Move]]:
    """Each move, with the number of steps before it. This too plays the game again."""
    progress = MatchProgress(transcript.match.start(), len(transcript.match.players))
    for record in progress.retrace(transcript.records):
        if isinstance(record, Move):
            yield progress.steps, record
