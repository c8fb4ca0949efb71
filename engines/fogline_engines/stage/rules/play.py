"""The course of a game: the deal, an action, and the end of a round.

`first` and `second` are seats 0 and 1; `me` and `foe` are the same two as one of them sees it.
"""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules import draws, events, moves, zones
from fogline_engines.stage.rules.constants import (
    COLOURS,
    DECK_SIZE,
    EMPTY,
    HISTORY,
    MOST_ENERGY,
    NOBODY,
    OPENING_ENERGY,
    OPENING_HAND,
    POINTS_TO_WIN,
    SEATS,
    SLOTS,
)
from fogline_engines.stage.rules.events import note
from fogline_engines.stage.rules.machine import run_program
from fogline_engines.stage.rules.performance import perform
from fogline_engines.stage.rules.records import ON_ACTIVATE, ON_PLAY


@rule
def deal(game: Record, first: Record, second: Record, book: Record) -> None:
    """Begin a game from its key and the seats' deck lists, whatever else the records hold."""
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
        if book["pool_mode"]:
            draws.sample_deck_list(game, me, book)
        for place in range(DECK_SIZE):
            me["deck"][place] = me["deck_list"][place]
        me["deck_size"] = DECK_SIZE
        draws.shuffle_deck(game, me)
        for _ in range(OPENING_HAND):
            me["deck_size"] -= 1
            zones.add_to_hand(me, wide(me["deck"][me["deck_size"]]))
    leader = wide(book["first_leader"])
    game["round"] = 1
    game["leader"] = game["to_act"] = draws.draw_leader(game) if leader == NOBODY else leader
    moves.list_legal(game, second if game["to_act"] else first, book)


@rule
def act(
    game: Record, first: Record, second: Record, book: Record, log: Record, action: int
) -> None:
    """Take a legal action for the seat that is to act."""
    me, foe = (second, first) if game["to_act"] else (first, second)
    if action == moves.PASS:
        note(log, events.PASS, me, 0, 0, 0)
        if game["to_act"] == game["leader"]:
            game["to_act"] = foe["number"]
        else:
            close_round(game, foe, me, book, log)
    elif action >= moves.SET_LIVE:
        card = zones.take_from_hand(me, action - moves.SET_LIVE)
        zones.add_to_lives(me, card)
        me["lives_set"] += 1
        note(log, events.SET_LIVE, me, card, 0, 0)
    else:
        if action >= moves.ACTIVATE:
            slot, trigger = action - moves.ACTIVATE, ON_ACTIVATE
            note(log, events.ACTIVATE, me, wide(me["stage"][slot]), slot, 0)
        else:
            slot, trigger = moves.played_slot(action), ON_PLAY
            play_member(me, book, log, moves.played_position(action), slot)
        run_program(game, me, foe, book, log, slot, trigger)
        if trigger == ON_ACTIVATE:
            me["tapped"][slot] = me["activated"][slot] = True
    if game["to_act"] == NOBODY:
        game["legal_size"] = 0
    else:
        moves.list_legal(game, second if game["to_act"] else first, book)


@rule
def play_member(me: Record, book: Record, log: Record, position: int, slot: int) -> None:
    price, occupant = moves.price(me, book, position, slot), wide(me["stage"][slot])
    card = zones.take_from_hand(me, position)
    me["unspent"] -= price
    note(log, events.PLAY, me, card, slot, price)
    if occupant != EMPTY:
        zones.add_to_trash(me, occupant)
        note(log, events.REPLACE, me, occupant, slot, 0)
    me["stage"][slot] = card
    me["played"][slot] = True
    me["tapped"][slot] = False
    me["bonus_blades"][slot] = 0
    zones.add_to_history(me, card)


@rule
def close_round(game: Record, leader: Record, follower: Record, book: Record, log: Record) -> None:
    """The performance, the upkeep, and the check for the end."""
    leaders_total = followers_total = 0
    for turn in range(SEATS):
        total = perform(game, follower if turn else leader, book, log)
        leaders_total, followers_total = (leaders_total, total) if turn else (total, 0)
    best = max(leaders_total, followers_total, 1)
    for turn in range(SEATS):
        me = follower if turn else leader
        if (followers_total if turn else leaders_total) == best:
            me["points"] += 1
            note(log, events.POINT, me, 0, 0, 0)

    game["round"] += 1
    game["leader"] = game["to_act"] = follower["number"]
    note(log, events.ROUND, follower, wide(game["round"]), 0, 0)
    for turn in range(SEATS):
        me = follower if turn else leader
        me["energy"] = min(wide(me["energy"]) + 1, MOST_ENERGY)
        make_ready(me)
        zones.draw(game, me, log, wide(1))

    if has_won(leader) or has_won(follower) or game["round"] >= book["turn_limit"]:
        game["to_act"] = NOBODY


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
