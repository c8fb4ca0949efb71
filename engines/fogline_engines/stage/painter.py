"""The table as two bands: each seat's counts, its stage and lives, and its hand."""

from collections.abc import Mapping, Sequence
from typing import Any

from fogline_engines.core.contract import View, Viewer
from fogline_engines.rendering.canvas import FAINT_TEXT, TEXT, Canvas, viewer_caption
from fogline_engines.rendering.pictures import Painter, Picture
from fogline_engines.stage.rules.constants import MAX_LIVES, POINTS_TO_WIN, SEATS, SLOTS

_MARGIN, _HEADER, _BAND, _COUNTS = 16, 52, 220, 170
_CARD_WIDTH, _CARD_HEIGHT, _PITCH, _GAP = 104, 84, 112, 24
_STAGE_LEFT = _MARGIN + _COUNTS
_LIVES_LEFT = _STAGE_LEFT + SLOTS * _PITCH + _GAP
_WIDTH = _LIVES_LEFT + MAX_LIVES * _PITCH + _MARGIN
_HAND_ROOM = _WIDTH - _MARGIN - _STAGE_LEFT - _PITCH

_MEMBER, _LIVE, _TAPPED, _BACK = "#f4f1e8", "#ffe2a8", "#a9adb8", "#34406b"
_INK, _FAINT_INK, _EDGE, _OUTLINE, _TURN = "#16181d", "#4d5361", "#090e1c", "#2a3350", "#ffffff14"
_POINT = "#ffc94d"
_HEARTS = {
    "pink": "#e8589f",
    "red": "#d3302f",
    "yellow": "#b88700",
    "green": "#2b9450",
    "blue": "#2468c9",
    "purple": "#8447c9",
    "any": "#5d6472",
}
_HEARTS_SHOWN = 4


class StagePainter(Painter):
    def __init__(self, config: Mapping[str, Any], viewer: Viewer, players: Sequence[str]) -> None:
        super().__init__(config, viewer, players)
        self._cards = {card["id"]: card for card in config["cards"]["cards"]}

    def paint(self, view: View) -> Picture:
        canvas = Canvas(_WIDTH, _HEADER + SEATS * _BAND)
        canvas.text((_MARGIN, 26), self._headline(view), 18, room=_WIDTH - 160)
        canvas.text((_WIDTH - _MARGIN, 26), viewer_caption(self.viewer), 13, FAINT_TEXT, "rm")
        for number, seat in enumerate(view["seats"]):
            top = _HEADER + number * _BAND
            if number == view["to_act"]:
                canvas.draw.rectangle((0, top, _WIDTH, top + _BAND - 4), _TURN)
            _counts(canvas, top, self.players[number], seat, number == view["leader"])
            self._table(canvas, top, seat)
            self._hand(canvas, top + _CARD_HEIGHT + 42, seat)
        return canvas.picture()

    def _headline(self, view: View) -> str:
        first, second = (seat["points"] for seat in view["seats"])
        if view["to_act"] is None:
            if first == second:
                return f"A tie, {first} to {second}"
            winner = self.players[int(second > first)]
            return f"{max(first, second)} to {min(first, second)} for {winner}"
        totals = {it["seat"]: it["total"] for it in view["events"] if it["type"] == "total"}
        if len(totals) == SEATS:
            return f"Round {view['round']}, after performances of {totals[0]} and {totals[1]}"
        return f"Round {view['round']}"

    def _table(self, canvas: Canvas, top: int, seat: View) -> None:
        canvas.text((_STAGE_LEFT, top + 12), "Stage", 11, FAINT_TEXT)
        canvas.text((_LIVES_LEFT, top + 12), "Lives", 11, FAINT_TEXT)
        top += 22
        for slot, member in enumerate(seat["stage"]):
            if member is None:
                _empty_place(canvas, _STAGE_LEFT + slot * _PITCH, top)
            else:
                self._card(canvas, _STAGE_LEFT + slot * _PITCH, top, member["card"], member)
        lives = seat.get("lives", [None] * seat["lives_size"])
        for place in range(MAX_LIVES):
            if place < len(lives):
                self._card(canvas, _LIVES_LEFT + place * _PITCH, top, lives[place])
            else:
                _empty_place(canvas, _LIVES_LEFT + place * _PITCH, top)

    def _hand(self, canvas: Canvas, top: int, seat: View) -> None:
        canvas.text((_STAGE_LEFT, top - 10), f"Hand of {seat['hand_size']}", 11, FAINT_TEXT)
        hand = seat.get("hand", [None] * seat["hand_size"])
        pitch = min(_PITCH, _HAND_ROOM / max(1, len(hand) - 1))  # a large hand overlaps
        for place, card in enumerate(hand):
            self._card(canvas, round(_STAGE_LEFT + place * pitch), top, card)

    def _card(
        self, canvas: Canvas, left: int, top: int, card_id: int | None, member: View | None = None
    ) -> None:
        """None is a card that is face down. `member` is its state on the stage."""
        box = left, top, left + _CARD_WIDTH, top + _CARD_HEIGHT
        if card_id is None:
            canvas.draw.rounded_rectangle(box, 6, _BACK, _EDGE)
            return
        card, tapped = self._cards[card_id], bool(member and member["tapped"])
        if card["type"] == "live":
            face, hearts, lines = _LIVE, card["needs"], [f"Score {card['score']}", "Needs"]
        else:
            bonus = f" + {member['bonus_blades']}" if member and member["bonus_blades"] else ""
            face, hearts = _TAPPED if tapped else _MEMBER, card["hearts"]
            lines = [
                "Tapped" if tapped else f"Cost {card['cost']}",
                f"Blades {card['blades']}{bonus}",
            ]
        canvas.draw.rounded_rectangle(box, 6, face, _EDGE)
        canvas.text((left + 7, top + 13), card["name"], 13, _INK, room=_CARD_WIDTH - 12)
        for index, line in enumerate(lines):
            canvas.text((left + 7, top + 32 + 15 * index), line, 11, _FAINT_INK)
        _hearts(canvas, left + 16, top + 69, hearts)


