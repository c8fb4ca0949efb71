"""Poker in words: hold'em and the rest of `universal_poker`, and Leduc."""

import re
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.openspiel.displays.base import Display, after, card, listed, paragraphs, who

_FOLD, _CALL = 0, 1
_SIZED = re.compile(r"(Bet|Raise by) \d+")
#: Leduc has one rank more than it has seats. The highest is the king.
_LEDUC_RANKS = "3456789TJQK"


class Poker(Display):
    moves_are_open = True
    round_names: Sequence[str] = ("Round 1", "Round 2", "Round 3", "Round 4")

    def labels(self, state: Any, seat: int, actions: Sequence[int]) -> list[str]:
        spent, stack = self._spent(state), self._stacks(state)[seat]
        owed = max(spent) - spent[seat]

        def label(action: int) -> str:
            if action == _FOLD:
                return "Fold"
            if action == _CALL:
                return f"Call {min(owed, stack or owed)}" if owed else "Check"
            is_a_total = state.action_to_string(seat, action).endswith(f"Bet{action}")
            total = action if is_a_total else self._spent(state.child(action))[seat]
            if total - spent[seat] == stack:
                return f"All in ({stack})"
            return f"{'Raise by' if owed else 'Bet'} {total - max(spent)}"

        return [label(action) for action in actions]

    def short_forms(self, label: str) -> list[str]:
        return {"Call": ["call"], "All": ["all-in"]}.get(label.split()[0], [])

    def abridged(self, labels: list[str]) -> list[str]:
        sized = [label for label in labels if _SIZED.fullmatch(label)]
        if len(sized) < 5:
            return labels
        verb, _, low = sized[0].rpartition(" ")
        span = f"{verb} N, where N is from {low} to {sized[-1].rpartition(' ')[2]}"
        return [*labels[: labels.index(sized[0])], span, *labels[labels.index(sized[-1]) + 1 :]]

    def facts(self, state: Any, seat: int | None) -> View:
        seats = range(state.num_players())
        folded = {move.player for move in state.full_history() if move.action == _FOLD}
        staying = [each for each in seats if each not in folded]
        shown = staying if state.is_terminal() and len(staying) > 1 else []
        return {
            "hands": [
                self._hand(state, each) if seat in (each, None) or each in shown else None
                for each in seats
            ],
            "board": self._board(state),
            "spent": self._spent(state),
            "stacks": self._stacks(state),
            "folded": [each in folded for each in seats],
            "moves_by_round": self._moves_by_round(state),
        }

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        table = [f"Board: {listed(view['board'])}", f"Pot: {sum(view['spent'])}"]
        if seat is not None:
            table.insert(0, f"Your cards: {listed(view['hands'][seat])}")
        seats = []
        for each, hand in enumerate(view["hands"]):
            parts = [listed(hand)] if hand and each != seat else []
            parts.append(f"{view['spent'][each]} in the pot")
            if (stack := view["stacks"][each]) is not None:
                parts.append(f"{stack} left")
            if view["folded"][each]:
                parts.append("folded")
            seats.append(f"{who(each, seat)}: {', '.join(parts)}")
        moves, betting = iter(view["moves"]), []
        for name, count in zip(self.round_names, view["moves_by_round"], strict=False):
            lines = [f"  {who(by, seat)}: {label}" for by, label in islice(moves, count)]
            betting += [f"{name}:", *lines] if lines else []
        return paragraphs(table, seats, betting)

    def _hand(self, state: Any, seat: int) -> list[str]:
        return _cards(_field(state, "Private", seat))

    def _board(self, state: Any) -> list[str]:
        return _cards(_field(state, "Public"))

    def _spent(self, state: Any) -> list[int]:
        return _numbers(after("[PlayerContribution:", state.observation_string(0), "]"))

    def _stacks(self, state: Any) -> Sequence[int | None]:
        """None, in a limit game."""
        if state.get_game().get_parameters()["betting"] == "limit":
            return [None] * state.num_players()
        return _numbers(_field(state, "Money"))

    def _moves_by_round(self, state: Any) -> list[int]:
        return [len(re.findall("[fcr]", each)) for each in _field(state, "Sequences").split("|")]


class Holdem(Poker):
    round_names = ("Before the flop", "Flop", "Turn", "River")


class Leduc(Poker):
    def _hand(self, state: Any, seat: int) -> list[str]:
        return [self._card(state, state.private_card(seat))]

    def _board(self, state: Any) -> list[str]:
        return [self._card(state, state.public_card())] if state.public_card() >= 0 else []

    def _spent(self, state: Any) -> list[int]:
        return _numbers(after("[Ante:", state.observation_string(0), "]"))

    def _stacks(self, state: Any) -> Sequence[int | None]:
        return [None] * state.num_players()

    def _moves_by_round(self, state: Any) -> list[int]:
        return [len(state.round1()), len(state.round2())]

    def _card(self, state: Any, number: int) -> str:
        has_suits = not state.get_game().get_parameters()["suit_isomorphism"]
        rank, suit = divmod(number, 2) if has_suits else (number, 0)
        return card(_LEDUC_RANKS[rank - state.num_players() - 1], "sh"[suit])


def _field(state: Any, name: str, seat: int = 0) -> str:
    return after(f"[{name}:", state.information_state_string(seat), "]")


def _cards(text: str) -> list[str]:
    return [card(rank, suit) for rank, suit in re.findall("(.)(.)", text)]


def _numbers(text: str) -> list[int]:
    return [int(number) for number in text.split()]
