"""The order of play: the deal, an action, and the end of a round.

`first` and `second` are seats 0 and 1; `me` and `foe` are the same two as one of them sees it.
"""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules import draws, events, moves, zones
from fogline_engines.stage.rules.constants import (
    COLOURS,
    DECK_SIZE,
    EMPTY,
    HISTORY,
    MAX_ENERGY,
    NOBODY,
    OPENING_ENERGY,
    OPENING_HAND,
    POINTS_TO_WIN,
    SEATS,
    SLOTS,
)
from fogline_engines.stage.rules.events import emit
from fogline_engines.stage.rules.machine import run_program
from fogline_engines.stage.rules.performance import perform
from fogline_engines.stage.rules.records import ON_ACTIVATE, ON_PLAY


@rule
def deal(shared: Record, first: Record, second: Record, card_table: Record) -> None:
    """Deal from the key and the seats' deck lists, whatever else the records hold."""
    for number in range(SEATS):
        me = second if number else first
        me["number"] = number
        me["points"] = me["shuffles"] = 0
        me["hand_size"] = me["trash_size"] = me["lives_size"] = me["charged_size"] = 0
        me["energy"] = OPENING_ENERGY
        for slot in range(SLOTS):
            me["stage"][slot] = EMPTY
        for place in range(HISTORY):
            me["history"][place] = EMPTY
        make_ready(me)
        if card_table["pool_mode"]:
            draws.sample_deck_list(shared, me, card_table)
        for place in range(DECK_SIZE):
            me["deck"][place] = me["deck_list"][place]
        me["deck_size"] = DECK_SIZE
        draws.shuffle_deck(shared, me)
        for _ in range(OPENING_HAND):
            me["deck_size"] -= 1
            zones.add_to_hand(me, wide(me["deck"][me["deck_size"]]))
    leader = wide(card_table["first_leader"])
    shared["round"] = 1
    shared["leader"] = shared["to_act"] = draws.draw_leader(shared) if leader == NOBODY else leader
    moves.list_legal(shared, second if shared["to_act"] else first, card_table)


@rule
def act(
    shared: Record,
    first: Record,
    second: Record,
    card_table: Record,
    event_list: Record,
    action: int,
) -> None:
    """Take a legal action for the seat that is to act."""
    me, foe = (second, first) if shared["to_act"] else (first, second)
    if action == moves.PASS:
        emit(event_list, events.PASS, me, 0, 0, 0)
        if shared["to_act"] == shared["leader"]:
            shared["to_act"] = foe["number"]
        else:
            finish_round(shared, foe, me, card_table, event_list)
    elif action >= moves.SET_LIVE:
        card = zones.take_from_hand(me, action - moves.SET_LIVE)
        zones.add_to_lives(me, card)
        me["lives_set"] += 1
        emit(event_list, events.SET_LIVE, me, card, 0, 0)
    else:
        if action >= moves.ACTIVATE:
            slot, trigger = action - moves.ACTIVATE, ON_ACTIVATE
            emit(event_list, events.ACTIVATE, me, wide(me["stage"][slot]), slot, 0)
        else:
            slot, trigger = moves.played_slot(action), ON_PLAY
            play_member(me, card_table, event_list, moves.played_position(action), slot)
        run_program(shared, me, foe, card_table, event_list, slot, trigger)
        if trigger == ON_ACTIVATE:
            me["tapped"][slot] = me["activated"][slot] = True
    if shared["to_act"] == NOBODY:
        shared["legal_size"] = 0
    else:
        moves.list_legal(shared, second if shared["to_act"] else first, card_table)


@rule
def play_member(
    me: Record, card_table: Record, event_list: Record, position: int, slot: int
) -> None:
    price, occupant = moves.price(me, card_table, position, slot), wide(me["stage"][slot])
    card = zones.take_from_hand(me, position)
    me["unspent"] -= price
    emit(event_list, events.PLAY, me, card, slot, price)
    if occupant != EMPTY:
        zones.add_to_trash(me, occupant)
        emit(event_list, events.REPLACE, me, occupant, slot, 0)
    me["stage"][slot] = card
    me["played"][slot] = True
    me["tapped"][slot] = False
    me["bonus_blades"][slot] = 0
    zones.add_to_history(me, card)


@rule
def finish_round(
    shared: Record, leader: Record, follower: Record, card_table: Record, event_list: Record
) -> None:
    """The performance, the upkeep, and the check for the end."""
    leaders_total = followers_total = 0
    for turn in range(SEATS):
        total = perform(shared, follower if turn else leader, card_table, event_list)
        leaders_total, followers_total = (leaders_total, total) if turn else (total, 0)
    best = max(leaders_total, followers_total, 1)
    for turn in range(SEATS):
        me = follower if turn else leader
        if (followers_total if turn else leaders_total) == best:
            me["points"] += 1
            emit(event_list, events.POINT, me, 0, 0, 0)

    shared["round"] += 1
    shared["leader"] = shared["to_act"] = follower["number"]
    emit(event_list, events.ROUND, follower, wide(shared["round"]), 0, 0)
    for turn in range(SEATS):
        me = follower if turn else leader
        me["energy"] = min(wide(me["energy"]) + 1, MAX_ENERGY)
        make_ready(me)
        zones.draw(shared, me, event_list, wide(1))

    if has_won(leader) or has_won(follower) or shared["round"] >= card_table["turn_limit"]:
        shared["to_act"] = NOBODY


@rule
def make_ready(me: Record) -> None:
    """Undo all that lasts for one round."""
    me["unspent"] = me["energy"]
    me["boost"] = me["lives_set"] = 0
    for slot in range(SLOTS):
        me["tapped"][slot] = me["played"][slot] = me["activated"][slot] = False
        me["bonus_blades"][slot] = 0
    for colour in range(COLOURS):
        me["bonus_hearts"][colour] = 0


@rule
def has_won(seat: Record) -> bool:
    return wide(seat["points"]) >= POINTS_TO_WIN
