"""A viewer's frames, a page at a time."""

import threading
from collections.abc import Iterator
from itertools import chain, islice

from cachetools import TTLCache

from fogline_client.wire import to_json, to_msgpack
from fogline_engines import Viewer
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.replays.frames import Frame, frames

#: A page of frames ends with the one that takes it past this many bytes.
MAX_PAGE_BYTES = 8 * 2**20

# A page holds only a few large frames, so each resumes from where the last one stopped.
_paused: TTLCache[object, Iterator[Frame]] = TTLCache(maxsize=4, ttl=60)
_paused_lock = threading.Lock()


def page_of(
    transcript: Transcript, viewer: Viewer, first: int, limit: int
) -> tuple[list[Frame], int | None]:
    """Frames from `first` on, and the next page's `first`. Keep this off the event loop."""
    match = transcript.match
    key, large = (match.id, len(transcript.records), viewer), kind_of(match).has_large_frames
    encode = to_msgpack if large else to_json
    with _paused_lock:
        rest = _paused.pop((key, first), None)
    if rest is None:
        rest = islice(frames(transcript, viewer), first, None)
    page: list[Frame] = []
    size = 0
    for frame in rest:
        if len(page) == limit or size > MAX_PAGE_BYTES:
            if large:
                with _paused_lock:
                    _paused[key, frame.frame] = chain(iter([frame]), rest)
            return page, frame.frame
        page.append(frame)
        size += len(encode(frame.view))
    return page, None
