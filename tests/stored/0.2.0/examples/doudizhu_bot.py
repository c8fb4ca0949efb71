"""A Dou Dizhu bot that plays its longest move, saves its bombs, and never beats a partner."""

from fogline_client import Bot, Turn
from fogline_engines.doudizhu import MOVES


class Shedder(Bot):
    def act(self, turn: Turn) -> int | str:
        view, to_beat = turn.view, turn.view["to_beat"]
        from_partner = to_beat and view["landlord"] not in (turn.seat, to_beat["seat"])
        if view["phase"] == "bidding" or from_partner:
            return "pass"
        moves = [MOVES[action] for action in turn.legal]
        saving = min(view["sizes"]) > 8
        return max(moves, key=lambda m: (not (saving and m.type == "bomb"), m.size, -m.key)).id
