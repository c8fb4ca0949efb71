"""Collects one seat's notes a turn at a time, within the caps."""

import math
from collections.abc import Mapping
from itertools import islice
from typing import Any, NamedTuple

from fogline_client.notes.fields import (
    BadNote,
    checked_heat,
    checked_mark,
    checked_number,
    short_text,
)

#: Of what is logged, plotted and marked.
MAX_TURN_BYTES = 64 * 1024
#: Beside that, of what is printed in a turn. The end is kept, since a traceback comes last.
MAX_PRINTED_BYTES = 16 * 1024
MAX_PACKED_BYTES = MAX_TURN_BYTES + MAX_PRINTED_BYTES + 1024
#: For one seat. The matches of a series share the second equally.
MAX_MATCH_BYTES, MAX_SERIES_BYTES = 16 * 2**20, 2**30
#: In a turn.
MAX_PLOTS, MAX_HEAT_MAPS = 32, 8
#: What a plot, a mark, a heat map and a turn each count for, beside their contents.
ITEM_BYTES = 64

#: Of a `notes` message, beside `type`, `match` and `turn`.
FIELDS = ("text", "printed", "plots", "marks", "heat", "cut")
_IN_JSON: dict[type, str] = {dict: "an object", list: "a list", str: "a string"}


class Noted(NamedTuple):
    """One turn's notes."""

    turn: int
    #: The match within a series. None in a single match, and for what is about a whole series.
    row: int | None
    #: MessagePack, with the fields of a `notes` message.
    packed: bytes


class Collector:
    """Whatever is past a cap is left out, and the turn's notes then have `cut`."""

    def __init__(self, games: int | None = None, room: int = MAX_MATCH_BYTES) -> None:
        #: In a series, the match whose bot is running.
        self.running_row: int | None = None
        self._rows: dict[int, Collector] = {}
        self._games, self._match_room = games, room
        self._fields: dict[str, Any] = {}
        self._used = 0
        self._is_full = False

    @property
    def is_full(self) -> bool:
        """The match's cap was reached, so nothing more is kept."""
        return self._is_full

    def row(self, number: int) -> "Collector":
        if not self._games:
            return self
        if number not in self._rows:
            share = min(MAX_SERIES_BYTES // self._games, MAX_MATCH_BYTES)
            self._rows[number] = Collector(room=share)
        return self._rows[number]

    def log(self, text: str) -> None:
        line = text[:MAX_TURN_BYTES].encode(errors="replace")
        room = MAX_TURN_BYTES - self._used - 1
        if len(line) > room or room <= 0:
            self._fields["cut"] = True
        if room > 0:
            self._used += min(len(line), room) + 1
            self._fields.setdefault("text", []).append(line[:room])

    def print(self, data: bytes) -> None:
        if self.running_row is not None:
            self.row(self.running_row).print(data)
        elif data and not self._is_full:
            printed = self._fields.setdefault("printed", bytearray())
            printed += data
            if len(printed) > MAX_PRINTED_BYTES:
                del printed[:-MAX_PRINTED_BYTES]
                self._fields["cut"] = True

    def plot(self, name: object, value: object) -> None:
        name = short_text(name)
        if value is None or not math.isfinite(number := checked_number(name, value)):
            return
        plots = self._fields.get("plots", {})
        if name in plots or self._admit(len(name.encode()), len(plots) < MAX_PLOTS):
            self._fields.setdefault("plots", plots)[name] = number

    def mark(self, given: object) -> None:
        mark = checked_mark(given)
        texts = (value.encode() for value in mark.values() if type(value) is str)
        if self._admit(sum(map(len, texts))):
            self._fields.setdefault("marks", []).append(mark)

    def heat(self, name: object, values: object, origin: object = None) -> None:
        heat, others = checked_heat(name, values, origin), self._fields.get("heat", [])
        size = heat["values"].nbytes + len(heat["name"].encode())
        if self._admit(size, len(others) < MAX_HEAT_MAPS):
            self._fields["heat"] = [*(h for h in others if h["name"] != heat["name"]), heat]

    def add(self, message: Mapping[str, Any]) -> None:
        """The fields of a `notes` message. Raises BadNote."""
        for name, value in islice(_field(message, "plots", dict).items(), MAX_PLOTS + 1):
            self.plot(name, value)
        for mark in _field(message, "marks", list)[: MAX_TURN_BYTES // ITEM_BYTES + 1]:
            self.mark(mark)
        for heat in _field(message, "heat", list)[: MAX_HEAT_MAPS + 1]:
            if not isinstance(heat, dict):
                raise BadNote("each of heat is an object with a name and values")
            self.heat(heat.get("name", "heat"), heat.get("values"), heat.get("origin"))
        if text := _field(message, "text", str):
            self.log(text)
        self.print(_field(message, "printed", str).encode(errors="replace"))
        if message.get("cut") is True:
            self._fields["cut"] = True

    def take(self, turn: int) -> list[Noted]:
        """All that was noted since this was last called, as the notes of `turn`."""
        if not (self._fields or self._rows):
            return []
        noting = [(None, self), *((row, own) for row, own in self._rows.items() if own._fields)]
        return [Noted(turn, row, packed) for row, own in noting if (packed := own._pack())]

    def _admit(self, size: int, is_allowed: bool = True) -> bool:
        if is_allowed and self._used + size + ITEM_BYTES <= MAX_TURN_BYTES:
            self._used += size + ITEM_BYTES
            return True
        self._fields["cut"] = True
        return False

    def _pack(self) -> bytes:
        if not self._fields:
            return b""
        from fogline_client.wire import to_msgpack

        # A copy, since another of the bot's threads may still be noting.
        fields, self._fields, self._used = dict(self._fields), {}, 0
        if self._is_full:
            return b""
        if "text" in fields:
            fields["text"] = b"\n".join(fields["text"]).decode(errors="ignore")
        if "printed" in fields:
            printed = fields["printed"].decode(errors="replace").encode()
            fields["printed"] = printed[-MAX_PRINTED_BYTES:].decode(errors="ignore")
        packed = to_msgpack(fields)
        self._match_room -= len(packed) + ITEM_BYTES
        self._is_full = self._match_room < 0
        return to_msgpack(FULL) if self._is_full else packed


#: Takes the place of the first notes that a match has no room for.
FULL = {"text": "This match's notes have reached their cap. No later ones are kept.", "cut": True}


def _field(message: Mapping[str, Any], name: str, kind: type) -> Any:
    value = message.get(name)
    if value is not None and not isinstance(value, kind):
        raise BadNote(f"{name} is {_IN_JSON[kind]}")
    return value or kind()
