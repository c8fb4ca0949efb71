"""What painters share. This imports Pillow, so only a painter's module imports it."""

import unicodedata
from functools import cache, lru_cache

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from fogline_engines.core.contract import Viewer
from fogline_engines.rendering.pictures import Picture

BACKGROUND = "#090e1c"
TEXT = "#e8ecf6"
FAINT_TEXT = "#8f99b3"

_LONGEST_TEXT = 200


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.image = Image.new("RGB", (width, height), BACKGROUND)
        #: Colours with an alpha are blended in.
        self.pen = ImageDraw.Draw(self.image, "RGBA")

    def text(
        self,
        at: tuple[float, float],
        text: str,
        size: int = 14,
        colour: str = TEXT,
        anchor: str = "lm",
        room: int | None = None,
    ) -> None:
        """One line, placed by one of Pillow's anchors, and cut to `room` pixels."""
        stencil, left, top = _lettering(text[:_LONGEST_TEXT], size, anchor, room)
        self.image.paste(colour, (round(at[0]) + left, round(at[1]) + top), stencil)

    def disc(self, centre: tuple[float, float], radius: int, colour: str) -> None:
        """With a smooth edge, which the pen's circles lack."""
        corner = round(centre[0]) - radius, round(centre[1]) - radius
        self.image.paste(colour, corner, _disc(radius))

    def picture(self) -> Picture:
        return np.array(self.image)


def viewer_caption(viewer: Viewer) -> str:
    return f"Seen by seat {viewer}" if isinstance(viewer, int) else f"{viewer.capitalize()} view"


@cache
def _disc(radius: int) -> Image.Image:
    fine = 4
    stencil = Image.new("L", (2 * radius * fine,) * 2)
    ImageDraw.Draw(stencil).ellipse((0, 0, stencil.width - 1, stencil.height - 1), 255)
    return stencil.reduce(fine)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@lru_cache(maxsize=4096)  # most of a picture's text was in the one before
def _lettering(text: str, size: int, anchor: str, room: int | None) -> tuple[Image.Image, int, int]:
    # Pillow's font has no accented letters, and a bare letter reads better than a box.
    bare = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    font, line = _font(size), " ".join("".join(bare).split())
    if room is not None and font.getlength(line) > room:
        while line and font.getlength(line + "...") > room:
            line = line[:-1]
        line += "..."
    left, top, right, bottom = map(int, font.getbbox(line, anchor=anchor))
    stencil = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(stencil).text((-left, -top), line, 255, font, anchor)
    return stencil, left, top
