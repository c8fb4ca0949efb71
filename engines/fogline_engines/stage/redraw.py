"""For tests: drawing anew all that one seat cannot see."""

from fogline_engines.core.chance import Chance
from fogline_engines.kernels.jit import Record
from fogline_engines.stage.rules import events, moves
from fogline_engines.stage.rules.constants import EMPTY
from fogline_engines.stage.rules.records import EVENT_WIDTH
from fogline_engines.stage.ruleset import Ruleset
from fogline_engines.stage.views import FACE_DOWN, zone


def redraw(
    shared: Record, seats: Record, event_list: Record, ruleset: Ruleset, seat: int, chance: Chance
) -> None:
    me, foe, cards = seats[seat], seats[1 - seat], ruleset.cards
    shared["key"] = chance.seed().key
    _shuffle_together(me, ("deck", "charged"), chance)

    of_type = {members: cards.of_type(members) for members in (False, True)}
    hidden = [zone(foe, name) for name in ("hand", "lives", "deck", "charged")]
    for places in hidden:
        places[:] = [chance.choice(of_type[cards.cards[card].is_member]).id for card in places]
    _shuffle_together(foe, ("hand", "deck", "charged"), chance)
    in_sight = [*zone(foe, "trash"), *(card for card in foe["stage"] if card != EMPTY)]
    foe["deck_list"] = in_sight + [card for places in hidden for card in places]
    if shared["to_act"] == foe["number"]:
        moves.list_legal(shared, foe, ruleset.card_table[0])

    for event in event_list["events"].reshape(-1, EVENT_WIDTH)[: event_list["size"]]:
        kind, owner = event[:2]
        if kind == events.CHARGE or (owner != seat and kind in (*FACE_DOWN, events.LIVE_FAILED)):
            event[2] = chance.choice(seats[owner]["deck_list"])


def _shuffle_together(seat: Record, zones: tuple[str, ...], chance: Chance) -> None:
    cards = [card for name in zones for card in zone(seat, name).tolist()]
    chance.shuffle(cards)
    for name in zones:
        places = zone(seat, name)
        places[:] = [cards.pop() for _ in places]
