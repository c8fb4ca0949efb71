"""One seat's performance: the cheer, the pool of hearts, and its lives tried in order."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules import events, zones
from fogline_engines.stage.rules.constants import ANY, COLOURS, EMPTY, NO_COLOUR, SLOTS
from fogline_engines.stage.rules.events import note
from fogline_engines.stage.rules.machine import printed_hearts


@rule
def perform(game: Record, me: Record, book: Record, log: Record) -> int:
    """Returns the seat's total."""
    if me["lives_size"] == 0:
        return 0
    gather_hearts(me, book)
    cheer(game, me, book, log)
    note(log, events.POOL, me, 0, 0, 0)
    return try_lives(game, me, book, log)


@rule
def gather_hearts(me: Record, book: Record) -> None:
    for colour in range(COLOURS):
        me["pool"][colour] = printed_hearts(me, book, colour) + wide(me["bonus_hearts"][colour])


@rule
def ready_blades(me: Record, book: Record) -> int:
    blades = 0
    for slot in range(SLOTS):
        if not me["tapped"][slot]:
            blades += wide(book["blades"][me["stage"][slot]]) + wide(me["bonus_blades"][slot])
    return blades


@rule
def cheer(game: Record, me: Record, book: Record, log: Record) -> None:
    blades, revealed = ready_blades(me, book), 0
    note(log, events.PERFORM, me, blades, 0, 0)
    while revealed < blades:
        card = zones.take_from_deck(game, me, log)
        if card == EMPTY:
            break
        game["revealed"][revealed] = card
        revealed += 1
        note(log, events.CHEER, me, card, 0, 0)
        if book["cheer"][card] != NO_COLOUR:
            me["pool"][book["cheer"][card]] += 1
    for place in range(revealed):
        zones.add_to_trash(me, wide(game["revealed"][place]))


@rule
def hearts_missing(game: Record, me: Record, book: Record, live: int) -> int:
    """How far the pool falls short of this live together with those already passed."""
    short_of_colour, short_of_number = -wide(me["pool"][ANY]), 0
    for colour in range(COLOURS):
        required = wide(game["required"][colour]) + wide(book["hearts"][live * COLOURS + colour])
        shortfall = required - wide(me["pool"][colour])
        short_of_number += shortfall
        if colour != ANY:
            short_of_colour += max(0, shortfall)
    return max(0, short_of_colour, short_of_number)


@rule
def try_lives(game: Record, me: Record, book: Record, log: Record) -> int:
    for colour in range(COLOURS):
        game["required"][colour] = 0
    scores = position = 0
    while position < wide(me["lives_size"]):
        live = wide(me["lives"][position])
        missing = hearts_missing(game, me, book, live)
        if missing > 0:
            note(log, events.LIVE_FAILED, me, live, missing, 0)
            position += 1
            continue
        for colour in range(COLOURS):
            game["required"][colour] += book["hearts"][live * COLOURS + colour]
        scores += wide(book["score"][live])
        zones.add_to_trash(me, zones.take_from_lives(me, position))
        zones.add_to_history(me, live)
        note(log, events.LIVE_PASSED, me, live, 0, 0)
    boost = wide(me["boost"]) if scores > 0 else 0
    note(log, events.TOTAL, me, scores + boost, boost, position)
    return scores + boost