def _counts(canvas: Canvas, top: int, name: str, seat: View, leads: bool) -> None:
    canvas.text((_MARGIN, top + 30), name, 16, TEXT, room=_COUNTS - 12)
    for point in range(POINTS_TO_WIN):
        colour = _POINT if point < seat["points"] else _OUTLINE
        canvas.disc((_MARGIN + 9 + 24 * point, top + 58), 9, colour)
    lines = [
        f"Energy {seat['unspent']} of {seat['energy']}",
        f"Deck {seat['deck_size']}, trash {len(seat['trash'])}",
        *([f"Boost {seat['boost']}"] if seat["boost"] else []),
        *(["Leads this round"] if leads else []),
    ]
    for index, line in enumerate(lines):
        canvas.text((_MARGIN, top + 88 + 20 * index), line, 13, FAINT_TEXT)
    if seat["bonus_hearts"]:
        canvas.text((_MARGIN, top + 172), "Bonus hearts", 11, FAINT_TEXT)
        _hearts(canvas, _MARGIN + 9, top + 193, seat["bonus_hearts"])


def _hearts(canvas: Canvas, x: int, y: int, hearts: Mapping[str, int]) -> None:
    """A disc for each colour, with its count. More than a card has room for overlap."""
    pitch = 23 * min(1, (_HEARTS_SHOWN - 1) / max(1, len(hearts) - 1))
    for place, (colour, count) in enumerate(hearts.items()):
        canvas.disc((x + place * pitch, y), 9, _HEARTS[colour])
        canvas.text((x + place * pitch, y), str(count), 12, "#ffffff", "mm")


def _empty_place(canvas: Canvas, left: int, top: int) -> None:
    box = left, top, left + _CARD_WIDTH, top + _CARD_HEIGHT
    canvas.draw.rounded_rectangle(box, 6, None, _OUTLINE)
