"""Who sees what: a table as a viewer is told it, and as much of a table as a view gives back."""

from functools import cache
from typing import Any

from fogline_engines.core.contract import View, Viewer
from fogline_engines.doudizhu.actions import name_of
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules.auction import Auction
from fogline_engines.doudizhu.rules.cards import from_text, to_text
from fogline_engines.doudizhu.rules.moves import MOVES, id_of_text
from fogline_engines.doudizhu.rules.play import NOBODY, SHOWS_BOTTOM, SHOWS_HAND, UNLIMITED
from fogline_engines.doudizhu.table import Table
from fogline_engines.kernels.jit import Record


def sees_hand(table: Record, viewer: Viewer, seat: int) -> bool:
    if viewer in (seat, "full"):
        return True
    level = level_in_force(table)
    return bool(level and level & SHOWS_HAND[rules.role_of(table, seat)])


def sees_bottom(table: Record, viewer: Viewer) -> bool:
    return viewer in (int(table["landlord"]), "full") or bool(level_in_force(table) & SHOWS_BOTTOM)


def level_in_force(table: Record) -> int:
    """Nothing is turned up until bidding ends."""
    return 0 if table["landlord"] == NOBODY else int(table["face_up"])


def private_part(table: Record, viewer: Viewer) -> View:
    """The fields of a view that differ between viewers."""
    hands = [
        to_text(hand) if sees_hand(table, viewer, seat) else None
        for seat, hand in enumerate(table["hands"].tolist())
    ]
    seat = viewer if isinstance(viewer, int) else None
    bottom = bottom_left = None
    if sees_bottom(table, viewer):
        bottom = bottom_left = to_text(int(table["bottom"]))
        if table["landlord"] != NOBODY:
            bottom_left = to_text(int(rules.bottom_left(table)))
    return {
        "seat": seat,
        "hand": None if seat is None else hands[seat],
        "hands": hands,
        "unseen": None if seat is None else to_text(int(rules.unseen(table, seat))),
        "bottom": bottom,
        "bottom_left": bottom_left,
    }


@cache
def describe(move_id: int) -> dict[str, Any]:
    move = MOVES[move_id]
    return {"id": move.id, "cards": move.cards, "type": move.type, "name": name_of(move)}


def known_table(view: View) -> Table:
    """The table behind a view. Cards that the viewer cannot see are missing."""
    table = Table(view["face_up"])
    record = table.record
    if view["landlord"] is not None:
        rules.make_landlord(record, view["landlord"])
        table.record_moves([id_of_text(move) for move in view["history"]])
    record["hands"] = [from_text(hand or "") for hand in view["hands"]]
    record["sizes"] = view["sizes"]
    record["bottom"] = from_text(view["bottom"] or "")
    record["bombs_left"] = [UNLIMITED if left is None else left for left in view["bombs_left"]]
    if view["to_act"] is not None and view["hands"][view["to_act"]] is not None:
        table.list_legal()
    return table


def known_auctions(view: View) -> tuple[Auction, ...]:
    """The auctions so far of a match with bidding."""
    auctions = []
    for deal in range(1, view["deal"] + 1):
        bids = [bid for bid in view["bids"] if bid["deal"] == deal]
        first_bidder = bids[0]["seat"] if bids else view["to_act"]
        auctions.append(Auction(deal, first_bidder, tuple(bid["bid"] for bid in bids)))
    return tuple(auctions)
