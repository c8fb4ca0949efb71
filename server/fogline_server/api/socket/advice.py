"""Answers to `ask`. They come from messages that the asker already has, so they leak nothing."""

import logging

import orjson

from fogline_client.wire import Message, to_json
from fogline_engines import EngineError, View, get_game
from fogline_engines.core.interfaces import Advisor
from fogline_engines.core.text import Text, check_length
from fogline_server.errors import Refusal
from fogline_server.matches.commands import Ask
from fogline_server.matches.replays.text import checked_text

log = logging.getLogger("fogline")


def check_may_ask(start: Message | None, turn: Message | None) -> None:
    if start is None or turn is None or turn["type"] != "turn":
        raise Refusal("not_your_turn", "you may ask only when you are to act")


def advise(ask: Ask, start: Message, turn: Message) -> Message:
    game = get_game(start["game"], start["rules_version"])
    sent = start["config"], start["seat"], turn["view"], turn.get("legal")
    try:
        if ask.to == "text" and start.get("games"):
            raise EngineError("a series has no text")
        if ask.to == "text" and isinstance(game, Text):
            answer = _from_text(game, *sent, ask.question)
        elif ask.to == "advisor" and isinstance(game, Advisor):
            answer = game.advise(*sent, ask.question)
        else:
            lack = "has no text" if ask.to == "text" else "answers no questions"
            raise EngineError(f"{game.name} {lack}")
    except EngineError as refusal:
        raise Refusal("bad_message", str(refusal)) from None
    except Exception:
        log.exception("match %s: the engine failed to answer a question", ask.match)
        raise Refusal("bad_message", "the game could not read that question") from None
    return {"type": "answer", "match": ask.match, "id": ask.id, "answer": answer}


def _from_text(
    game: Text, config: Message, seat: int, view: View, legal: list[int] | None, question: object
) -> Message:
    match question:
        case "turn":
            labels = game.action_labels(config, seat, view, legal) if legal else []
            return {
                "view": checked_text(game.view_text(config, seat, view)),
                "labels": [checked_text(it) for it, _ in zip(labels, legal or (), strict=True)],
                "help": checked_text(game.action_help(config, seat, view, legal)),
            }
        case {"read": str(text)}:
            check_length(text)
            action = game.read_action(config, seat, view, legal, text)
            return {"action": orjson.loads(to_json(action))}
    raise EngineError('a question to the text is "turn" or {"read": "what was typed"}')
