"""Pennies in words."""

from collections.abc import Mapping, Sequence
from typing import Any

from fogline_engines.core.contract import Action, View, Viewer
from fogline_engines.core.text import Text, check_length, folded

_SIDES = ("heads", "tails")
_ROUNDS_SHOWN = 16
_RULES = """\
# Pennies

In each of {rounds} rounds, every seat picks heads or tails at once. You get +1 if your pick is the
majority of the other seats' picks, −1 if it is not, and 0 if they split evenly. The highest total
wins.
"""


class PenniesText(Text):
    def rules_text(self, config: Mapping[str, Any]) -> str:
        return _RULES.format(rounds=config["rounds"])

    def view_text(self, config: Mapping[str, Any], viewer: Viewer, view: View) -> str:
        played = view["round"]
        lines = [f"You are seat {viewer}."] if isinstance(viewer, int) else []
        lines.append(f"{played} of {view['rounds']} rounds are played.")
        lines.append(f"Totals, from seat 0 on: {', '.join(map(str, view['totals']))}.")
        for number in range(max(played - _ROUNDS_SHOWN, 0), played):
            picks = zip(view["picks"][number], view["rewards"][number], strict=True)
            outcomes = ", ".join(f"{_SIDES[pick]} {reward:+}" for pick, reward in picks)
            lines.append(f"Round {number + 1}: {outcomes}.")
        return "\n".join(lines)

    def action_label(self, config: Mapping[str, Any], seat: int, view: View, action: Action) -> str:
        side: str = _SIDES[action]
        return side

    def read_action(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        text: str,
    ) -> object:
        check_length(text)
        said = folded(text).removeprefix("i ").removeprefix("pick ")
        for pick, side in enumerate(_SIDES):
            if said in (str(pick), side[0], side[:-1], side):
                return pick
        return super().read_action(config, seat, view, legal, text)
