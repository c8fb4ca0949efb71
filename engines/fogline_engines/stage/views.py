"""What each viewer is shown, and as much of the records as a view gives back.

`events` are those of the latest action. The `known_` functions let the rules run on a view: all
that it does not tell is zero in their records.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from fogline_engines.core.contract import View, Viewer
from fogline_engines.kernels.jit import Record
from fogline_engines.stage.formats.cards import read_card
from fogline_engines.stage.rules import events
from fogline_engines.stage.rules.constants import COLOUR_NAMES, EMPTY, NOBODY
from fogline_engines.stage.rules.records import EVENT_LIST, EVENT_WIDTH, SEAT, SHARED
from fogline_engines.stage.ruleset import build_card_table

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
_KINDS = {name: kind for kind, (name, *_) in _EVENTS.items()}
#: Events that everyone sees, but whose card only its owner does.
FACE_DOWN = (events.SET_LIVE, events.DRAW, events.RECALL_LIVE)


def view_of(shared: Record, seats: Record, event_list: Record, viewer: Viewer) -> View:
    to_act = shared["to_act"].item()
    return {
        "round": shared["round"].item(),
        "leader": shared["leader"].item(),
        "to_act": None if to_act == NOBODY else to_act,
        "seats": [_seat(seat, number, viewer) for number, seat in enumerate(seats)],
        "events": list(_events(seats, event_list, viewer)),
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


def _events(seats: Record, event_list: Record, viewer: Viewer) -> Iterator[dict[str, Any]]:
    for kind, seat, *values in (
        event_list["events"].reshape(-1, EVENT_WIDTH)[: event_list["size"]].tolist()
    ):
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


def known_card_table(config: Mapping[str, Any], ids: set[int] | None = None) -> Record:
    """The cards of a public config: all, or only those with these ids."""
    cards = enumerate(config["cards"]["cards"], start=1)
    return build_card_table(
        read_card(card, n) for n, card in cards if ids is None or card["id"] in ids
    )[0]


def known_shared(view: View, legal: Sequence[int] = ()) -> Record:
    shared = np.zeros(1, SHARED)[0]
    shared["round"], shared["legal_size"] = view["round"], len(legal)
    shared["legal"][: len(legal)] = legal
    shared["leader"] = view["leader"]
    shared["to_act"] = NOBODY if view["to_act"] is None else view["to_act"]
    return shared


def known_seat(view: View, number: int) -> Record:
    seat, shown = np.zeros(1, SEAT)[0], view["seats"][number]
    for name in COUNTS:
        seat[name] = shown[name]
    seat["number"], seat["trash_size"] = number, len(shown["trash"])
    for name in ("hand", "lives", "trash", "history"):
        cards = shown.get(name, ())
        seat[name][: len(cards)] = cards
    seat["bonus_hearts"] = in_colour_order(shown["bonus_hearts"])
    for slot, member in enumerate(shown["stage"]):
        if member is not None:
            seat["stage"][slot] = member["card"]
            for name in ("bonus_blades", *MARKS):
                seat[name][slot] = member[name]
    return seat


def stored_events(shown: Sequence[Mapping[str, Any]], seats: Record) -> Record:
    """The event list behind events as `full` is shown them. Their pools go into `seats`."""
    event_lists = np.zeros(1, EVENT_LIST)
    event_lists["size"] = len(shown)
    rows = event_lists["events"].reshape(-1, EVENT_WIDTH)
    for row, event in zip(rows, shown, strict=False):
        kind = _KINDS[event["type"]]
        values = [event[field] for field in _EVENTS[kind][1:]]
        if kind == events.HEARTS:
            values[1] = COLOUR_NAMES.index(event["colour"])
        elif kind == events.POOL:
            seats[event["seat"]]["pool"] = in_colour_order(event["hearts"])
        row[: 2 + len(values)] = kind, event["seat"], *values
    return event_lists


def in_colour_order(hearts: Mapping[str, int]) -> list[int]:
    return [hearts.get(colour, 0) for colour in COLOUR_NAMES]
