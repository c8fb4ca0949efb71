"""Pages of frames that are megabytes each, and so are neither kept nor sent between processes."""

import threading
from collections.abc import Iterator
from itertools import chain, islice

from cachetools import TTLCache

from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.replays.frames import Frame, frames
from fogline_server.matches.replays.pages import MAX_PAGE_BYTES, Showing

# A page holds only a few, so each resumes from where the last one stopped.
_paused: TTLCache[object, Iterator[Frame]] = TTLCache(maxsize=4, ttl=60)
_paused_lock = threading.Lock()


def read_large_page(transcript: Transcript, showing: Showing, first: int, limit: int) -> bytes:
    key = (showing.match_id, len(transcript.records), showing.viewer)
    with _paused_lock:
        rest = _paused.pop((key, first), None)
    if rest is None:
        rest = islice(frames(transcript, showing.viewer), first, None)
    page: list[bytes] = []
    size, encode = 0, showing.encoder(transcript.match)
    for frame in rest:
        if len(page) == limit or size > MAX_PAGE_BYTES:
            with _paused_lock:
                _paused[key, frame.frame] = chain(iter([frame]), rest)
            return showing.page(page, frame.frame)
        page.append(encoded := encode(frame))
        size += len(encoded)
    return showing.page(page, None)
