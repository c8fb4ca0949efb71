"""The `expert` house bot: it plays its likeliest moves out on many deals of the unseen cards."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.contract import View
from fogline_engines.core.search import best_by_halving
from fogline_engines.doudizhu.bots.greedy import GreedyBot
from fogline_engines.doudizhu.bots.rollouts import SCRATCH, play_out
from fogline_engines.doudizhu.bots.splitting import rough_cost
from fogline_engines.doudizhu.bots.tactics import penalty_of_playing
from fogline_engines.doudizhu.redraw import known_hands
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules import scoring
from fogline_engines.doudizhu.rules.cards import DECK, RANKS, card, count, nth_card, size
from fogline_engines.doudizhu.rules.moves import CARDS, MOVES, PASS, is_bomb
from fogline_engines.doudizhu.rules.play import SEATS, Ids, Tables
from fogline_engines.doudizhu.views import known_table
from fogline_engines.kernels.jit import Record, cpu_kernel, rule, wide
from fogline_engines.kernels.threefry import Key, below, threefry

#: For one move, in the units of `rollouts.SCRATCH`.
_WORK = 450_000
_MAX_DEALS_PER_ROUND = 200
_MAX_CANDIDATES = 8
#: How much more often a move must win than the favourite, to be played in its place.
_LEAD = 0.02
#: How likely a seat is to hold a rank: one that it has not played, played in a run, or played
#: by itself. Players seldom split a pair or a bomb.
_UNPLAYED, _IN_A_RUN, _BY_ITSELF = 16, 10, 2


class ExpertBot(GreedyBot):
    """It bids as `greedy` does."""

    def act(self, view: View, legal: Sequence[int] | None) -> int:
        assert legal is not None
        if len(legal) == 1:
            return legal[0]
        if view["phase"] != "play":
            return super().act(view, legal)
        table = known_table(view)
        table.record["hands"] = known_hands(table.record, self.seat)
        tables, scratch = table.array.repeat(3), np.zeros(1, SCRATCH)
        odds, key = _odds(table.record), np.array(self.chance.seed().key)

        def play(moves: list[int], number: int, rounds: int) -> Any:
            wins, ids = np.zeros(len(moves)), np.array(moves, np.int32)
            return wins / _play_out(tables, odds, key, number, ids, _WORK // rounds, scratch, wins)

        return best_by_halving(_candidates(tables, legal), play, _LEAD)


@cpu_kernel
def _judge_roughly(tables: Tables, ids: Ids, penalties: Ids) -> None:
    """As `greedy` does, but with rough costs: exact ones can take 80 ms for a landlord's hand."""
    table = tables[0]
    hand, turn = table["hands"][rules.mover(table)], rules.turn_to_beat(table)
    cost = rough_cost(hand)
    for place in range(len(ids)):
        move = wide(ids[place])
        left = rough_cost(hand - CARDS[move])
        penalties[place] = 0 if move == PASS else penalty_of_playing(table, turn, move, cost, left)


def _candidates(tables: Tables, legal: Sequence[int]) -> list[int]:
    """The favourite first, one move of a family at most, and a pass and a bomb if legal."""
    ids = np.array(legal, np.int32)
    penalties = np.empty_like(ids)
    _judge_roughly(tables, ids, penalties)
    families: dict[object, int] = {}
    for move in ids[penalties.argsort(kind="stable")].tolist():
        families.setdefault((MOVES[move].type, MOVES[move].key, MOVES[move].size), move)
    moves = list(families.values())
    passes, bombs = [PASS] * (PASS in legal), [move for move in moves if is_bomb(move)]
    return list(dict.fromkeys([moves[0], *passes, *bombs[:1], *moves]))[:_MAX_CANDIDATES]


def _odds(table: Record) -> NDArray[np.int64]:
    """By seat and rank."""
    odds = np.full((SEATS, RANKS), _UNPLAYED)
    for turn, move in enumerate(table["history"][: table["turns"]].tolist()):
        if move != PASS:
            own = odds[rules.seat_of(table, turn)]
            is_run = MOVES[move].type in ("straight", "pair_chain")
            for rank in range(RANKS):
                if count(MOVES[move].packed, rank):
                    own[rank] = min(own[rank], _IN_A_RUN if is_run else _BY_ITSELF)
    return odds


@rule
def _deal_unseen(table: Record, odds: Any, key: Key, number: int, deal: int) -> None:
    """Fill the hands up. Each card goes to a seat by its odds and the room that it has left."""
    hands, sizes, unseen = table["hands"], table["sizes"], DECK
    room = 0  # packed like cards, with seats for ranks
    for seat in range(SEATS):
        unseen -= hands[seat] + table["played"][seat]
        room += (wide(sizes[seat]) - size(hands[seat])) << 8 * seat
    for left in range(size(unseen), 0, -1):
        words = threefry(key, left, deal, number, 0)
        drawn, rank, total = nth_card(unseen, below(words[0], left)), 0, 0
        while card(rank) != drawn:
            rank += 1
        for seat in range(SEATS):
            total += odds[seat, rank] * (room >> 8 * seat & 255)
        seat, lot = -1, below(words[1], total)
        while lot >= 0:
            seat += 1
            lot -= odds[seat, rank] * (room >> 8 * seat & 255)
        hands[seat] += drawn
        unseen, room = unseen - drawn, room - (1 << 8 * seat)


@cpu_kernel
def _play_out(
    tables: Tables, odds: Any, key: Key, number: int, moves: Ids, work: int, scratch: Any, wins: Any
) -> int:
    """Play every move out on one deal after another, until the work is done. Gives the deals.

    The first of the three tables is the one that is known; the others are written over.
    """
    seat, deals = rules.mover(tables[0]), 0
    scratch[0]["work"] = 0
    while scratch[0]["work"] < work and deals < _MAX_DEALS_PER_ROUND:
        tables[1] = tables[0]
        _deal_unseen(tables[1], odds, key, number, deals)
        for place in range(len(moves)):
            tables[2] = tables[1]
            rules.play(tables[2], wide(moves[place]))
            play_out(tables[2], scratch[0])
            wins[place] += scoring.has_won(tables[2], seat)
        deals += 1
    return deals
