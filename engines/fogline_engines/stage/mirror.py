"""Records rebuilt from what a seat is sent, so that the rules' own code can run on a view.

All that the view does not tell is zero in them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fogline_engines.core.contract import View
from fogline_engines.kernels.jit import Record
from fogline_engines.stage.formats.cards import read_card
from fogline_engines.stage.rules.constants import COLOUR_NAMES
from fogline_engines.stage.rules.records import GAME, SEAT
from fogline_engines.stage.ruleset import book_of
from fogline_engines.stage.views import COUNTS, MARKS


def mirror_book(config: Mapping[str, Any], ids: set[int] | None = None) -> Record:
    """The cards of a public config: all, or only those with these ids."""
    cards = enumerate(config["cards"]["cards"], start=1)
    return book_of(read_card(card, n) for n, card in cards if ids is None or card["id"] in ids)[0]


def mirror_game(view: View, legal: Sequence[int] = ()) -> Record:
    game = np.zeros(1, GAME)[0]
    game["round"], game["legal_size"] = view["round"], len(legal)
    game["legal"][: len(legal)] = legal
    return game


def mirror_seat(view: View, number: int) -> Record:
    seat, shown = np.zeros(1, SEAT)[0], view["seats"][number]
    for name in COUNTS:
        seat[name] = shown[name]
    seat["trash_size"] = len(shown["trash"])
    for name in ("hand", "lives", "history"):
        cards = shown.get(name, ())
        seat[name][: len(cards)] = cards
    seat["bonus_hearts"] = [shown["bonus_hearts"].get(colour, 0) for colour in COLOUR_NAMES]
    for slot, member in enumerate(shown["stage"]):
        if member is not None:
            seat["stage"][slot] = member["card"]
            for name in ("bonus_blades", *MARKS):
                seat[name][slot] = member[name]
    return seat
