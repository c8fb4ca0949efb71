"""Moving cards between a seat's zones. Arrivals append, and removals close up."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules import events
from fogline_engines.stage.rules.constants import EMPTY, HISTORY
from fogline_engines.stage.rules.draws import shuffle_deck
from fogline_engines.stage.rules.events import emit


@rule
def add_to_hand(me: Record, card: int) -> None:
    me["hand"][me["hand_size"]] = card
    me["hand_size"] += 1


@rule
def add_to_trash(me: Record, card: int) -> None:
    me["trash"][me["trash_size"]] = card
    me["trash_size"] += 1


@rule
def add_to_lives(me: Record, card: int) -> None:
    me["lives"][me["lives_size"]] = card
    me["lives_size"] += 1


@rule
def add_to_history(me: Record, card: int) -> None:
    for place in range(HISTORY - 1, 0, -1):
        me["history"][place] = me["history"][place - 1]
    me["history"][0] = card


@rule
def take_from_hand(me: Record, position: int) -> int:
    card = wide(me["hand"][position])
    me["hand_size"] -= 1
    for place in range(position, wide(me["hand_size"])):
        me["hand"][place] = me["hand"][place + 1]
    return card


@rule
def take_from_lives(me: Record, position: int) -> int:
    card = wide(me["lives"][position])
    me["lives_size"] -= 1
    for place in range(position, wide(me["lives_size"])):
        me["lives"][place] = me["lives"][place + 1]
    return card


@rule
def take_from_deck(shared: Record, me: Record, event_list: Record) -> int:
    """The top card, after shuffling the trash into an empty deck. EMPTY if both are empty."""
    if me["deck_size"] == 0:
        if me["trash_size"] == 0:
            return EMPTY
        for place in range(wide(me["trash_size"])):
            me["deck"][place] = me["trash"][place]
        me["deck_size"], me["trash_size"] = me["trash_size"], 0
        shuffle_deck(shared, me)
        emit(event_list, events.REFRESH, me, wide(me["deck_size"]), 0, 0)
    me["deck_size"] -= 1
    return wide(me["deck"][me["deck_size"]])


@rule
def draw(shared: Record, me: Record, event_list: Record, count: int) -> None:
    for _ in range(count):
        card = take_from_deck(shared, me, event_list)
        if card == EMPTY:
            break
        add_to_hand(me, card)
        emit(event_list, events.DRAW, me, card, 0, 0)
