"""Kuhn poker in words."""

from collections.abc import Mapping
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.openspiel.displays.base import Display, latest_moves, paragraphs, who

#: There is one card more than there are seats. The highest is the king.
_RANKS = ("3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")


class KuhnPoker(Display):
    moves_are_open = True

    def label(self, state: Any, seat: int, theirs: str) -> str:
        if "b" in state.information_state_string(seat):
            return "Call" if theirs == "Bet" else "Fold"
        return "Bet" if theirs == "Bet" else "Check"

    def facts(self, state: Any, seat: int | None) -> View:
        seats = state.num_players()
        dealt = enumerate(state.history()[:seats])
        return {
            "cards": [_RANKS[it - seats - 1] if seat in (to, None) else None for to, it in dealt]
        }

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        cards = [f"{who(each, seat)}: {it or '?'}" for each, it in enumerate(view["cards"])]
        return paragraphs(["Cards:", *cards], latest_moves(view["moves"], seat))
