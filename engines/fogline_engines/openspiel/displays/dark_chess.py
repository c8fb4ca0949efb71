"""Dark chess in words."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from fogline_engines.core.contract import View
from fogline_engines.openspiel.displays.base import Display, listed, paragraphs

_SIZE, _FILES = 8, "abcdefgh"
_ARMY = Counter("KQRRBBNNPPPPPPPP")


class DarkChess(Display):
    def labels(self, state: Any, seat: int, actions: Sequence[int]) -> list[str]:
        """As in e2e4, which is easier to find and to type than OpenSpiel's algebraic notation."""
        import pyspiel

        board = pyspiel.load_game("chess").new_initial_state(str(state)).board()
        return [pyspiel.chess.action_to_move(action, board).to_lan() for action in actions]

    def describe(self, config: Mapping[str, Any], seat: int | None, view: View) -> str:
        pieces, mover, *_ = view["state" if seat is None else "observation"].split()
        ranks = re.sub(r"\d", lambda empty: "." * int(empty[0]), pieces).split("/")
        way = -1 if _is_black(seat) else 1
        rows = [f"{_SIZE - at}  {' '.join(rank[::way])}" for at, rank in enumerate(ranks)][::way]
        notes = ["White's pieces are in capitals."]
        news = [] if view["over"] else [f"{'White' if mover == 'w' else 'Black'} is to move."]
        if seat is not None:
            notes = [f"You are {'Black' if _is_black(seat) else 'White'}.", *notes, "? is unseen."]
            news.insert(0, f"You have lost: {_lost(pieces, seat)}.")
        return paragraphs([*rows, f"   {' '.join(_FILES[::way])}"], [" ".join(notes), *news])


def _lost(pieces: str, seat: int) -> str:
    """A piece more than the army began with stands for a pawn that was promoted."""
    own = Counter(filter(str.isupper, pieces.swapcase() if _is_black(seat) else pieces))
    lost = _ARMY - own - Counter(P=(own - _ARMY).total())
    return listed(it.lower() if _is_black(seat) else it for it in lost.elements())


def _is_black(seat: int | None) -> bool:
    """OpenSpiel gives White to the second player."""
    return seat == 0
