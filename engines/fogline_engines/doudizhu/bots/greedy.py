"""The `greedy` house bot, whose order of preference is also the hints that people get."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from fogline_engines.core.contract import HouseBot, View
from fogline_engines.doudizhu.actions import BID_IDS
from fogline_engines.doudizhu.bots.splitting import hand_cost
from fogline_engines.doudizhu.bots.tactics import move_penalty
from fogline_engines.doudizhu.rules.auction import MAX_BID, NO_BID
from fogline_engines.doudizhu.rules.cards import from_text
from fogline_engines.doudizhu.rules.play import Ids, Tables
from fogline_engines.doudizhu.views import known_table
from fogline_engines.kernels.jit import cpu_kernel, wide


class GreedyBot(HouseBot):
    def act(self, view: View, legal: Sequence[int] | None) -> int:
        assert legal is not None
        if view["phase"] == "play":
            return ranked(view, legal)[0]
        # With two decks, bombs decide more than anything else: bid one less than are in hand.
        bombs = sum(copies >= 4 for copies in Counter(view["hand"]).values())
        bid = BID_IDS[min(max(bombs - 1, NO_BID), MAX_BID)]
        return bid if bid in legal else BID_IDS[0]


def ranked(view: View, legal: Sequence[int]) -> list[int]:
    """The legal moves of the seat whose view this is, the best first."""
    ids = np.array(legal, dtype=np.int32)
    penalties = np.empty_like(ids)
    _judge(known_table(view).array, ids, hand_cost(from_text(view["hand"])), penalties)
    return [legal[place] for place in penalties.argsort(kind="stable")]


@cpu_kernel
def _judge(tables: Tables, ids: Ids, cost: int, penalties: Ids) -> None:
    for place in range(len(ids)):
        penalties[place] = move_penalty(tables[0], wide(ids[place]), cost)
