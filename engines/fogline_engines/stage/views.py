"""What each viewer is shown. `events` are those of the latest action."""

from collections.abc import Iterator
from typing import Any

from fogline_engines.core.contract import View, Viewer
from fogline_engines.kernels.jit import Record
from fogline_engines.stage.rules import events
from fogline_engines.stage.rules.constants import COLOUR_NAMES, EMPTY, NOBODY
from fogline_engines.stage.rules.records import EVENT_WIDTH

#: The fields of a seat's record that everyone is shown as they are.
COUNTS = (
    "points",
    "energy",
    "unspent",
    "boost",
    "hand_size",
    "deck_size",
    "lives_size",
    "lives_set",
)
MARKS = ("tapped", "played", "activated")

#: Each kind of event: its name, and the names of its values.
_EVENTS = {
    events.PASS: ("pass",),
    events.PLAY: ("play", "card", "slot", "price"),
    events.REPLACE: ("replace", "card", "slot"),
    events.ACTIVATE: ("activate", "card", "slot"),
    events.SET_LIVE: ("set_live", "card"),
    events.DRAW: ("draw", "card"),
    events.REFRESH: ("refresh", "amount"),
    events.BLADES: ("blades", "amount", "slot"),
    events.HEARTS: ("hearts", "amount", "colour"),
    events.RECALL_LIVE: ("recall_live", "card"),
    events.BOOST: ("boost", "amount"),
    events.UNTAP: ("untap", "slot"),
    events.CHARGE: ("charge", "card"),
    events.TAP_OPPONENT: ("tap_opponent", "slot"),
    events.PERFORM: ("perform", "blades"),
    events.CHEER: ("cheer", "card"),
    events.POOL: ("pool",),
    events.LIVE_PASSED: ("live_passed", "card"),
    events.LIVE_FAILED: ("live_failed", "card", "missing"),
    events.TOTAL: ("total", "total", "boost", "failed"),
    events.POINT: ("point",),
    events.ROUND: ("round", "round"),
}
#: Events that everyone sees, but whose card only its owner does.
FACE_DOWN = (events.SET_LIVE, events.DRAW, events.RECALL_LIVE)


def view_of(game: Record, seats: Record, log: Record, viewer: Viewer) -> View:
    to_act = game["to_act"].item()
    return {
        "round": game["round"].item(),
        "leader": game["leader"].item(),
        "to_act": None if to_act == NOBODY else to_act,
        "seats": [_seat(seat, number, viewer) for number, seat in enumerate(seats)],
        "events": list(_events(seats, log, viewer)),
    }


def zone(seat: Record, name: str) -> Any:
    """The cards in a zone, as part of the record's own memory."""
    return seat[name][: seat[f"{name}_size"]]


def _seat(seat: Record, number: int, viewer: Viewer) -> dict[str, Any]:
    shown = {name: seat[name].item() for name in COUNTS}
    slots = zip(*(seat[name].tolist() for name in ("stage", "bonus_blades", *MARKS)), strict=True)
    shown["stage"] = [
        None
        if card == EMPTY
        else {
            "card": card,
            "bonus_blades": blades,
            **dict(zip(MARKS, map(bool, marks), strict=True)),
        }
        for card, blades, *marks in slots
    ]
    shown["bonus_hearts"] = _by_colour(seat["bonus_hearts"])
    shown["trash"] = zone(seat, "trash").tolist()
    shown["history"] = [card for card in seat["history"].tolist() if card != EMPTY]
    if viewer in (number, "full"):
        shown["hand"] = zone(seat, "hand").tolist()
        shown["lives"] = zone(seat, "lives").tolist()
        shown["deck_list"] = sorted(seat["deck_list"].tolist())
    if viewer == "full":
        shown["deck"] = zone(seat, "deck")[::-1].tolist()
        shown["charged"] = zone(seat, "charged").tolist()
    return shown


def _events(seats: Record, log: Record, viewer: Viewer) -> Iterator[dict[str, Any]]:
    for kind, seat, *values in log["events"].reshape(-1, EVENT_WIDTH)[: log["size"]].tolist():
        owner = viewer in (seat, "full")
        if kind == events.LIVE_FAILED and not owner:
            continue  # even its place among the passed lives is secret
        name, *fields = _EVENTS[kind]
        event = {"type": name, "seat": seat, **dict(zip(fields, values, strict=False))}
        if (kind in FACE_DOWN and not owner) or (kind == events.CHARGE and viewer != "full"):
            del event["card"]
        elif kind == events.HEARTS:
            event["colour"] = COLOUR_NAMES[event["colour"]]
        elif kind == events.POOL:
            event["hearts"] = _by_colour(seats[seat]["pool"])
        yield event


def _by_colour(hearts: Any) -> dict[str, int]:
    return {name: count for name, count in zip(COLOUR_NAMES, hearts.tolist(), strict=True) if count}
