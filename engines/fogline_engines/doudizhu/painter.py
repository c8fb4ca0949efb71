"""The table as four rows: each seat's name, its latest turn, and its hand."""

from fogline_engines.core.contract import View
from fogline_engines.doudizhu.actions import bid_text
from fogline_engines.doudizhu.rules.play import BOTTOM, DEALT, SEATS
from fogline_engines.rendering.canvas import FAINT_TEXT, TEXT, Canvas, viewer_caption
from fogline_engines.rendering.pictures import Painter, Picture

_MARGIN, _HEADER, _ROW, _NAMES = 16, 52, 96, 150
_CARD_WIDTH, _CARD_HEIGHT, _PITCH = 20, 34, 22
_WIDTH = 2 * _MARGIN + _NAMES + (DEALT + BOTTOM) * _PITCH
_FACE, _PLAYED_FACE, _BACK, _TURN = "#f4f1e8", "#ffe2a8", "#34406b", "#ffffff14"
_TEXT_COLOURS = {"X": "#1d5fb8", "D": "#c2262e"}


class DouDizhuPainter(Painter):
    def paint(self, view: View) -> Picture:
        canvas = Canvas(_WIDTH, _HEADER + SEATS * _ROW + _MARGIN)
        canvas.text((_MARGIN, 26), _headline(view), 18)
        canvas.text((_WIDTH - _MARGIN, 26), viewer_caption(self.viewer), 13, FAINT_TEXT, "rm")
        bids = {bid["seat"]: bid["bid"] for bid in view["bids"] if bid["deal"] == view["deal"]}
        for seat, name in enumerate(self.players):
            top, last = _HEADER + seat * _ROW, view["last"][seat]
            if seat == view["to_act"]:
                canvas.draw.rectangle((0, top, _WIDTH, top + _ROW - 4), _TURN)
            role = "Landlord" if seat == view["landlord"] else "Farmer"
            if view["phase"] == "bidding":
                role = "Bidder"
            about = f"{role}, {view['sizes'][seat]} left"
            canvas.text((_MARGIN, top + 26), name, 15, TEXT, room=_NAMES - 8)
            canvas.text((_MARGIN, top + 48), about, 13, FAINT_TEXT)
            _row_of_cards(canvas, top + 8, view["hands"][seat] or " " * view["sizes"][seat], _FACE)
            if last and last["type"] != "pass":
                _row_of_cards(canvas, top + 50, last["cards"], _PLAYED_FACE)
            elif last or (view["phase"] == "bidding" and seat in bids):
                said = "pass" if last else bid_text(bids[seat])
                canvas.text((_MARGIN + _NAMES, top + 67), said, 15, FAINT_TEXT)
        return canvas.picture()


def _headline(view: View) -> str:
    if view["phase"] == "bidding":
        return "Bidding"
    if view["winner"]:
        return "The landlord wins" if view["winner"] == "landlord" else "The farmers win"
    return f"Turn {len(view['history']) + 1}, for {view['unit']} a farmer"


def _row_of_cards(canvas: Canvas, top: int, letters: str, face: str) -> None:
    """A space stands for a card that is face down."""
    for place, letter in enumerate(letters):
        left = _MARGIN + _NAMES + place * _PITCH
        box = left, top, left + _CARD_WIDTH, top + _CARD_HEIGHT
        canvas.draw.rounded_rectangle(box, 3, _BACK if letter == " " else face)
        if letter != " ":
            centre = left + _CARD_WIDTH / 2 + 1, top + _CARD_HEIGHT / 2
            canvas.text(
                centre, letter.replace("T", "10"), 15, _TEXT_COLOURS.get(letter, "#16181d"), "mm"
            )
