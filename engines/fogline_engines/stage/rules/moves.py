"""Action ids, and which of them a seat may take. All of it follows from that seat's own view."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules.constants import DECK_SIZE, EMPTY, LIVE, MAX_LIVES, MEMBER, SLOTS
from fogline_engines.stage.rules.records import ON_ACTIVATE

#: The width of a mask.
ACTIONS = 2000
PASS = 0
#: Plus 3 times the position in the hand, plus the slot.
PLAY = 1
#: Plus the slot.
ACTIVATE = 200
#: Plus the position in the hand.
SET_LIVE = 400

ALLOWED, NO_SUCH_ACTION, NO_SUCH_CARD, NOT_A_MEMBER, SLOT_PLAYED, TOO_EXPENSIVE = range(6)
SLOT_EMPTY, NO_ABILITY, SLOT_ACTIVATED, TAPPED, NOT_A_LIVE, LIVES_FULL = range(6, 12)


@rule
def play_id(position: int, slot: int) -> int:
    return PLAY + SLOTS * position + slot


@rule
def played_position(action: int) -> int:
    return (action - PLAY) // SLOTS


@rule
def played_slot(action: int) -> int:
    return (action - PLAY) % SLOTS


@rule
def price(me: Record, card_table: Record, position: int, slot: int) -> int:
    cost = card_table["cost"]
    return max(0, wide(cost[me["hand"][position]]) - wide(cost[me["stage"][slot]]))


@rule
def judge_play(me: Record, card_table: Record, position: int, slot: int) -> int:
    if card_table["type"][me["hand"][position]] != MEMBER:
        return NOT_A_MEMBER
    if me["played"][slot]:
        return SLOT_PLAYED
    return TOO_EXPENSIVE if price(me, card_table, position, slot) > wide(me["unspent"]) else ALLOWED


@rule
def judge_activation(me: Record, card_table: Record, slot: int) -> int:
    card = wide(me["stage"][slot])
    if card == EMPTY:
        return SLOT_EMPTY
    if card_table["program_size"][2 * card + ON_ACTIVATE] == 0:
        return NO_ABILITY
    if me["activated"][slot]:
        return SLOT_ACTIVATED
    return TAPPED if me["tapped"][slot] else ALLOWED


@rule
def judge_setting(me: Record, card_table: Record, position: int) -> int:
    if card_table["type"][me["hand"][position]] != LIVE:
        return NOT_A_LIVE
    return LIVES_FULL if me["lives_size"] == MAX_LIVES else ALLOWED


@rule
def judge(me: Record, card_table: Record, action: int) -> int:
    """ALLOWED, or why not, for any whole number."""
    if action == PASS:
        return ALLOWED
    if PLAY <= action < PLAY + SLOTS * DECK_SIZE:
        if played_position(action) >= wide(me["hand_size"]):
            return NO_SUCH_CARD
        return judge_play(me, card_table, played_position(action), played_slot(action))
    if ACTIVATE <= action < ACTIVATE + SLOTS:
        return judge_activation(me, card_table, action - ACTIVATE)
    if SET_LIVE <= action < SET_LIVE + DECK_SIZE:
        if action - SET_LIVE >= wide(me["hand_size"]):
            return NO_SUCH_CARD
        return judge_setting(me, card_table, action - SET_LIVE)
    return NO_SUCH_ACTION


@rule
def list_legal(shared: Record, me: Record, card_table: Record) -> None:
    # Every id is written and only the allowed ones are kept, which spares the CPU a branch that
    # it cannot predict.
    legal, size = shared["legal"], 1
    legal[0] = PASS
    for position in range(wide(me["hand_size"])):
        for slot in range(SLOTS):
            legal[size] = play_id(position, slot)
            size += wide(judge_play(me, card_table, position, slot) == ALLOWED)
    for slot in range(SLOTS):
        legal[size] = ACTIVATE + slot
        size += wide(judge_activation(me, card_table, slot) == ALLOWED)
    for position in range(wide(me["hand_size"])):
        legal[size] = SET_LIVE + position
        size += wide(judge_setting(me, card_table, position) == ALLOWED)
    shared["legal_size"] = size
