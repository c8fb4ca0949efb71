"""Hearts in words."""

import re
from collections.abc import Mapping
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.openspiel.displays.base import Display, after, card, listed, paragraphs, who

_SEATS, _CARDS, _PASSED = 4, 52, 3
_RANKS, _SUITS = "23456789TJQKA", "cdhs"


class Hearts(Display):
    def labels(self, state: Any, seat: int, actions: Any) -> list[str]:
        verb = "Pass" if len(state.history()) < _first_play(state) else "Play"
        return [f"{verb} {_card(action)}" for action in actions]

    def facts(self, state: Any, seat: int | None) -> View:
        """The history is the direction of the pass, the deal, the passes and the play."""
        history, first_play = state.full_history(), _first_play(state)
        direction, passes, plays = history[0].action, history[1 + _CARDS : first_play], []
        hands = [{it.action for it in history[1 + each : 1 + _CARDS : 4]} for each in range(_SEATS)]
        for move in passes:
            hands[move.player].remove(move.action)
            if len(history) >= first_play:
                hands[(move.player + direction) % _SEATS].add(move.action)
        for move in history[first_play:]:
            hands[move.player].remove(move.action)
            plays.append([move.player, _card(move.action)])
        by_suit = [sorted(hand, key=lambda it: (it % 4, it)) for hand in hands]
        return {
            "hands": [
                [*map(_card, hand)] if seat in (each, None) else None
                for each, hand in enumerate(by_suit)
            ],
            "pass_direction": direction,
            "tricks": [plays[at : at + _SEATS] for at in range(0, len(plays), _SEATS)],
            "points": [int(state.points(each)) for each in range(_SEATS)],
        }

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        hands = [
            f"{who(each, seat)}: {listed(hand)}"
            for each, hand in enumerate(view["hands"])
            if hand is not None
        ]
        passing, direction = [], view["pass_direction"]
        if seat is not None and direction and not view["over"]:
            passed, received = (
                re.findall(r"(\w)(\w)", after(f"{heading} Cards:", view["information_state"]))
                for heading in ("Passed", "Received")
            )
            to, by = who((seat + direction) % _SEATS), who((seat - direction) % _SEATS)
            passing.append(f"You pass {_PASSED} cards to {to}: {_named(passed)}")
            passing += [f"From {by} you got: {_named(received)}"] if received else []
        # The latest first, so that it stands beside the hand.
        tricks = [_trick(number, trick) for number, trick in enumerate(view["tricks"], 1)][::-1]
        points = ", ".join(f"{who(each, seat)}: {it}" for each, it in enumerate(view["points"]))
        return paragraphs(hands, tricks[:2], f"Points taken. {points}", passing, tricks[2:])


def _trick(number: int, plays: list[tuple[int, str]]) -> str:
    cards = ", ".join(f"{played} by {who(by)}" for by, played in plays)
    if len(plays) < _SEATS:
        return f"Trick {number}, so far: {cards}"
    led = plays[0][1][-1]
    taker, _ = max(plays, key=lambda play: (play[1][-1] == led, _NUMBERS[play[1]]))
    return f"Trick {number}, taken by {who(taker)}: {cards}"


def _first_play(state: Any) -> int:
    return 1 + _CARDS + (_SEATS * _PASSED if state.history()[0] else 0)


def _card(number: int) -> str:
    return card(_RANKS[number // 4], _SUITS[number % 4])


_NUMBERS = {_card(number): number for number in range(_CARDS)}


def _named(cards: list[tuple[str, str]]) -> str:
    return listed(card(*each) for each in cards)
