"""The ability machine. It trusts no operand: each one that picks a place is checked here."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules import events, opcodes, zones
from fogline_engines.stage.rules.constants import (
    CENTRE,
    COLOURS,
    EMPTY,
    MAX_ENERGY,
    MAX_INSTRUCTIONS_PER_RUN,
    SLOTS,
)
from fogline_engines.stage.rules.events import emit


@rule
def run_program(
    shared: Record,
    me: Record,
    foe: Record,
    card_table: Record,
    event_list: Record,
    slot: int,
    trigger: int,
) -> None:
    """Run one ability of the member in `slot`."""
    program = 2 * wide(me["stage"][slot]) + trigger
    start, size = (
        wide(card_table["program_start"][program]),
        wide(card_table["program_size"][program]),
    )
    flag, at = True, 0
    for _ in range(MAX_INSTRUCTIONS_PER_RUN):
        if at < 0 or at >= size:
            break
        code, word = card_table["code"], 4 * (start + at)
        op, v = wide(code[word]), wide(code[word + 1])
        a, s = wide(code[word + 2]), wide(code[word + 3])
        if op == opcodes.STOP:
            break
        if op == opcodes.JUMP or (op == opcodes.JUMP_UNLESS and not flag):
            at += v
            continue
        if op >= opcodes.FIRST_CONDITION:
            flag = holds(shared, me, foe, card_table, slot, op, v, a)
        elif flag:
            take_effect(shared, me, foe, event_list, slot, op, v, a, s)
        at += 1


@rule
def holds(
    shared: Record, me: Record, foe: Record, card_table: Record, slot: int, op: int, v: int, a: int
) -> bool:
    if op == opcodes.FIRST_ROUND:
        return wide(shared["round"]) == 1
    if op == opcodes.HAS_HEARTS:
        return 0 <= a < COLOURS and printed_hearts(me, card_table, a) >= max(v, 1)
    if op == opcodes.MEMBERS or op == opcodes.IN_GROUP:
        members = 0
        for place in range(SLOTS):
            card = me["stage"][place]
            if card != EMPTY and (op == opcodes.MEMBERS or wide(card_table["group"][card]) == a):
                members += 1
        return members >= v
    if op == opcodes.HAND:
        return wide(me["hand_size"]) >= v
    if op == opcodes.CENTRE:
        return slot == CENTRE
    if op == opcodes.AHEAD or (op == opcodes.POINTS and v <= 0):
        return wide(me["points"]) > wide(foe["points"])
    if op == opcodes.OPPONENT_TRASH:
        return wide(foe["trash_size"]) >= max(v, 1)
    if op == opcodes.ENERGY:
        return wide(me["energy"]) >= v
    if op == opcodes.POINTS:
        return wide(me["points"]) >= v
    return True


@rule
def take_effect(
    shared: Record,
    me: Record,
    foe: Record,
    event_list: Record,
    slot: int,
    op: int,
    v: int,
    a: int,
    s: int,
) -> None:
    target = slot if s == opcodes.OWN_SLOT else s
    if op == opcodes.DRAW or op == opcodes.DRAW_TOO:
        zones.draw(shared, me, event_list, v)
    elif op == opcodes.BLADES or op == opcodes.BLADES_TOO:
        if is_occupied(me, target):
            me["bonus_blades"][target] += v
            emit(event_list, events.BLADES, me, v, target, 0)
    elif op == opcodes.HEARTS:
        if 0 <= a < COLOURS:
            me["bonus_hearts"][a] += v
            emit(event_list, events.HEARTS, me, v, a, 0)
    elif op == opcodes.RECALL_LIVE:
        if 0 <= s < wide(me["lives_size"]):
            card = zones.take_from_lives(me, s)
            zones.add_to_hand(me, card)
            emit(event_list, events.RECALL_LIVE, me, card, 0, 0)
    elif op == opcodes.BOOST:
        me["boost"] += v
        emit(event_list, events.BOOST, me, v, 0, 0)
    elif op == opcodes.UNTAP:
        if is_occupied(me, target):
            me["tapped"][target] = False
            emit(event_list, events.UNTAP, me, target, 0, 0)
    elif op == opcodes.CHARGE:
        charge(me, event_list, v)
    elif op == opcodes.TAP_OPPONENT and is_occupied(foe, target):
        foe["tapped"][target] = True
        emit(event_list, events.TAP_OPPONENT, me, target, 0, 0)


@rule
def charge(me: Record, event_list: Record, times: int) -> None:
    for _ in range(min(times, MAX_ENERGY - wide(me["energy"]), wide(me["deck_size"]))):
        me["deck_size"] -= 1
        card = wide(me["deck"][me["deck_size"]])
        me["charged"][me["charged_size"]] = card
        me["charged_size"] += 1
        me["energy"] += 1
        me["unspent"] += 1
        emit(event_list, events.CHARGE, me, card, 0, 0)


@rule
def is_occupied(seat: Record, slot: int) -> bool:
    return 0 <= slot < SLOTS and wide(seat["stage"][slot]) != EMPTY


@rule
def printed_hearts(me: Record, card_table: Record, colour: int) -> int:
    hearts = 0
    for slot in range(SLOTS):
        hearts += wide(card_table["hearts"][wide(me["stage"][slot]) * COLOURS + colour])
    return hearts
