"""Answers for a page, worked out by the rules from the asker's own view."""

from collections.abc import Mapping
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.errors import EngineError
from fogline_engines.stage.mirror import mirror_book, mirror_game, mirror_seat
from fogline_engines.stage.refusals import refusal
from fogline_engines.stage.rules import moves, performance
from fogline_engines.stage.rules.constants import LIVE, SLOTS


def advise(config: Mapping[str, Any], seat: int, view: View, question: object) -> dict[str, Any]:
    if not isinstance(question, str) or question != "outlook":
        raise EngineError('the one question that Stage answers is "outlook"')
    game, me, shown = mirror_game(view), mirror_seat(view, seat), view["seats"][seat]
    book = mirror_book(config, {*shown["hand"], *shown["lives"], *me["stage"].tolist()})
    performance.gather_hearts(me, book)

    def missing(live: int) -> int:
        return int(performance.hearts_missing(game, me, book, live))

    hand: list[dict[str, Any]] = []
    for position, card in enumerate(shown["hand"]):
        if book["type"][card] == LIVE:
            reason = refusal(me, book, moves.SET_LIVE + position)
            hand.append({"missing": missing(card), "refusals": [reason]})
        else:
            plays = [moves.PLAY + SLOTS * position + slot for slot in range(SLOTS)]
            prices = [int(moves.price(me, book, position, slot)) for slot in range(SLOTS)]
            hand.append({"prices": prices, "refusals": [refusal(me, book, play) for play in plays]})
    return {
        "hand": hand,
        "lives": [{"missing": missing(live)} for live in shown["lives"]],
        "activations": [refusal(me, book, moves.ACTIVATE + slot) for slot in range(SLOTS)],
        "blades": int(performance.ready_blades(me, book)),
    }
