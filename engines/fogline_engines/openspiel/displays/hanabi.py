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

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        text = view["state" if seat is None else "observation"]
        fireworks = (f"{_COLORS[color]} {top}" for color, top in after("Fireworks:", text).split())
        table = [
            f"Fireworks: {', '.join(fireworks)}",
            f"Lives: {after('Life tokens:', text)}. Hints: {after('Info tokens:', text)}. "
            f"Deck: {after('Deck size:', text)} cards.",
            f"Discards: {listed(sorted(after('Discards:', text).split()))}",
        ]
        hands = []
        # A seat is told the hands in the order of play, from its own.
        for offset, hand in enumerate(after("Hands:", text, "Deck size").split("-----")):
            cards = [
                f"  Card {place}: {face.replace('XX', '??')}   may be {colors:5} {ranks}"
                for place, (face, colors, ranks) in enumerate(_CARD.findall(hand), 1)
            ]
            hands.append([f"{who(((seat or 0) + offset) % view['seats'], seat)}:", *cards])
        return paragraphs(table, *hands, latest_moves(view["moves"], seat))
