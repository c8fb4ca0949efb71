"""For tests: dealing again the cards that one seat cannot see."""

from fogline_engines.core.chance import Chance
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules.cards import pooled, ranks_of, size
from fogline_engines.doudizhu.rules.play import BOTTOM, NOBODY, SEATS
from fogline_engines.doudizhu.views import sees_bottom, sees_hand
from fogline_engines.kernels.jit import Record


def redraw(table: Record, viewer: int, chance: Chance) -> None:
    hands, landlord = table["hands"], table["landlord"]
    hidden = [seat for seat in range(SEATS) if not sees_hand(table, viewer, seat)]
    # What is left of a face-up bottom is known to be in the landlord's hand.
    known = [0] * SEATS
    if sees_bottom(table, viewer):
        known[landlord] = rules.bottom_left(table)
    pool = [rank for seat in hidden for rank in ranks_of(hands[seat] - known[seat])]
    if landlord == NOBODY:
        pool += ranks_of(table["bottom"])
    chance.shuffle(pool)
    for seat in hidden:
        drawn = [pool.pop() for _ in range(size(hands[seat] - known[seat]))]
        hands[seat] = known[seat] + pooled(drawn)
    if sees_bottom(table, viewer):
        return
    if landlord != NOBODY:
        pool = ranks_of(hands[landlord] + table["played"][landlord])
        chance.shuffle(pool)
    table["bottom"] = pooled(pool[:BOTTOM])
