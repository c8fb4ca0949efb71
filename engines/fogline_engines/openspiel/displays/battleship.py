"""Battleship in words."""

import re
from collections.abc import Mapping
from string import ascii_uppercase
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.openspiel.displays.base import Display, paragraphs, who
from fogline_engines.openspiel.options import numbers_in

_OUTCOMES = {"W": "a miss", "H": "a hit", "S": "a hit, and the ship has sunk"}
_MARKS = {" ": ".", "*": "o", "@": "o", "#": "X"}


class Battleship(Display):
    def label(self, state: Any, seat: int, theirs: str) -> str:
        cell = _cell(*re.findall(r"\d+", theirs)[-2:])
        if "shoot" in theirs:
            return f"Shoot {cell}"
        return f"Place {'across' if 'horizontally' in theirs else 'down'} from {cell}"

    def short_forms(self, label: str) -> list[str]:
        verb, *words = label.lower().split()
        return words if verb == "shoot" else [f"{words[0]} {words[2]}", f"{words[2]} {words[0]}"]

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        key = "# is a ship, X a hit and o a miss."
        if seat is None:
            return paragraphs(_side_by_side(*_grids(view["state"], who(0), who(1))), key)
        fleet, targets = _grids(view["observation"], "Your fleet", "Your shots")
        history, sizes = view["information_state"], numbers_in(config["ship_sizes"])
        placed = len(re.findall("/[hv]_", history))
        shots = re.findall(r"/shot_(\d+)_(\d+):(.)", history)
        if placed < len(sizes):
            task = f"Place ship {placed + 1} of {len(sizes)}, which is {sizes[placed]} long."
            return paragraphs(task, fleet, key)
        # Any later shot at a wreck is answered with "sunk" too.
        firsts = {(row, column): outcome for row, column, outcome in reversed(shots)}
        sunk, left = [*firsts.values()].count("S"), config["num_shots"] - len(shots)
        news = [f"Shots left: {left}. Ships that you sank: {sunk} of {len(sizes)}."]
        for row, column, outcome in shots[-1:]:
            news.append(f"Your last shot, at {_cell(row, column)}, was {_OUTCOMES[outcome]}.")
        for row, column in re.findall(r"/oppshot_(\d+)_(\d+)", history)[-1:]:
            news.append(f"Their last shot was at {_cell(row, column)}.")
        lengths = f"The ships are {', '.join(map(str, sizes))} long."
        return paragraphs(news, _side_by_side(targets, fleet), [key, lengths])


def _cell(row: str, column: str) -> str:
    return f"{ascii_uppercase[int(column)]}{int(row) + 1}"


def _grids(text: str, *titles: str) -> list[list[str]]:
    """The lines of the two boards in one of OpenSpiel's strings."""
    rows = re.findall(r"\|(.*)\|", text)
    height, boards = len(rows) // 2, []
    for title, board in zip(titles, (rows[:height], rows[height:]), strict=True):
        lines = [title, "   " + " ".join(ascii_uppercase[: len(board[0])])]
        for number, row in enumerate(board, 1):
            marks = (_MARKS.get(mark, "X" if mark.isupper() else "#") for mark in row)
            lines.append(f"{number:2} {' '.join(marks)}")
        boards.append(lines)
    return boards


def _side_by_side(*boards: list[str]) -> list[str]:
    width = max(map(len, boards[0]))
    return [f"{left:{width}}   {right}" for left, right in zip(*boards, strict=True)]
