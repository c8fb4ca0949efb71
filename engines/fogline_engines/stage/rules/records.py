"""The memory that the kernels work on. Fields are scalar or flat, as the GPU compilers need."""

import numpy as np

from fogline_engines.stage.rules.constants import (
    CARD_IDS,
    COLOURS,
    DECK_SIZE,
    HISTORY,
    MAX_ENERGY,
    MAX_INSTRUCTIONS,
    MAX_INSTRUCTIONS_PER_RUN,
    MAX_LIVES,
    MAX_POOL_SIZE,
    SLOTS,
)

#: 0 or 1. Numba takes no array of booleans as a field.
FLAG = "u1"
CARD = "i2"

#: One seat. A seat never has more than its deck's cards, so no zone can overflow. A looping
#: program can pile up bonuses, which is why they are 32 bits wide.
SEAT = np.dtype(
    [
        ("number", "i1"),
        ("points", "i1"),
        ("energy", "i1"),
        ("unspent", "i1"),
        ("hand_size", "i1"),
        ("deck_size", "i1"),
        ("trash_size", "i1"),
        ("lives_size", "i1"),
        ("charged_size", "i1"),
        ("lives_set", "i1"),  # in this round
        ("tapped", FLAG, SLOTS),
        ("played", FLAG, SLOTS),
        ("activated", FLAG, SLOTS),
        ("stage", CARD, SLOTS),
        ("lives", CARD, MAX_LIVES),
        ("history", CARD, HISTORY),  # newest first
        ("shuffles", "i4"),
        ("boost", "i4"),
        ("bonus_blades", "i4", SLOTS),
        ("bonus_hearts", "i4", COLOURS),
        ("pool", "i4", COLOURS),  # the hearts of its latest performance
        ("hand", CARD, DECK_SIZE),
        ("deck", CARD, DECK_SIZE),  # the top card is the last
        ("trash", CARD, DECK_SIZE),
        ("charged", CARD, MAX_ENERGY),
        ("deck_list", CARD, DECK_SIZE),  # what a deal starts from
    ],
    align=True,
)

#: With one to spare, which `list_legal` writes past the last.
MAX_LEGAL = 1 + SLOTS * DECK_SIZE + SLOTS + 1

#: What the two seats share.
SHARED = np.dtype(
    [
        ("key", "i8", 4),  # what a deal starts from
        ("round", "i2"),
        ("leader", "i1"),
        ("to_act", "i1"),
        ("legal_size", "i2"),
        ("legal", "i2", MAX_LEGAL),  # the ids open to the seat that is to act, ascending
        # Scratch space of a performance.
        ("required", "i4", COLOURS),
        ("revealed", CARD, DECK_SIZE),
    ],
    align=True,
)

ON_PLAY, ON_ACTIVATE = range(2)

#: A card set by id, with the ruleset's options. Kernels only read it, so all rows share one.
CARD_TABLE = np.dtype(
    [
        ("turn_limit", "i2"),
        ("first_leader", "i1"),
        ("pool_mode", FLAG),
        ("member_pool_size", "i2"),
        ("live_pool_size", "i2"),
        ("type", "i1", CARD_IDS),
        ("cost", "i1", CARD_IDS),
        ("blades", "i1", CARD_IDS),
        ("score", "i1", CARD_IDS),
        ("group", "i1", CARD_IDS),
        ("cheer", "i1", CARD_IDS),
        ("hearts", "i1", CARD_IDS * COLOURS),  # what a member prints, or a live needs
        ("total_hearts", "i2", CARD_IDS),
        ("program_start", "i4", CARD_IDS * 2),  # at 2 * id + ON_PLAY or ON_ACTIVATE
        ("program_size", "i2", CARD_IDS * 2),
        ("member_pool", CARD, MAX_POOL_SIZE),
        ("live_pool", CARD, MAX_POOL_SIZE),
        ("code", "i2", MAX_INSTRUCTIONS * 4),
    ],
    align=True,
)

EVENT_WIDTH = 5
#: An action runs one program, which emits an event for each instruction or card. A performance
#: emits fewer.
MAX_EVENTS = MAX_INSTRUCTIONS_PER_RUN + 2 * DECK_SIZE

#: What happened in the latest action of a hosted match: rows of kind, seat and three values.
EVENT_LIST = np.dtype([("size", "i4"), ("events", "i4", MAX_EVENTS * EVENT_WIDTH)], align=True)
