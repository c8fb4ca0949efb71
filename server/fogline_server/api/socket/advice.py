"""Answers to `ask`. They come from messages that the asker already has, so they leak nothing."""

import logging

from fogline_client.wire import Message
from fogline_engines import EngineError, get_game
from fogline_engines.core.interfaces import Advisor
from fogline_server.errors import Refusal
from fogline_server.matches.commands import Ask

log = logging.getLogger("fogline")


def check_may_ask(start: Message | None, turn: Message | None) -> None:
    if start is None or turn is None or turn["type"] != "turn":
        raise Refusal("not_your_turn", "you may ask only when you are to act")


def advise(ask: Ask, start: Message, turn: Message) -> Message:
    game = get_game(start["game"], start["rules_version"])
    if not isinstance(game, Advisor):
        raise Refusal("bad_message", f"{game.name} answers no questions")
    try:
        answer = game.advise(
            start["config"], start["seat"], turn["view"], turn.get("legal"), ask.question
        )
    except EngineError as refusal:
        raise Refusal("bad_message", str(refusal)) from None
    except Exception:
        log.exception("match %s: the engine failed to answer a question", ask.match)
        raise Refusal("bad_message", "the game could not read that question") from None
    return {"type": "answer", "match": ask.match, "id": ask.id, "answer": answer}
