"""Pages of a viewer's frames, made in a worker that keeps its place in each match.

Each page goes on from where the last one stopped, and all readers of a match share the work.
"""

import time
from collections import OrderedDict, deque
from collections.abc import Callable
from typing import NamedTuple

import msgpack

from fogline_client.wire import to_json, to_msgpack
from fogline_engines import Viewer
from fogline_server.matches.model import Match
from fogline_server.matches.referee.progress import Viewpoint, without_claims
from fogline_server.matches.referee.records import Record, unpack
from fogline_server.matches.replays.deductions import deducer
from fogline_server.matches.replays.frames import Frame, at_start
from fogline_server.matches.replays.text import MatchText

#: A page of frames ends with the one that takes it past this many bytes.
MAX_PAGE_BYTES = 8 * 2**20
#: Of one viewer's frames, the latest are kept up to this size, and of all up to the next.
MAX_REEL_BYTES, MAX_CACHE_BYTES = 4 * MAX_PAGE_BYTES, 128 * 2**20
MAX_REELS = 64
#: After this long, other readers get a turn.
TIME_SLICE_S = 0.03
#: A reader that has not come back for its page by then is gone.
READER_TIMEOUT_S = 60


class Showing(NamedTuple):
    """All that decides a frame's bytes."""

    match_id: str
    viewer: Viewer
    with_steps: bool
    as_msgpack: bool
    with_text: bool = False
    with_deductions: bool = False

    def encoder(self, match: Match) -> Callable[[Frame], bytes]:
        """For deductions, it must be given each of the viewer's frames in turn, from the first."""
        text = MatchText(match)
        deduce = deducer(match, self.viewer) if self.with_deductions else None

        def encode(frame: Frame) -> bytes:
            shown = {"frame": frame.frame, "view": frame.view}
            if self.with_text:
                shown["text"] = text.view(self.viewer, frame.view)
            if self.with_steps:
                shown["step"] = frame.step
            if deduce:
                shown["deduced"] = deduce(frame.view)
            return to_msgpack(shown) if self.as_msgpack else to_json(shown)

        return encode

    def page(self, frames: list[bytes], following: int | None) -> bytes:
        if not self.as_msgpack:
            return b'{"frames":[%b],"next":%b}' % (b",".join(frames), to_json(following))
        packer = msgpack.Packer()
        head = packer.pack_map_header(2) + packer.pack("frames")
        tail = packer.pack("next") + packer.pack(following)
        return b"".join([head, packer.pack_array_header(len(frames)), *frames, tail])


class Supply(NamedTuple):
    """A part of the match's log. The first part comes with the match."""

    match: Match | None
    first: int
    rows: list[bytes]


class Needs(NamedTuple):
    """The worker cannot go on without the log from this record on."""

    first: int


class _Reel:
    def __init__(self, showing: Showing, match: Match) -> None:
        self._showing, self._progress = showing, at_start(match)
        self._point = Viewpoint(self._progress, showing.viewer)
        self._encode = showing.encoder(match)
        self._unplayed: deque[Record] = deque()
        self._frames: deque[bytes] = deque()
        #: The number of the earliest frame that is kept, and of the records that were supplied.
        self.start = self.supplied = self.size = 0
        #: When it began on the page that it has yet to finish, and when it last worked on it.
        self.busy: tuple[float, float] | None = None
        self._keep_frame(0)

    def take(self, supply: Supply) -> None:
        if supply.first == self.supplied:
            self._unplayed.extend(without_claims(unpack(supply.rows)))
            self.supplied += len(supply.rows)

    def page(self, first: int, limit: int, length: int) -> bytes | Needs | None:
        """None if its time is up. `length` is that of the log."""
        page: list[bytes] = []
        size, deadline = 0, time.monotonic() + TIME_SLICE_S
        while True:
            for kept in range(first + len(page) - self.start, len(self._frames)):
                if len(page) == limit or size > MAX_PAGE_BYTES:
                    return self._showing.page(page, first + len(page))
                page.append(self._frames[kept])
                size += len(page[-1])
            # A record is played only once the one after it is known, which may undo its step.
            if len(self._unplayed) < 2 and self.supplied < length:
                return Needs(self.supplied)
            if not self._unplayed:
                return self._showing.page(page, None)
            if time.monotonic() > deadline:
                return None
            self._play_a_record(first)

    def _play_a_record(self, wanted: int) -> None:
        progress = self._progress
        progress.take_checked(self._unplayed.popleft())
        following = self._unplayed[0] if self._unplayed else None
        if progress.step_if_ready(following) and self._point.refresh(progress):
            self._keep_frame(wanted)

    def _keep_frame(self, wanted: int) -> None:
        frame = Frame(self._point.frame, self._point.view, self._progress.steps)
        self._frames.append(encoded := self._encode(frame))
        self.size += len(encoded)
        while self.size > MAX_REEL_BYTES and self.start < wanted:
            self.size -= len(self._frames.popleft())
            self.start += 1


#: The one that was read last comes last.
_reels: OrderedDict[Showing, _Reel] = OrderedDict()


def read_page(
    showing: Showing, first: int, limit: int, length: int, supply: Supply | None
) -> bytes | Needs | None:
    """The page, or what is needed for it, or None to be called again."""
    reel = _reels.pop(showing, None)  # one that fails is not kept
    if reel is None or first < reel.start:
        if not (supply and supply.match):
            return Needs(0)
        reel = _Reel(showing, supply.match)
    if supply:
        reel.take(supply)
    outcome = reel.page(first, limit, length)
    now = time.monotonic()
    reel.busy = None if isinstance(outcome, bytes) else (reel.busy[0] if reel.busy else now, now)
    _reels[showing] = reel
    while len(_reels) > MAX_REELS or sum(each.size for each in _reels.values()) > MAX_CACHE_BYTES:
        del _reels[_least_needed(now)]
    return outcome


def _least_needed(now: float) -> Showing:
    """An idle reel, or else the one that began last. Otherwise all readers could lose theirs in
    turn, and none would ever finish."""
    began = {}
    for showing, reel in _reels.items():
        if reel.busy is None or now - reel.busy[1] > READER_TIMEOUT_S:
            return showing
        began[showing] = reel.busy[0]
    return max(began, key=began.__getitem__)
