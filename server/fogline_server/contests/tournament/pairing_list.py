"""A tournament's pairings as JSON. The largest list is 8 MB, so each is encoded only once."""

import asyncio
import gzip
import time
from collections.abc import Sequence
from typing import Literal, NamedTuple

import orjson
from pydantic import BaseModel, Field

from fogline_server.contests.tournament.model import Pairing, PairingStatus, Tournament
from fogline_server.contests.tournament.public import public_pairing
from fogline_server.contests.tournament.settings import MAX_ENTRANTS

MAX_PAGE = 2000
#: After encoding this many, a thread lets go of the GIL, for which live matches are waiting.
_SLICE, _PAUSE_S = 50, 0.0005
#: What needs attention comes first, and what is to come last.
_URGENCY = {"aborted": -2, "playing": -1, "waiting": 1}


class Page(NamedTuple):
    pairings: Sequence[Pairing]
    total: int
    next: int | None = None


class Selection(BaseModel):
    since: int = Field(default=0, description="Only those changed after this revision.")
    entrant: list[str] = Field(default=[], max_length=MAX_ENTRANTS, description="Any of these.")
    opponent: list[str] = Field(default=[], max_length=MAX_ENTRANTS, description="And of these.")
    stage: int | None = None
    round: int | None = None
    status: list[PairingStatus] = []
    order: Literal["number", "urgency"] = "number"
    offset: int = Field(default=0, ge=0)
    limit: int | None = Field(default=None, ge=1, le=MAX_PAGE)

    def page_of(self, tournament: Tournament) -> Page:
        found, revisions = tournament.pairings, tournament.pairing_revisions
        if self.since:
            found = [each for each in found if revisions[each.number] > self.since]
        if self.stage is not None:
            found = [each for each in found if each.stage == self.stage]
        if self.round is not None:
            found = [each for each in found if each.round == self.round]
        if self.status:
            found = [each for each in found if each.status in self.status]
        for names in filter(None, (self.entrant, self.opponent)):
            numbers = {entrant.number for entrant in tournament.entrants_called(names)}
            found = [each for each in found if not numbers.isdisjoint(each.seats)]
        if self.order == "urgency":
            found = sorted(found, key=lambda each: _URGENCY.get(each.status, 0))
        stop = self.offset + (self.limit or len(found))
        return Page(found[self.offset : stop], len(found), stop if stop < len(found) else None)


class PairingList:
    """Of one tournament, shared by its readers."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._names: list[str] = []
        #: By number, each as it was when it was encoded.
        self._encoded: dict[int, tuple[Pairing, bytes]] = {}
        #: By whether it is compressed, the whole list and its revision.
        self._whole: dict[bool, tuple[int, bytes]] = {}

    async def whole(self, tournament: Tournament, *, zipped: bool) -> bytes:
        async with self._lock:
            revision, body = self._whole.get(zipped, (-1, b""))
            if revision < tournament.header.revision:
                page = Page(tournament.pairings, len(tournament.pairings))
                body = await asyncio.to_thread(self._body, tournament, page, zipped)
                self._whole[zipped] = tournament.header.revision, body
            return body

    async def part(self, tournament: Tournament, page: Page, *, zipped: bool) -> bytes:
        async with self._lock:
            return await asyncio.to_thread(self._body, tournament, page, zipped)

    def _body(self, tournament: Tournament, page: Page, zipped: bool) -> bytes:
        if (names := [entrant.name for entrant in tournament.entrants]) != self._names:
            self._names, self._encoded = names, {}
        encoded, fresh, parts = self._encoded, 0, []
        for pairing in page.pairings:
            known = encoded.get(pairing.number)
            if known is None or known[0] is not pairing:
                text = public_pairing(tournament, pairing).model_dump_json().encode()
                known = encoded[pairing.number] = pairing, text
                if (fresh := fresh + 1) % _SLICE == 0:
                    time.sleep(_PAUSE_S)
            parts.append(known[1])
        about = {"revision": tournament.header.revision, "total": page.total, "next": page.next}
        body = orjson.dumps(about | {"pairings": orjson.Fragment(b"[%b]" % b",".join(parts))})
        # Here, since the application would compress it again for each reader, on the event loop.
        return gzip.compress(body, 1) if zipped else body
