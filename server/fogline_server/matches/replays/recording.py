"""All that the match page reads of a finished match, for showing it without a server."""

import gzip
import io
from collections.abc import Sequence
from typing import NamedTuple

from fogline_engines import Viewer
from fogline_server.matches.referee.progress import Viewpoint
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.replays.file import write_replay
from fogline_server.matches.replays.frames import Frame, at_start, timed_moves
from fogline_server.matches.replays.pages import Showing

_COMPRESSION = 6


class Recording(NamedTuple):
    #: By viewer, gzipped, with a line of JSON for each frame.
    frames: dict[Viewer, bytes]
    #: Both are None unless everything may be seen.
    moves: bytes | None
    replay: bytes | None


def record(transcript: Transcript, viewers: Sequence[Viewer], with_text: bool = False) -> Recording:
    """This plays the match again, so it is a worker's job."""
    match = transcript.match
    sees_all, progress = "full" in viewers, at_start(match)
    points = {viewer: Viewpoint(progress, viewer) for viewer in viewers}
    form = {"as_msgpack": False, "with_text": with_text, "with_deductions": True}
    encoders = {v: Showing(match.id, v, sees_all, **form).encoder(match) for v in viewers}
    buffers = {viewer: io.BytesIO() for viewer in viewers}
    files = {v: gzip.GzipFile("", "wb", _COMPRESSION, buffers[v], mtime=0) for v in viewers}

    def keep(viewer: Viewer) -> None:
        frame = Frame(points[viewer].frame, points[viewer].view, progress.steps)
        files[viewer].write(encoders[viewer](frame) + b"\n")

    for viewer in viewers:
        keep(viewer)
    for played in progress.replay(transcript.records):
        for viewer in viewers if played is None else ():
            if points[viewer].refresh(progress):
                keep(viewer)
    for file in files.values():
        file.close()
    frames = {viewer: buffer.getvalue() for viewer, buffer in buffers.items()}
    if not sees_all:
        return Recording(frames, None, None)
    return Recording(frames, timed_moves(transcript, with_labels=True), write_replay(transcript))
