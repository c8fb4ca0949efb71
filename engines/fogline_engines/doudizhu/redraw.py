"""Dealing the cards that one seat cannot see. It reads only what that seat can."""

from fogline_engines.core.chance import Chance
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules.cards import DECK, Cards, pooled, ranks_of, size
from fogline_engines.doudizhu.rules.play import BOTTOM, NOBODY, SEATS
from fogline_engines.doudizhu.views import sees_bottom, sees_hand
from fogline_engines.kernels.jit import Record


def known_hands(table: Record, viewer: int) -> list[Cards]:
    """The cards that each seat is certain to hold."""
    hands = [int(table["hands"][s]) if sees_hand(table, viewer, s) else 0 for s in range(SEATS)]
    if sees_bottom(table, viewer) and not sees_hand(table, viewer, table["landlord"]):
        hands[table["landlord"]] = rules.bottom_left(table)
    return hands


def redraw(table: Record, viewer: int, chance: Chance) -> None:
    hands, played = known_hands(table, viewer), table["played"].tolist()
    pool = ranks_of(DECK - sum(hands) - sum(played))
    chance.shuffle(pool)
    for seat, held in enumerate(table["sizes"].tolist()):
        hands[seat] += pooled([pool.pop() for _ in range(held - size(hands[seat]))])
    table["hands"] = hands
    if sees_bottom(table, viewer):
        return
    if (landlord := table["landlord"]) != NOBODY:
        pool = ranks_of(hands[landlord] + played[landlord])
        chance.shuffle(pool)
    table["bottom"] = pooled(pool[:BOTTOM])
