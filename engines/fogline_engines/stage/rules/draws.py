"""Which of a seed's words decides what. Changing any of this changes stored replays."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.threefry import below, threefry
from fogline_engines.stage.rules.constants import DECK_LIVES, DECK_MEMBERS, DECK_SIZE, SEATS

_LEADER_STREAM, _SHUFFLE_STREAM, _POOL_STREAM = range(3)


@rule
def draw_leader(shared: Record) -> int:
    return below(threefry(shared["key"], 0, 0, 0, _LEADER_STREAM)[0], SEATS)


@rule
def shuffle_deck(shared: Record, me: Record) -> None:
    deck, size = me["deck"], wide(me["deck_size"])
    for block in range((size + 3) // 4):
        words = threefry(
            shared["key"], block, wide(me["shuffles"]), wide(me["number"]), _SHUFFLE_STREAM
        )
        for index in range(4):
            last = 4 * block + index
            if last < size:
                other = below(words[index], last + 1)
                deck[last], deck[other] = deck[other], deck[last]
    me["shuffles"] += 1


@rule
def sample_deck_list(shared: Record, me: Record, card_table: Record) -> None:
    for block in range(DECK_SIZE // 4):
        words = threefry(shared["key"], block, 0, wide(me["number"]), _POOL_STREAM)
        for index in range(4):
            place = 4 * block + index
            if place < DECK_MEMBERS:
                size = wide(card_table["member_pool_size"])
                pick = place if size == DECK_MEMBERS else below(words[index], size)
                me["deck_list"][place] = card_table["member_pool"][pick]
            else:
                size = wide(card_table["live_pool_size"])
                pick = place - DECK_MEMBERS if size == DECK_LIVES else below(words[index], size)
                me["deck_list"][place] = card_table["live_pool"][pick]
