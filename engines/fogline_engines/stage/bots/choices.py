"""The house bots' choices, for hosted matches and batches alike.

They read the legal ids and what a seat sees of itself. A hosted bot has nothing else to give them.
"""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.threefry import below
from fogline_engines.stage.rules import moves
from fogline_engines.stage.rules.constants import EMPTY, SLOTS

BOT_NAMES = ("heuristic", "random", "idle", "greedy")
HEURISTIC, RANDOM, IDLE, GREEDY = range(len(BOT_NAMES))


@rule
def choose(bot: int, shared: Record, me: Record, card_table: Record, word: int) -> int:
    """`word` is 32 random bits, which only `random` needs."""
    if bot == HEURISTIC:
        return choose_simply(shared, me)
    if bot == RANDOM:
        return wide(shared["legal"][below(word, wide(shared["legal_size"]))])
    if bot == GREEDY:
        return choose_greedily(shared, me, card_table)
    return moves.PASS


@rule
def choose_simply(shared: Record, me: Record) -> int:
    """Fill the empty slots from the left with the first member that fits, then set one live."""
    choice, leftmost = moves.PASS, SLOTS
    for index in range(1, wide(shared["legal_size"])):
        action = wide(shared["legal"][index])
        if action < moves.ACTIVATE:
            slot = moves.played_slot(action)
            if slot < leftmost and me["stage"][slot] == EMPTY:
                choice, leftmost = action, slot
        elif action >= moves.SET_LIVE:
            return action if choice == moves.PASS and me["lives_set"] == 0 else choice
    return choice


@rule
def choose_greedily(shared: Record, me: Record, card_table: Record) -> int:
    """The play that adds most hearts; with none, the first activation or live."""
    choice, most = moves.PASS, 0
    for index in range(1, wide(shared["legal_size"])):
        action = wide(shared["legal"][index])
        if action >= moves.ACTIVATE:
            return action if choice == moves.PASS else choice
        newcomer = me["hand"][moves.played_position(action)]
        occupant = me["stage"][moves.played_slot(action)]
        gain = wide(card_table["total_hearts"][newcomer]) - wide(
            card_table["total_hearts"][occupant]
        )
        if gain > most:
            choice, most = action, gain
    return choice
