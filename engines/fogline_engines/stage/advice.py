"""Answers for a page, worked out by the rules from the asker's own view."""

from collections.abc import Mapping
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.errors import EngineError
from fogline_engines.stage.actions import refusal
from fogline_engines.stage.rules import moves, performance
from fogline_engines.stage.rules.constants import DECK_SIZE, LIVE, SLOTS
from fogline_engines.stage.views import known_card_table, known_seat, known_shared


def advise(config: Mapping[str, Any], seat: int, view: View, question: object) -> dict[str, Any]:
    match question:
        case "outlook":
            return _prices_and_refusals(config, seat, view)
        case "ids":
            return _action_ids()
    raise EngineError('a question is "outlook" or "ids"')


def _action_ids() -> dict[str, Any]:
    """The same at every turn. `play` and `set_live` are by position in the hand."""
    positions, slots = range(DECK_SIZE), range(SLOTS)
    return {
        "pass": moves.PASS,
        "play": [[moves.play_id(position, slot) for slot in slots] for position in positions],
        "activate": [moves.ACTIVATE + slot for slot in slots],
        "set_live": [moves.SET_LIVE + position for position in positions],
    }


def _prices_and_refusals(config: Mapping[str, Any], seat: int, view: View) -> dict[str, Any]:
    shared, me, shown = known_shared(view), known_seat(view, seat), view["seats"][seat]
    card_table = known_card_table(config, {*shown["hand"], *shown["lives"], *me["stage"].tolist()})
    performance.gather_hearts(me, card_table)

    def shortfalls(live: int, position: int) -> dict[str, int]:
        """Alone, and once the lives that are set before `position` have been tried."""
        tried, performer = known_shared(view), me.copy()
        performer["lives_size"] = position
        performance.try_lives(tried, performer, card_table, None)
        return {
            "missing": int(performance.hearts_missing(shared, me, card_table, live)),
            "missing_in_order": int(performance.hearts_missing(tried, me, card_table, live)),
        }

    hand: list[dict[str, Any]] = []
    for position, card in enumerate(shown["hand"]):
        if card_table["type"][card] == LIVE:
            reason = refusal(me, card_table, moves.SET_LIVE + position)
            hand.append(shortfalls(card, len(shown["lives"])) | {"refusals": [reason]})
        else:
            plays = [moves.play_id(position, slot) for slot in range(SLOTS)]
            prices = [int(moves.price(me, card_table, position, slot)) for slot in range(SLOTS)]
            hand.append(
                {"prices": prices, "refusals": [refusal(me, card_table, play) for play in plays]}
            )
    return {
        "hand": hand,
        "lives": [shortfalls(live, position) for position, live in enumerate(shown["lives"])],
        "activations": [refusal(me, card_table, moves.ACTIVATE + slot) for slot in range(SLOTS)],
        "blades": int(performance.ready_blades(me, card_table)),
    }
