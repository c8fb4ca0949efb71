"""A Pennies bot that sides with whatever most of the others picked last round."""

from fogline_client import Bot, Turn


class Follower(Bot):
    def act(self, turn: Turn) -> int:
        if not turn.view["picks"]:
            return 1
        others = list(turn.view["picks"][-1])
        del others[turn.seat]
        return int(2 * sum(others) > len(others))
