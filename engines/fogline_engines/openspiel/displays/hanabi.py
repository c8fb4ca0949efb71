"""Hanabi in words."""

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

_COLORS = {"R": "red", "Y": "yellow", "G": "green", "W": "white", "B": "blue"}
#: A card, or XX for one's own, and the colors and ranks that the hints leave open for it.
_CARD = re.compile(r"(..) \|\| ..\|([A-Z]*)(\d*)")


class Hanabi(Display):
    moves_are_open = True

    def label(self, state: Any, seat: int, theirs: str) -> str:
        verb, *words = theirs.strip("()").split()
        if verb != "Reveal":
            return f"{verb} card {int(words[0]) + 1}"
        _, offset, _, value = words
        told = who((seat + int(offset)) % state.num_players())
        return f"Hint {_COLORS.get(value, value)} to {told}"

    def reported(self, state: Any, seat: int, label: str) -> str:
        text, (verb, *words) = str(state), label.split()
        hands = [[face for face, *_ in cards] for cards in _hands(text)]
        if verb == "Hint":
            value, hand = words[0][0].upper(), hands[int(words[-1])]
            places = [str(place) for place, face in enumerate(hand, 1) if value in face]
            return f"{label} (card{'s' * (len(places) > 1)} {', '.join(places)})"
        face = hands[seat][int(words[-1]) - 1]
        is_next = f"{face[0]}{int(face[1]) - 1}" in after("Fireworks:", text).split()
        return f"{label} ({face}{', a life lost' * (verb == 'Play' and not is_next)})"

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        text = view["state" if seat is None else "observation"]
        fireworks = (f"{_COLORS[it[0]]} {it[1:]}" for it in after("Fireworks:", text).split())
        table = [
            f"Fireworks: {', '.join(fireworks)}",
            f"Lives: {after('Life tokens:', text)}. Hints: {after('Info tokens:', text)}. "
            f"Deck: {after('Deck size:', text)} cards.",
            f"Discards: {listed(sorted(after('Discards:', text).split()))}",
        ]
        hands = []
        # A seat is told the hands in the order of play, from its own.
        for offset, hand in enumerate(_hands(text)):
            faces = listed(face.replace("XX", "??") for face, *_ in hand)
            hinted = [
                f"  Card {place} may be {colors} {ranks}"
                for place, (_, colors, ranks) in enumerate(hand, 1)
                if len(colors) < config["colors"] or len(ranks) < config["ranks"]
            ]
            hands += [f"{who(((seat or 0) + offset) % view['seats'], seat)}: {faces}", *hinted]
        # One round: what has happened since the seat's own move.
        return paragraphs(table, latest_moves(view["moves"][-view["seats"] :], seat), hands)


def _hands(text: str) -> list[list[tuple[str, str, str]]]:
    return [_CARD.findall(hand) for hand in after("Hands:", text, "Deck size").split("-----")]
