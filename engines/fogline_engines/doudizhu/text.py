"""Dou Dizhu in words."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from fogline_engines.core.contract import Action, View, Viewer
from fogline_engines.core.text import Text, check_length, folded, without_remark
from fogline_engines.doudizhu.actions import BID_IDS, bid_text, check_move, name_of, read_id
from fogline_engines.doudizhu.rules.moves import MOVES, PASS
from fogline_engines.doudizhu.rules.play import SEATS
from fogline_engines.doudizhu.views import known_table
from fogline_engines.errors import IllegalAction

_TURNS_SHOWN = 12
#: Every single and pair fits. A lead can have thousands of airplanes.
_MOVES_OF_A_TYPE = 15
_LEAD_IN = re.compile(r"\A(?:i )?(?:play|lead)\b:?")
#: Other ways to write a card, and what may stand around one.
_SPELLINGS = {
    r"(?:small|black|little) joker|☆": "x",
    r"(?:big|red) joker|★": "d",
    r"\Arocket\Z": "xxdd",
    r"[][\"'+♠♣♥♦\ufe0f]": "",
}

_RULES = """\
# Dou Dizhu, for four

One landlord plays against three farmers. Whoever empties their hand first wins for their side.

There are 108 cards: eight of each rank and two of each joker, with no suits. From weakest to
strongest: `3 4 5 6 7 8 9 T J Q K A 2 X D`. `T` is the ten, `X` the small joker and `D` the big one.
Each seat gets 25 cards, and the landlord also the other 8, the bottom. The landlord leads, and
turns go up the seat numbers and round.

A run is consecutive ranks from 3 to A. These are the only moves:

- A single `7`, a pair `77`, a triple `777`, or a triple with a pair `44777`.
- A straight: one of each rank in a run of 5 or more, `789TJ`.
- A pair chain: two of each in a run of 3 or more, `778899`.
- A triple chain: three of each in a run of 2 or more, `777888`.
- An airplane: a triple chain with as many pairs of different other ranks, `44777888QQ`.
- A bomb: 4 to 8 of a rank, `7777`. The rocket: all four jokers, `XXDD`.

A leader plays any move and may not pass. The others pass, or beat the latest move with one of the
same type and length and a higher rank; attached pairs do not count. A bomb beats any other type,
a bomb of fewer cards, and one of as many and a lower rank. The rocket beats everything. After
three passes in a row, the last to play leads. Whoever passed may play again later.

The landlord wins a unit from each farmer, or pays it. The unit is the stake, doubled for each bomb
of 6 or more cards and for the rocket.
"""
_BIDDING = """
Bidding comes first, once round: pass, or bid 1, 2 or 3, higher than any bid before. A 3 ends it.
The highest bidder is the landlord, and the bid is the stake. If all pass there is a second deal at
twice the stake, and if all pass again its first bidder is the landlord.
"""
_QUOTA = """
A farmer who passed or bid 1 may play only one bomb, and one who bid 2, two. The rocket counts.
"""


class DouDizhuText(Text):
    def rules_text(self, config: Mapping[str, Any]) -> str:
        bidding = _BIDDING if config["bidding"] else "\nSeat 0 is the landlord, at a stake of 1.\n"
        return _RULES + bidding + (_QUOTA if config["bomb_quota"] else "")

    def view_text(self, config: Mapping[str, Any], viewer: Viewer, view: View) -> str:
        return "\n".join([*_cards_lines(view), "", *_progress_lines(view)])

    def action_label(self, config: Mapping[str, Any], seat: int, view: View, action: Action) -> str:
        if action in BID_IDS:
            return bid_text(BID_IDS.index(action))
        return f"{MOVES[action].cards} ({name_of(MOVES[action])})"

    def action_help(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int] | None
    ) -> str:
        if view["phase"] == "bidding" or not legal:
            return super().action_help(config, seat, view, legal)
        if len(legal) == 1 and legal[0] == PASS:
            return "You cannot beat that. Answer: pass"
        lines = [
            f"Answer with the cards to play{', or with pass' * (PASS in legal)}. You can play:"
        ]
        for name, moves in groupby((MOVES[each] for each in legal if each != PASS), name_of):
            cards = [move.cards for move in moves]
            more = len(cards) - _MOVES_OF_A_TYPE
            rest = f", and {more} more with other pairs or ranks" if more > 0 else ""
            lines.append(f"{name}: {', '.join(cards[:_MOVES_OF_A_TYPE])}{rest}")
        return "\n".join(lines)

    def read_action(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        text: str,
    ) -> object:
        check_length(text)
        said = without_remark(folded(text)).removeprefix("i ")
        if view["phase"] == "bidding":
            number = said.removeprefix("bid").strip()
            bid = bid_text(int(number)) if number in ("0", "1", "2", "3") else said
            return super().read_action(config, seat, view, legal, bid)
        said = _LEAD_IN.sub("", said).strip()
        for spelling, letters in _SPELLINGS.items():
            said = re.sub(spelling, letters, said)
        if not said.strip(", "):  # as an action, no cards would be a pass
            raise IllegalAction("name the cards to play, such as 33344, or pass")
        action = read_id(said)
        return action if action in (legal or ()) else check_move(known_table(view), action)


def _cards_lines(view: View) -> Iterator[str]:
    if view["seat"] is not None:
        yield f"You are {_seat(view, view['seat'])}."
        yield f"Your hand: {_spaced(view['hand'])}"
        yield f"Not yet played, outside your hand: {_spaced(view['unseen'])}"
    if view["bottom"]:
        yield f"The bottom, as dealt: {_spaced(view['bottom'])}"
    for seat in range(SEATS):
        hand, quota = view["hands"][seat], view["bombs_left"][seat]
        shown = f": {_spaced(hand)}" if hand and seat != view["seat"] else ""
        bombs = "" if quota is None else f" (bombs allowed: {quota})"
        yield f"{_seat(view, seat).capitalize()} holds {view['sizes'][seat]}{bombs}{shown}"


def _progress_lines(view: View) -> Iterator[str]:
    bids = [bid for bid in view["bids"] if bid["deal"] == view["deal"]]
    if bids:
        said = ", ".join(f"seat {bid['seat']} {bid_text(bid['bid'])}" for bid in bids)
        yield f"Bids on deal {view['deal']}: {said}."
    if view["phase"] == "bidding":
        yield f"Seat {view['to_act']} is to bid."
        return
    yield f"The unit at stake is {view['unit']}."
    if turns := list(enumerate(view["history"]))[-_TURNS_SHOWN:]:
        moves = (f"seat {(view['landlord'] + turn) % SEATS} {cards}" for turn, cards in turns)
        yield f"Latest turns: {', '.join(moves)}."
    if view["phase"] == "over":
        scores = ", ".join(f"{score:+}" for score in view["scores"])
        yield f"The {view['winner']} won. Scores, from seat 0 on: {scores}."
    elif move := view["to_beat"]:
        played = f"{move['cards']} ({move['name']}) from {_seat(view, move['seat'])}"
        yield f"Seat {view['to_act']} is to beat {played}, or pass."
    else:
        yield f"Seat {view['to_act']} leads."


def _seat(view: View, seat: int) -> str:
    if view["landlord"] is None:
        return f"seat {seat}"
    return f"seat {seat} ({'landlord' if seat == view['landlord'] else 'farmer'})"


def _spaced(cards: str) -> str:
    return " ".join("".join(rank) for _, rank in groupby(cards)) or "none"
