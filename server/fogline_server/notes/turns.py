"""A match's notes in memory, and the JSON that the page and the file have of them."""

from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

import numpy as np

from fogline_client.notes.collector import Collector
from fogline_client.wire import Message, from_msgpack, to_json
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.replays.history import turn_places

#: By seat and turn, as `Noted.packed`, and checked.
MatchNotes: TypeAlias = dict[int, dict[int, bytes]]


def checked(parts: Iterable[Mapping[str, Any]], collector: Collector | None = None) -> bytes:
    """One turn's notes, within the caps, or b"" if there are none. Raises BadNote."""
    collector = collector or Collector()
    try:
        for part in parts:
            collector.add(part)
    finally:
        taken = collector.take(0)  # or what came before a bad note would join the next turn's
    return taken[0].packed if taken else b""


def as_data(turns: Mapping[int, bytes]) -> list[Message]:
    """For `to_json`, which writes null for a heat map's NaN."""
    unpacked = [{"turn": turn} | from_msgpack(turns[turn]) for turn in sorted(turns)]
    for heat in (heat for notes in unpacked for heat in notes.get("heat", ())):
        heat["values"] = heat["values"].astype(np.float32)
    return unpacked


def placed_json(transcript: Transcript, notes: MatchNotes, with_steps: bool) -> bytes:
    """With each turn's frame and step. This plays the match again, so it is a worker's job."""
    places, seats = turn_places(transcript), []
    for seat in sorted(notes):
        own = places[seat]
        turns = [
            turn | {"frame": place.frame, "step": place.step if with_steps else None}
            for turn in as_data(notes[seat])
            if turn["turn"] < len(own) and (place := own[turn["turn"]])
        ]
        seats += [{"seat": seat, "turns": turns}] if turns else []
    return to_json({"seats": seats})
