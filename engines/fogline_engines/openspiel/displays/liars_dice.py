"""Liar's Dice in words."""

from collections.abc import Mapping
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.openspiel.displays.base import Display, latest_moves, paragraphs, who


class LiarsDice(Display):
    moves_are_open = True

    def label(self, state: Any, seat: int, theirs: str) -> str:
        return "Call liar" if theirs == "Liar" else f"Bid {theirs.replace('-', ' x ')}"

    def short_forms(self, label: str) -> list[str]:
        rest = label.partition(" ")[2]
        joined = rest.replace(" ", "")
        return [rest, joined, f"bid {joined}"] if label.startswith("Bid") else [rest]

    def facts(self, state: Any, seat: int | None) -> View:
        def dice(of: int) -> list[int] | None:
            if seat in (of, None) or state.is_terminal():
                return [int(die) for die in state.information_state_string(of).split()[0]]
            return None

        return {"dice": [dice(0), dice(1)]}

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        cups = [
            f"{who(each, seat)}: {' '.join(map(str, dice or '?' * config['numdice']))}"
            for each, dice in enumerate(view["dice"])
        ]
        wild = f"A {config['dice_sides']} counts as any face."
        return paragraphs(["Dice:", *cups, wild], latest_moves(view["moves"], seat))
