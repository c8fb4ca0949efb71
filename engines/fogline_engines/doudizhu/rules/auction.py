"""Bidding for the landlord's place, and the bomb quota that follows from it."""

from dataclasses import dataclass, replace
from typing import Self

from fogline_engines.doudizhu.rules.play import SEATS, UNLIMITED

NO_BID = 0
MAX_BID = 3
#: If nobody bids on the first deal, there is one more.
LAST_DEAL = 2


@dataclass(frozen=True, slots=True)
class Auction:
    """One round of bids, on one deal."""

    #: Counts from 1.
    deal: int
    first_bidder: int
    #: In the order in which they were made.
    bids: tuple[int, ...] = ()

    @property
    def highest(self) -> int:
        return max(self.bids, default=NO_BID)

    @property
    def bidder(self) -> int:
        return self.seat_in_turn(len(self.bids))

    @property
    def is_over(self) -> bool:
        return len(self.bids) == SEATS or self.highest == MAX_BID

    @property
    def needs_new_deal(self) -> bool:
        return self.is_over and self.highest == NO_BID and self.deal < LAST_DEAL

    @property
    def landlord(self) -> int:
        """The highest bidder or, if all passed, the first."""
        return self.seat_in_turn(self.bids.index(self.highest))

    @property
    def stake(self) -> int:
        return max(self.highest, 1) * (2 if self.deal == LAST_DEAL else 1)

    def seat_in_turn(self, turn: int) -> int:
        return (self.first_bidder + turn) % SEATS

    def open_bids(self) -> list[int]:
        return [NO_BID, *range(self.highest + 1, MAX_BID + 1)]

    def after(self, bid: int) -> Self:
        return replace(self, bids=(*self.bids, bid))

    def bomb_quotas(self) -> list[int]:
        """By seat. The landlord, and farmers who never got to speak, have no limit."""
        quotas = [UNLIMITED] * SEATS
        for turn, bid in enumerate(self.bids):
            quotas[self.seat_in_turn(turn)] = max(bid, 1)
        quotas[self.landlord] = UNLIMITED
        return quotas
