"""The records of a match's log. With the stored match, they determine everything else."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Literal, NamedTuple, Protocol, TypeAlias

import orjson
from pydantic import Field, TypeAdapter

from fogline_client.wire import to_json
from fogline_engines import Action
from fogline_server.matches.model import ForfeitCause, Match
from fogline_server.store.matches import RecordRow


@dataclass
class Move:
    seat: int
    action: Action
    #: The time charged for it.
    ms: int
    #: Who chose it: the player, the clock by running out, or nobody, in a forfeited seat.
    by: Literal["player", "timeout", "stand_in"] = "player"
    #: A checksum of the action as it was sent, by which a resend is recognised.
    sent: int | None = None
    type: Literal["move"] = "move"


@dataclass(frozen=True)
class Forfeit:
    #: Several, when their clocks ran out together.
    seats: list[int]
    cause: ForfeitCause
    type: Literal["forfeit"] = "forfeit"


@dataclass(frozen=True)
class Abort:
    #: The steps that were completed. The one after them may be the one that failed.
    steps: int
    type: Literal["abort"] = "abort"


@dataclass(frozen=True)
class Claim:
    """A node takes the match over, by filling the place where the previous one would write next."""

    nonce: str
    type: Literal["claim"] = "claim"


Record: TypeAlias = Annotated[Move | Forfeit | Abort | Claim, Field(discriminator="type")]

_RECORDS = TypeAdapter(list[Record])
#: Few enough that parsing them never holds the GIL for long.
_RECORDS_PER_PARSE = 256
#: A move as `_packed` writes it. Parsing its action would cost more than playing it.
_MOVE = re.compile(
    rb'{"seat":(\d+),"action":(.*),"ms":(\d+),"by":"(player|timeout)","sent":(?:null|(\d+)),'
    rb'"type":"move"}'
)
_CHOOSERS: dict[bytes, Literal["player", "timeout"]] = {b"player": "player", b"timeout": "timeout"}


class Records(Protocol):
    """A match's log so far: a list, or something that reads it in chunks."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Record]: ...


@dataclass(frozen=True)
class StoredLog:
    """A log as the database has it. It is cheap to keep and to send to a worker."""

    #: Up to its first gap, which a database that lost commits can leave.
    rows: list[bytes]
    length: int

    def __len__(self) -> int:
        return self.length

    def __iter__(self) -> Iterator[Record]:
        for first in range(0, len(self.rows), _RECORDS_PER_PARSE):
            yield from unpack(self.rows[first : first + _RECORDS_PER_PARSE])

    def leading_moves(self) -> list[Move]:
        """Those before any other record but a claim. Each action is left as its JSON text."""
        moves = []
        for found in map(_MOVE.fullmatch, self._without_claims):
            if not found:
                break
            seat, action, ms, by, sent = found.groups()
            moves.append(
                Move(int(seat), action, int(ms), _CHOOSERS[by], int(sent) if sent else None)
            )
        return moves

    def after_moves(self, count: int) -> "StoredLog":
        rest = self._without_claims[count:]
        return StoredLog(rest, len(rest))

    @cached_property
    def _without_claims(self) -> list[bytes]:
        return [row for row in self.rows if not row.endswith(b'"type":"claim"}')]


class Transcript(NamedTuple):
    match: Match
    records: Records

    @property
    def has_gap(self) -> bool:
        return isinstance(self.records, StoredLog) and len(self.records.rows) < len(self.records)


def to_rows(match_id: str, first_sequence: int, records: Sequence[Record]) -> list[RecordRow]:
    return [
        RecordRow(match_id, sequence, _packed(record))
        for sequence, record in enumerate(records, first_sequence)
    ]


def unpack(packed: Sequence[bytes]) -> list[Record]:
    return _RECORDS.validate_python([_fields(data) for data in packed])


def _packed(record: Record) -> bytes:
    """A line of JSON. The bytes of a series' action follow on the next."""
    if type(record) is Move and type(record.action) is bytes:
        return b"\n".join((to_json(replace(record, action=None)), record.action))
    return to_json(record)


def _fields(data: bytes) -> object:
    line, _, action = data.partition(b"\n")
    return orjson.loads(line) | {"action": action} if action else orjson.loads(line)
