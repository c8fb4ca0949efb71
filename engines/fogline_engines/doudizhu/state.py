"""A hosted match of Dou Dizhu: the auction, if there is one, and then card play."""

import copy
from collections.abc import Mapping
from typing import Self

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Standing, State, View, Viewer
from fogline_engines.core.guarded import GuardedState
from fogline_engines.doudizhu.actions import BID_IDS, check_bid, check_move
from fogline_engines.doudizhu.config import DouDizhuConfig
from fogline_engines.doudizhu.redraw import redraw
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules import scoring
from fogline_engines.doudizhu.rules.auction import Auction
from fogline_engines.doudizhu.rules.moves import MOVES, PASS
from fogline_engines.doudizhu.rules.play import LANDLORD, NO_TURN, NOBODY, SEATS, UNLIMITED
from fogline_engines.doudizhu.table import Table
from fogline_engines.doudizhu.views import (
    describe,
    known_auctions,
    known_table,
    level_in_force,
    private_part,
)


class DouDizhuState(GuardedState):
    seat_count = SEATS

    def __init__(self, config: DouDizhuConfig, seed: Seed) -> None:
        self._config, self._seed = config, seed
        self._table = Table(config.face_up)
        #: Every auction so far, the latest last.
        self._auctions: tuple[Auction, ...] = ()
        self._history: tuple[str, ...] = ()
        self._latest_lead = 0
        #: What every viewer is told of this step. It is made once, and never changed.
        self._common: View | None = None
        if config.bidding:
            self._open_auction()
        else:
            self._table.deal(seed)
            self._table.begin(LANDLORD)

    @classmethod
    def known_from(cls, config: DouDizhuConfig, view: View) -> Self:
        """The match behind a view. It lacks the hidden cards until `redraw_hidden` deals them."""
        state = cls(config, Seed.of(0))
        state._table = known_table(view)
        state._table.record["face_up"] = config.face_up
        state._auctions = known_auctions(view) if config.bidding else ()
        state._history, state._latest_lead = tuple(view["history"]), view["latest_lead"]
        return state

    @property
    def to_act(self) -> tuple[int, ...]:
        if auction := self._auction_under_way:
            return (auction.bidder,)
        return (int(rules.mover(self._table.record)),) if self._table.legal else ()

    def _view(self, viewer: Viewer) -> View:
        self._common = self._common or self._common_part()
        return private_part(self._table.record, viewer) | self._common

    def legal(self, seat: int) -> list[int]:
        if seat not in self.to_act:
            return []
        if auction := self._auction_under_way:
            return [BID_IDS[bid] for bid in auction.open_bids()]
        return self._table.legal.copy()

    def _check(self, seat: int, action: object) -> int:
        if auction := self._auction_under_way:
            return check_bid(auction, action)
        return check_move(self._table, action)

    def default_action(self, seat: int) -> int:
        """A pass or, for a seat that must lead, its lowest card."""
        return self.legal(seat)[0]

    def _apply(self, actions: Mapping[int, int]) -> None:
        [(seat, action)] = actions.items()
        action = self._check(seat, action)
        self._common = None
        if auction := self._auction_under_way:
            self._take_bid(auction.after(BID_IDS.index(action)))
        else:
            if PASS not in self._table.legal:
                self._latest_lead = len(self._history)
            self._table.play(action)
            self._history += (MOVES[action].cards,)

    def standing(self) -> Standing:
        table, seats = self._table.record, range(SEATS)
        if self._auction_under_way:
            return Standing.by_score([0] * SEATS)
        sides = tuple(int(seat != table["landlord"]) for seat in seats)
        if not rules.is_over(table):
            return Standing((1,) * SEATS, (0,) * SEATS, sides)
        scores = tuple(scoring.score(table, seat, self._stake) for seat in seats)
        return Standing(Standing.by_score(scores).ranks, scores, sides)

    def table_by_role(self) -> NDArray[np.void]:
        """For a batch: a copy of the table's record, turned to put the landlord in seat 0."""
        tables = self._table.array.copy()
        if (landlord := self._table.record["landlord"]) > LANDLORD:
            for name in ("hands", "played", "sizes", "seat_bombs", "bombs_left"):
                tables[name] = np.roll(tables[name], -landlord, axis=1)
            tables["landlord"] = LANDLORD
        return tables

    def clone(self) -> Self:
        other = copy.copy(self)
        other._table = self._table.copy()
        return other

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        other = self.clone()
        other._seed = chance.seed()
        redraw(other._table.record, seat, chance)
        other._table.list_legal()
        other._common = None
        return other

    @property
    def _auction_under_way(self) -> Auction | None:
        return self._auctions[-1] if self._auctions and not self._auctions[-1].is_over else None

    @property
    def _stake(self) -> int:
        return self._auctions[-1].stake if self._auctions else 1

    def _open_auction(self) -> None:
        earlier = len(self._auctions)
        self._table.deal(self._seed, number=earlier)
        first_bidder = Chance(self._seed.derive("first bidder"), stream=earlier).below(SEATS)
        self._auctions += (Auction(earlier + 1, first_bidder),)

    def _take_bid(self, auction: Auction) -> None:
        self._auctions = (*self._auctions[:-1], auction)
        if auction.needs_new_deal:
            self._open_auction()
        elif auction.is_over:
            if self._config.bomb_quota:
                self._table.record["bombs_left"] = auction.bomb_quotas()
            self._table.begin(auction.landlord)

    def _common_part(self) -> View:
        """The fields of a view that every viewer is told."""
        table, seats, to_act = self._table.record, range(SEATS), self.to_act
        view: View = {
            "phase": "bidding",
            "to_act": to_act[0] if to_act else None,
            "landlord": None,
            "sizes": table["sizes"].tolist(),
            "face_up": level_in_force(table),
            "deal": len(self._auctions) or 1,
            "bids": [
                {"deal": auction.deal, "seat": auction.seat_in_turn(turn), "bid": bid}
                for auction in self._auctions
                for turn, bid in enumerate(auction.bids)
            ],
            "history": list(self._history),
            "latest_lead": self._latest_lead,
            "last": [None] * SEATS,
            "to_beat": None,
            "bombs": table["bombs"].tolist(),
            "bombs_left": [None if n == UNLIMITED else n for n in table["bombs_left"].tolist()],
            "stake": self._stake,
            "unit": scoring.unit(table, self._stake),
            "winner": None,
            "scores": None,
        }
        if table["landlord"] == NOBODY:
            return view
        view["phase"] = "play" if to_act else "over"
        view["landlord"] = int(table["landlord"])
        view["last"] = [
            self._turn(rules.latest_turn(table, rules.role_of(table, s))) for s in seats
        ]
        if to_act:
            view["to_beat"] = self._turn(rules.turn_to_beat(table))
        else:
            view["winner"] = "landlord" if scoring.has_won(table, view["landlord"]) else "farmers"
            view["scores"] = list(self.standing().scores)
        return view

    def _turn(self, turn: int) -> View | None:
        if turn == NO_TURN:
            return None
        seat, move = (
            rules.seat_of(self._table.record, turn),
            rules.move_at(self._table.record, turn),
        )
        return {"turn": int(turn), "seat": int(seat), **describe(int(move))}
