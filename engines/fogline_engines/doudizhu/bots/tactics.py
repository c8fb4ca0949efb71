"""How the `greedy` bot judges a move. Of all that is hidden, it reads only the mover's hand."""

from fogline_engines.doudizhu.bots.splitting import MOVE_COST, NO_MOVE, TURN, hand_cost, move_of
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules.cards import Cards
from fogline_engines.doudizhu.rules.moves import CARDS, KEY, PASS, SIZE, is_bomb
from fogline_engines.doudizhu.rules.play import NO_TURN, SEATS
from fogline_engines.kernels.jit import Record, rule, subroutine, wide

#: A seat with this many cards may go out on its next lead or two.
_NEARLY_OUT = 7
_MAX_LAST_MOVE_SIZE = 12
_DECISIVE = 100 * TURN


@rule
def _are_allies(table: Record, seat: int, other: int) -> bool:
    return bool((seat == table["landlord"]) == (other == table["landlord"]))


@rule
def _an_opponent_holds(table: Record, seat: int, cards: int) -> bool:
    found = False
    for other in range(SEATS):
        found |= table["sizes"][other] == cards and not _are_allies(table, seat, other)
    return found


@rule
def _is_one_move(hand: Cards) -> bool:
    move = move_of(hand)
    return bool(move != NO_MOVE and SIZE[move] <= _MAX_LAST_MOVE_SIZE)


@rule
def _penalty_of_leading(table: Record, seat: int, move: int, rest: Cards, price: int) -> int:
    """Keep to the best split, and shed its weakest part while the lead is ours."""
    key, cards, cost = wide(KEY[move]), wide(SIZE[move]), wide(MOVE_COST[move])
    if cost < 0 and _is_one_move(rest):  # likely to keep the lead, and then to go out
        return cost - _DECISIVE // 2
    penalty = 3 * (price + cost) - cost // 2 - 4 * cards + 4 * key
    if is_bomb(move):
        return penalty + 5 * TURN
    following = (seat + 1) % SEATS
    if cards == table["sizes"][following] == 1 and _are_allies(table, seat, following):
        return key - _DECISIVE // 4
    if _an_opponent_holds(table, seat, cards):  # it may be all that they need, so play high
        return penalty + 3 * TURN - 20 * key
    return penalty


@rule
def _penalty_of_overtaking(table: Record, seat: int, partner: int, move: int, price: int) -> int:
    """Go over a partner only if the landlord is yet to answer, to block or to shed a weak move."""
    landlord = table["landlord"]
    landlord_passed = (landlord - partner) % SEATS < (seat - partner) % SEATS
    if landlord_passed or is_bomb(move):
        return _DECISIVE + move
    if table["sizes"][landlord] == SIZE[move]:
        return -wide(KEY[move])
    if table["sizes"][partner] <= _NEARLY_OUT:
        return _DECISIVE + move
    return price + TURN // 2


@rule
def _penalty_of_beating(table: Record, seat: int, leader: int, move: int, price: int) -> int:
    """Pay for the lead, and the more the closer an opponent is to going out."""
    if _an_opponent_holds(table, seat, SIZE[move]):
        return price // 10 - 2 * TURN - 10 * wide(KEY[move])
    return price - (3 * TURN if table["sizes"][leader] <= _NEARLY_OUT else TURN // 2)


@rule
def _penalty_of_bombing(table: Record, leader: int, rest: Cards, left: int, price: int) -> int:
    """Keep bombs for stopping an opponent who is nearly out, or for running out oneself."""
    if table["sizes"][leader] <= _NEARLY_OUT or left <= 0 or _is_one_move(rest):
        return price // 10 - TURN // 2
    return max(price, 0) + 5 * TURN


@subroutine
def move_penalty(table: Record, move: int, cost: int) -> int:
    """Lower is better, and a pass scores 0. `cost` is that of the mover's hand."""
    if move == PASS:
        return 0
    rest = table["hands"][rules.mover(table)] - CARDS[move]
    return penalty_of_playing(table, rules.turn_to_beat(table), move, cost, hand_cost(rest))


@rule
def penalty_of_playing(table: Record, turn: int, move: int, cost: int, left: int) -> int:
    """For a move over that of `turn`, which leaves a hand whose cost is `left`."""
    seat = rules.mover(table)
    rest = table["hands"][seat] - CARDS[move]
    if rest == 0:
        return -_DECISIVE
    price = left - cost
    if turn == NO_TURN:
        return _penalty_of_leading(table, seat, move, rest, price)
    leader = rules.seat_of(table, turn)
    if _are_allies(table, seat, leader):
        return _penalty_of_overtaking(table, seat, leader, move, price)
    if is_bomb(move):
        return _penalty_of_bombing(table, leader, rest, left, price)
    return _penalty_of_beating(table, seat, leader, move, price)
