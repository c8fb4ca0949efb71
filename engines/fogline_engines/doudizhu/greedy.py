"""The `greedy` house bot, whose order of preference is also the hints that people get."""

from collections.abc import Sequence

from fogline_engines.contract import HouseBot, View
from fogline_engines.doudizhu.actions import BID_IDS
from fogline_engines.doudizhu.cards import from_text
from fogline_engines.doudizhu.moves import ID_OF_CARDS, MOVES, PASS, Move, is_bomb
from fogline_engines.doudizhu.splitting import BURDEN, TURN, burden_of
from fogline_engines.doudizhu.table import SEATS

#: The heaviest hands of 25 cards that are worth a bid of 1, 2 and 3.
_WORTH_A_BID = (150, 75, 0)
#: An opponent with this many cards may go out on the next lead or two.
_NEARLY_OUT = 7
_DECISIVE = 100 * TURN


class GreedyBot(HouseBot):
    def act(self, view: View, legal: Sequence[int] | None) -> int:
        assert legal is not None
        return ranked(view, legal)[0]


def ranked(view: View, legal: Sequence[int]) -> list[int]:
    """The legal ids of the seat whose view this is, the best first."""
    if view["phase"] == "bidding":
        burden = burden_of(from_text(view["hand"]))
        worth = BID_IDS[sum(burden <= limit for limit in _WORTH_A_BID)]
        return sorted(legal, key=lambda bid: (bid > worth, -bid if bid <= worth else bid))
    return sorted(legal, key=_Judge(view).regret)


class _Judge:
    def __init__(self, view: View) -> None:
        self._seat, self._landlord = view["seat"], view["landlord"]
        self._sizes, self._to_beat = view["sizes"], view["to_beat"]
        self._hand = from_text(view["hand"])
        self._burden = burden_of(self._hand)
        self._opponents_sizes = [
            size for seat, size in enumerate(self._sizes) if not self._is_ally(seat)
        ]

    def regret(self, move_id: int) -> float:
        """Lower is better. A pass has none."""
        if move_id == PASS:
            return 0
        move = MOVES[move_id]
        rest = self._hand - move.packed
        if not rest:
            return -_DECISIVE
        left = burden_of(rest)
        if self._to_beat is None:
            return self._of_leading(move, left)
        if self._is_ally(self._to_beat["seat"]):
            return self._of_overtaking(move, left)
        return self._of_beating(move, left)

    def _of_leading(self, move: Move, left: int) -> float:
        """Keep to the best split, and shed its weakest part while the lead is ours."""
        burden = int(BURDEN[move.id])
        if self._runs_out_after(move) and burden < 0:
            return -_DECISIVE / 2
        damage = left + burden - self._burden
        regret = 3 * damage - burden / 2 - 4 * move.size + 4 * move.key
        if is_bomb(move.id):
            return regret + 5 * TURN
        if move.size in self._opponents_sizes:  # it may be all that they need, so play high
            return regret + 3 * TURN - 20 * move.key
        next_seat = (self._seat + 1) % SEATS
        if self._is_ally(next_seat) and self._sizes[next_seat] == move.size == 1:
            return move.key - _DECISIVE / 4
        return regret

    def _of_overtaking(self, move: Move, left: int) -> float:
        """Go over a partner only to shed a weak move, and only if the landlord is yet to answer."""
        partner = self._to_beat["seat"]
        landlord_passed = (self._landlord - partner) % SEATS < (self._seat - partner) % SEATS
        if landlord_passed or is_bomb(move.id):
            return _DECISIVE + move.id
        if self._sizes[self._landlord] == move.size:  # keep the landlord from going out on it
            return -move.key
        if self._sizes[partner] <= _NEARLY_OUT:
            return _DECISIVE + move.id
        return left - self._burden + TURN / 2

    def _of_beating(self, move: Move, left: int) -> float:
        """Pay for the lead, and the more the closer an opponent is to going out."""
        leader_size = self._sizes[self._to_beat["seat"]]
        price = left - self._burden
        if is_bomb(move.id):
            can_run_out = left <= 0 or self._runs_out_after(move)
            if leader_size > _NEARLY_OUT and not can_run_out:
                return price + 5 * TURN
            return price / 10 - TURN / 2
        if move.size in self._opponents_sizes:
            return price / 10 - 2 * TURN - 10 * move.key
        return price - (3 * TURN if leader_size <= _NEARLY_OUT else TURN / 2)

    def _runs_out_after(self, move: Move) -> bool:
        return self._hand - move.packed in ID_OF_CARDS

    def _is_ally(self, seat: int) -> bool:
        return bool((seat == self._landlord) == (self._seat == self._landlord))
