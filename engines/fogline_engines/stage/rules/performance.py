"""One seat's performance: the cheer, the pool of hearts, and its lives tried in order."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules import events, zones
from fogline_engines.stage.rules.constants import ANY, COLOURS, EMPTY, NO_COLOUR, SLOTS
from fogline_engines.stage.rules.events import emit
from fogline_engines.stage.rules.machine import printed_hearts


@rule
def perform(shared: Record, me: Record, card_table: Record, event_list: Record) -> int:
    """Returns the seat's total."""
    if me["lives_size"] == 0:
        return 0
    gather_hearts(me, card_table)
    cheer(shared, me, card_table, event_list)
    emit(event_list, events.POOL, me, 0, 0, 0)
    return try_lives(shared, me, card_table, event_list)


@rule
def gather_hearts(me: Record, card_table: Record) -> None:
    for colour in range(COLOURS):
        me["pool"][colour] = printed_hearts(me, card_table, colour) + wide(
            me["bonus_hearts"][colour]
        )


@rule
def ready_blades(me: Record, card_table: Record) -> int:
    blades = 0
    for slot in range(SLOTS):
        if not me["tapped"][slot]:
            blades += wide(card_table["blades"][me["stage"][slot]]) + wide(me["bonus_blades"][slot])
    return blades


@rule
def cheer(shared: Record, me: Record, card_table: Record, event_list: Record) -> None:
    blades, revealed = ready_blades(me, card_table), 0
    emit(event_list, events.PERFORM, me, blades, 0, 0)
    while revealed < blades:
        card = zones.take_from_deck(shared, me, event_list)
        if card == EMPTY:
            break
        shared["revealed"][revealed] = card
        revealed += 1
        emit(event_list, events.CHEER, me, card, 0, 0)
        if card_table["cheer"][card] != NO_COLOUR:
            me["pool"][card_table["cheer"][card]] += 1
    for place in range(revealed):
        zones.add_to_trash(me, wide(shared["revealed"][place]))


@rule
def hearts_missing(shared: Record, me: Record, card_table: Record, live: int) -> int:
    """How far the pool falls short of this live together with those already passed."""
    short_of_colour, short_of_number = -wide(me["pool"][ANY]), 0
    for colour in range(COLOURS):
        required = wide(shared["required"][colour]) + wide(
            card_table["hearts"][live * COLOURS + colour]
        )
        shortfall = required - wide(me["pool"][colour])
        short_of_number += shortfall
        if colour != ANY:
            short_of_colour += max(0, shortfall)
    return max(0, short_of_colour, short_of_number)


@rule
def try_lives(shared: Record, me: Record, card_table: Record, event_list: Record) -> int:
    for colour in range(COLOURS):
        shared["required"][colour] = 0
    scores = position = 0
    while position < wide(me["lives_size"]):
        live = wide(me["lives"][position])
        missing = hearts_missing(shared, me, card_table, live)
        if missing > 0:
            emit(event_list, events.LIVE_FAILED, me, live, missing, 0)
            position += 1
            continue
        for colour in range(COLOURS):
            shared["required"][colour] += card_table["hearts"][live * COLOURS + colour]
        scores += wide(card_table["score"][live])
        zones.add_to_trash(me, zones.take_from_lives(me, position))
        zones.add_to_history(me, live)
        emit(event_list, events.LIVE_PASSED, me, live, 0, 0)
    boost = wide(me["boost"]) if scores > 0 else 0
    emit(event_list, events.TOTAL, me, scores + boost, boost, position)
    return scores + boost
