"""What any game shows in words, and the words that games share."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from fogline_engines.core.contract import View

SUITS = {"s": "♠", "h": "♥", "d": "♦", "c": "♣"}
_MOVES_SHOWN = 6


class Display:
    """`state` is OpenSpiel's. `seat` is None for a viewer who sees everything."""

    #: Whether the rules show every seat's moves to all seats. Their views then list them.
    moves_are_open = False

    def labels(self, state: Any, seat: int, actions: Sequence[int]) -> list[str]:
        return [self.label(state, seat, state.action_to_string(seat, each)) for each in actions]

    def label(self, state: Any, seat: int, theirs: str) -> str:
        """From OpenSpiel's label for an action."""
        return theirs

    def short_forms(self, label: str) -> list[str]:
        """What else may be typed for a label, in lower case."""
        return []

    def reported(self, state: Any, seat: int, label: str) -> str:
        """An open move that is about to be made, with what it shows to every seat."""
        return label

    def abridged(self, labels: list[str]) -> list[str]:
        """The labels as a prompt lists them."""
        return labels

    def facts(self, state: Any, seat: int | None) -> View:
        """What a view has besides OpenSpiel's strings."""
        return {}

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        if "state" not in view:
            strings = (view.get(field) for field in ("observation", "information_state"))
            return "\n\n".join(dict.fromkeys(text.strip("\n") for text in strings if text))
        played = [(move["seat"], move["label"]) for move in view["last"]]
        return paragraphs(view["state"], latest_moves(played, seat))


def who(seat: int | None, viewer: int | None = None) -> str:
    return "Chance" if seat is None else f"Seat {seat}" + " (you)" * (seat == viewer)


def card(rank: str, suit: str) -> str:
    return rank.replace("T", "10") + SUITS[suit.lower()]


def listed(items: Iterable[str]) -> str:
    return " ".join(items) or "none"


def latest_moves(moves: Sequence[Sequence[Any]], viewer: int | None) -> list[str]:
    lines = [f"  {who(seat, viewer)}: {label}" for seat, label in moves[-_MOVES_SHOWN:]]
    return ["Latest moves:", *lines] if lines else []


def paragraphs(*parts: str | Sequence[str]) -> str:
    """Each part is a text, or its lines."""
    texts = (part if isinstance(part, str) else "\n".join(part) for part in parts)
    return "\n\n".join(text.strip("\n") for text in texts if text)


def after(heading: str, text: str, until: str = "\n") -> str:
    """What follows a heading in one of OpenSpiel's strings. Empty if the heading is not there."""
    return text.partition(heading)[2].partition(until)[0].strip()
