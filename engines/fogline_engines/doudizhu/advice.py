"""Answers for a person at the table: action ids, what the picked cards are, and hints."""

from collections.abc import Sequence

from fogline_engines.core.contract import View
from fogline_engines.doudizhu.actions import BID_IDS, check_move, read_cards, read_id
from fogline_engines.doudizhu.bots.greedy import ranked
from fogline_engines.doudizhu.rules.cards import LETTERS, to_text, without
from fogline_engines.doudizhu.rules.moves import MOVES, PASS
from fogline_engines.doudizhu.views import describe, known_table
from fogline_engines.errors import EngineError, IllegalAction

MAX_HINTS = 12


def advise(view: View, legal: Sequence[int] | None, question: object) -> View:
    if isinstance(question, str) and question == "ids":
        return {"pass": PASS, "bids": list(BID_IDS)}
    if view["phase"] != "play" or view["to_act"] != view["seat"] or not legal:
        raise EngineError("there is advice only for a seat that is to play cards")
    match question:
        case {"cards": cards}:
            return _judge(view, cards) | {"within": _longest_within(cards, legal)}
        case "hints":
            in_some_move = "".join(to_text(MOVES[move].packed) for move in legal)
            return {
                "hints": [describe(move) for move in ranked(view, legal)[:MAX_HINTS]],
                "usable": "".join(letter for letter in LETTERS if letter in in_some_move),
            }
    raise EngineError('a question is "hints", "ids" or {"cards": "33344"}')


def _judge(view: View, cards: object) -> View:
    """The move that the cards make, if any, and why it may not be played, if it may not."""
    move = None
    try:
        action_id = read_id(cards)
        move = describe(action_id) if action_id < len(MOVES) else None
        check_move(known_table(view), action_id)
    except IllegalAction as refusal:
        return {"move": move, "refusal": str(refusal)}
    return {"move": move, "refusal": None}


def _longest_within(cards: object, legal: Sequence[int]) -> View | None:
    """The longest legal move that can be made of the cards, such as a straight among spares."""
    try:
        picked = read_cards(cards)
    except IllegalAction:
        return None
    held = [MOVES[m] for m in legal if m != PASS and not without(MOVES[m].packed, picked)]
    return describe(max(held, key=lambda move: move.size).id) if held else None
