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

_MAX_TEXT_LENGTH = 200


class Canvas:
    def __init__(self, width: int, height: int) -> None:
        self.image = Image.new("RGB", (width, height), BACKGROUND)
        #: Colours with an alpha are blended in.
        self.draw = ImageDraw.Draw(self.image, "RGBA")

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
        mask, left, top = _text_mask(text[:_MAX_TEXT_LENGTH], size, anchor, room)
        self.image.paste(colour, (round(at[0]) + left, round(at[1]) + top), mask)

    def disc(self, centre: tuple[float, float], radius: int, colour: str) -> None:
        """With a smooth edge, which Pillow's circles lack."""
        corner = round(centre[0]) - radius, round(centre[1]) - radius
        self.image.paste(colour, corner, _disc(radius))

    def picture(self) -> Picture:
        return np.array(self.image)


def viewer_caption(viewer: Viewer) -> str:
    return f"Seen by seat {viewer}" if isinstance(viewer, int) else f"{viewer.capitalize()} view"


@cache
def _disc(radius: int) -> Image.Image:
    scale = 4
    mask = Image.new("L", (2 * radius * scale,) * 2)
    ImageDraw.Draw(mask).ellipse((0, 0, mask.width - 1, mask.height - 1), 255)
    return mask.reduce(scale)


@cache
def _font(size: int) -> ImageFont.FreeTypeFont | ImageFont.ImageFont:
    return ImageFont.load_default(size)


@lru_cache(maxsize=4096)  # most of a picture's text was in the one before
def _text_mask(text: str, size: int, anchor: str, room: int | None) -> tuple[Image.Image, int, int]:
    # Pillow's font has no accented letters, and a bare letter reads better than a box.
    bare = (c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
    font, line = _font(size), " ".join("".join(bare).split())
    if room is not None and font.getlength(line) > room:
        while line and font.getlength(line + "...") > room:
            line = line[:-1]
        line += "..."
    left, top, right, bottom = map(int, font.getbbox(line, anchor=anchor))
    mask = Image.new("L", (right - left, bottom - top))
    ImageDraw.Draw(mask).text((-left, -top), line, 255, font, anchor)
    return mask, left, top
