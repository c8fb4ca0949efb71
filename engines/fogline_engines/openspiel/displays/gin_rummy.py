"""Gin Rummy in words."""

import re
from collections.abc import Mapping
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.openspiel.displays.base import (
    Display,
    after,
    card,
    latest_moves,
    listed,
    paragraphs,
    who,
)

_CARD = re.compile("([A2-9TJQK])([scdh])")
_PHASES = {
    "FirstUpcard": "Take the first upcard, or pass.",
    "Draw": "Draw a card.",
    "Discard": "Discard a card, or knock if you may.",
    "Knock": "You have knocked. Discard, lay down your melds, and then pass.",
    "Layoff": "Lay off cards on the knocker's melds and pass. Then lay down your melds and pass.",
    "Wall": "The stock has run out. Knock with the upcard if you may, or pass for a draw.",
}


class GinRummy(Display):
    moves_are_open = True

    def label(self, state: Any, seat: int, theirs: str) -> str:
        move = after("Action:", theirs)
        if not re.fullmatch(f"({_CARD.pattern})+", move):
            return move
        cards = _cards(move)
        if len(cards) > 1:
            return f"Meld {listed(cards)}"
        return f"{'Lay off' if state.current_phase().name == 'LAYOFF' else 'Discard'} {cards[0]}"

    def reported(self, state: Any, seat: int, label: str) -> str:
        if label != "Draw upcard":
            return label
        return f"{label} ({listed(_cards(after('Upcard:', str(state))))})"

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        text = view["state" if seat is None else "observation"]
        table = [
            f"Upcard: {listed(_cards(after('Upcard:', text)))}",
            f"Under it, from the bottom: {listed(_cards(after('Discard pile:', text)))}",
            f"Stock: {after('Stock size:', text, ' U')} cards",
            f"A knock needs deadwood of {after('Knock card:', text)} or less.",
        ]
        seats = [_hand(text, each, seat) for each in (0, 1)]
        task = _PHASES[after("Phase:", text)] if view.get("labels") else ""
        return paragraphs(task, *seats, table, latest_moves(view["moves"][-3:], seat))


def _hand(text: str, of: int, seat: int | None) -> list[str]:
    part = text.partition(f"Player{of}:")[2].partition("Stock size")[0]
    lines = [f"  {listed(cards)}" for row in re.findall(r"\|.*\|", part) if (cards := _cards(row))]
    if deadwood := after("Deadwood=", part):
        lines.append(f"  Deadwood: {deadwood}")
    if melds := after("Layed melds:", part).split():
        lines.append(f"  Melds: {', '.join(listed(_cards(meld)) for meld in melds)}")
    if laid_off := after("Layoffs:", part):
        lines.append(f"  Laid off: {listed(_cards(laid_off))}")
    return [f"{who(of, seat)}:", *lines] if lines else []


def _cards(text: str) -> list[str]:
    return [card(rank, suit) for rank, suit in _CARD.findall(text)]
