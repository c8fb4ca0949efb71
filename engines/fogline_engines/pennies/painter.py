"""Pennies as a table: a row for each seat, and a coin for each of the latest rounds."""

from fogline_engines.core.contract import View
from fogline_engines.rendering.canvas import BACKGROUND, FAINT_TEXT, TEXT, Canvas, viewer_caption
from fogline_engines.rendering.pictures import Painter, Picture

_ROUNDS_SHOWN = 16
_CELL, _MARGIN, _HEADER, _NAMES, _TOTALS = 28, 16, 64, 150, 60
_COINS = ("#ff9a3d", "#4cc9ff")
_REWARDS = {1: "#4fdc9a55", 0: "#ffffff14", -1: "#ff6b8155"}


class PenniesPainter(Painter):
    def paint(self, view: View) -> Picture:
        width = 2 * _MARGIN + _NAMES + _ROUNDS_SHOWN * _CELL + _TOTALS
        canvas = Canvas(width, _HEADER + len(self.players) * _CELL + _MARGIN)
        right = width - _MARGIN
        canvas.text((_MARGIN, 24), f"Round {view['round']} of {view['rounds']}", 18)
        canvas.text((right, 24), viewer_caption(self.viewer), 13, FAINT_TEXT, "rm")
        canvas.text((right, _HEADER - 10), "Total", 11, FAINT_TEXT, "rm")
        for seat, name in enumerate(self.players):
            y = _HEADER + (seat + 0.5) * _CELL
            colour = TEXT if self.viewer in (seat, "public", "full") else FAINT_TEXT
            canvas.text((_MARGIN, y), name, 14, colour, room=_NAMES - 8)
            canvas.text((right, y), str(view["totals"][seat]), 16, colour, "rm")
        first = max(0, view["round"] - _ROUNDS_SHOWN)
        for number in range(first, view["round"]):
            x = _MARGIN + _NAMES + (number - first + 0.5) * _CELL
            canvas.text((x, _HEADER - 10), str(number + 1), 11, FAINT_TEXT, "mm")
            for seat, pick in enumerate(view["picks"][number]):
                y = _HEADER + (seat + 0.5) * _CELL
                tint = _REWARDS[view["rewards"][number][seat]]
                canvas.draw.rectangle((x - 13, y - 13, x + 12, y + 12), tint)
                canvas.disc((x, y), 10, _COINS[pick])
                canvas.text((x, y), str(pick), 13, BACKGROUND, "mm")
        return canvas.picture()
