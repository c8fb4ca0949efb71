"""Three-player Dou Dizhu in words."""

import re
from collections.abc import Mapping
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.openspiel.displays.base import (
    Display,
    after,
    latest_moves,
    listed,
    paragraphs,
    who,
)

_SEATS, _DECK = 3, 54
_CARD = re.compile(r"\(\w+\)|\w")
_NAMES = {"T": "10", "(BWJ)": "joker", "(CJ)": "big-joker"}


class DouDizhu(Display):
    moves_are_open = True

    def label(self, state: Any, seat: int, theirs: str) -> str:
        return theirs if theirs.startswith(("Pass", "Bid")) else listed(_cards(theirs))

    def facts(self, state: Any, seat: int | None) -> View:
        hands = _hands(state)
        return {
            "hands": [hand if seat in (each, None) else None for each, hand in enumerate(hands)],
            "sizes": [len(hand) for hand in hands],
            "played": _played(state),
            "landlord": landlord_of(state),
        }

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        landlord, seats = view["landlord"], []
        for each, (hand, size) in enumerate(zip(view["hands"], view["sizes"], strict=True)):
            role = "" if landlord is None else ", landlord" if each == landlord else ", peasant"
            seats.append(f"{who(each, seat)}{role}: {listed(hand) if hand else f'{size} cards'}")
        table = ["The seats are bidding to be the landlord."]
        if landlord is not None:
            bid = [label for _, label in view["moves"] if label.startswith("Bid")][-1]
            table = [f"The landlord's bid: {bid[-1]}", f"Played so far: {listed(view['played'])}"]
            plays = [move for move in view["moves"][-2:] if not move[1].startswith(("Pass", "Bid"))]
            if plays and not view["over"]:
                table.append(f"To beat: {plays[-1][1]}, by {who(plays[-1][0], seat)}")
        return paragraphs(seats, table, latest_moves(view["moves"], seat))


def landlord_of(state: Any) -> int | None:
    """None until the bidding is won, and the last three cards are taken."""
    if sum(map(len, _hands(state))) + len(_played(state)) < _DECK:
        return None
    return -int(after("from Dizhu:", state.observation_string(0))) % _SEATS


def _hands(state: Any) -> list[list[str]]:
    return [_cards(after("My hand", state.observation_string(seat))) for seat in range(_SEATS)]


def _played(state: Any) -> list[str]:
    return _cards(after("Played cards", state.observation_string(0)))


def _cards(text: str) -> list[str]:
    return [_NAMES.get(card, card) for card in _CARD.findall(text)]
