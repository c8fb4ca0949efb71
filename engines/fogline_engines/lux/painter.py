"""Lux as a board beside a scoreboard, in the colours of the web viewer."""

from collections import defaultdict
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor, ImageDraw

from fogline_engines.core.contract import View
from fogline_engines.lux.rules.board import (
    ASTEROID,
    EMPTY,
    EPISODE_STEPS,
    MATCH_STEPS,
    MATCHES,
    MAX_ENERGY,
    NEBULA,
    SIZE,
    TEAMS,
    UNSEEN,
)
from fogline_engines.rendering.canvas import BACKGROUND, FAINT_TEXT, TEXT, Canvas, viewer_caption
from fogline_engines.rendering.pictures import Painter, Picture

_TILE = 24
_BOARD = SIZE * _TILE
_PANEL, _MARGIN = 224, 18
_TEAMS = ("#ff9a3d", "#4cc9ff")
_SPACE, _FOG, _NEBULA, _ROCK = "#0e1730", "#353b49", "#4b2d86", "#77809a"
_GAIN, _DRAIN, _GOLD = "#4fdc9a", "#ff6b81", "#ffe066"
_MAX_TILE_ENERGY = 10
_ROCK_OUTLINE = ((3, 10), (8, 3), (17, 4), (21, 11), (18, 20), (7, 20))


class LuxPainter(Painter):
    def paint(self, view: View) -> Picture:
        canvas = Canvas(_BOARD + _PANEL, _BOARD)
        if "map_features" in view:
            canvas.image.paste(_terrain(**view["map_features"]))
            _draw_relics(canvas, view)
            _draw_units(canvas, view)
        else:
            unseen = np.full((SIZE, SIZE), UNSEEN)
            canvas.image.paste(_terrain(unseen, unseen))
            canvas.text((_BOARD / 2, _BOARD / 2), "The map is not public", 20, TEXT, "mm")
        self._draw_scores(canvas, view)
        _draw_legend(canvas, with_points="point_tiles" in view)
        return canvas.picture()

    def _draw_scores(self, canvas: Canvas, view: View) -> None:
        left, right = _BOARD + _MARGIN, _BOARD + _PANEL - _MARGIN
        match = max(view["steps"] - 1, 0) // MATCH_STEPS + 1
        canvas.text((left, 30), f"Match {match} of {MATCHES}", 20)
        canvas.text((left, 56), f"Step {view['steps']} of {EPISODE_STEPS}", 13, FAINT_TEXT)
        canvas.text((left, 75), viewer_caption(self.viewer), 13, FAINT_TEXT)
        for team, colour in enumerate(_TEAMS):
            top = 112 + 104 * team
            canvas.draw.rounded_rectangle((left - 8, top, right + 8, top + 92), 8, "#ffffff10")
            canvas.text((left, top + 18), self.players[team], 16, colour, room=right - left)
            canvas.text((left, top + 46), "Points", 13, FAINT_TEXT)
            canvas.text((right, top + 46), str(view["team_points"][team]), 22, TEXT, "rm")
            canvas.text((left, top + 73), "Matches won", 13, FAINT_TEXT)
            for win in range(MATCHES):
                fill = colour if win < view["team_wins"][team] else "#2c3550"
                canvas.disc((right - 6 - 16 * (MATCHES - 1 - win), top + 73), 6, fill)


def _terrain(energy: NDArray[np.integer], tile_type: NDArray[np.integer]) -> Image.Image:
    tiles = _tiles()[np.asarray(tile_type) - UNSEEN, np.asarray(energy) + _MAX_TILE_ENERGY]
    # Grids are [x][y], and pictures are [y][x].
    return Image.fromarray(tiles.transpose(1, 2, 0, 3, 4).reshape(_BOARD, _BOARD, 3))


@cache
def _tiles() -> NDArray[np.uint8]:
    energies = range(-_MAX_TILE_ENERGY, _MAX_TILE_ENERGY + 1)
    kinds = (UNSEEN, EMPTY, NEBULA, ASTEROID)
    return np.array([[_tile(kind, energy) for energy in energies] for kind in kinds])


def _tile(kind: int, energy: int) -> Image.Image:
    fine = 4  # drawn large and reduced, for smooth edges
    side = fine * _TILE
    tile = Image.new("RGB", (side, side), {UNSEEN: _FOG, NEBULA: _NEBULA}.get(kind, _SPACE))
    draw = ImageDraw.Draw(tile, "RGBA")
    if kind == ASTEROID:
        draw.polygon([(fine * x, fine * y) for x, y in _ROCK_OUTLINE], _ROCK)
    elif kind != UNSEEN and energy:
        tint = (*ImageColor.getrgb(_GAIN if energy > 0 else _DRAIN), 130)
        draw.circle((side / 2, side / 2), fine * (1 + 0.4 * abs(energy)), tint)
    draw.rectangle((0, 0, side, side), outline="#ffffff0d", width=fine // 2)
    return tile.reduce(fine)


def _centre(x: int, y: int) -> tuple[float, float]:
    return (int(x) + 0.5) * _TILE, (int(y) + 0.5) * _TILE


def _draw_relic(canvas: Canvas, x: float, y: float) -> None:
    canvas.draw.polygon([(x, y - 11), (x + 9, y), (x, y + 11), (x - 9, y)], _GOLD, BACKGROUND)


def _draw_point_tile(canvas: Canvas, x: float, y: float) -> None:
    canvas.draw.rectangle((x - 11, y - 11, x + 10, y + 10), _GOLD + "30", _GOLD)


def _draw_relics(canvas: Canvas, view: View) -> None:
    for tile in np.argwhere(view.get("point_tiles", [[]])):
        _draw_point_tile(canvas, *_centre(*tile))
    for tile, present in zip(view["relic_nodes"], view["relic_nodes_mask"], strict=True):
        if present:
            _draw_relic(canvas, *_centre(*tile))


def _draw_units(canvas: Canvas, view: View) -> None:
    units = view["units"]
    for team in range(TEAMS):
        stacks = defaultdict(list)
        for slot in np.flatnonzero(view["units_mask"][team]):
            stacks[_centre(*units["position"][team][slot])].append(units["energy"][team][slot])
        for (x, y), energies in stacks.items():
            canvas.disc((x, y - 2), 9, BACKGROUND)
            canvas.disc((x, y - 2), 8, _TEAMS[team])
            if len(energies) > 1:
                canvas.text((x, y - 2), str(len(energies)), 12, BACKGROUND, "mm")
            canvas.draw.rectangle((x - 9, y + 8, x + 8, y + 10), "#000000b0")
            if (strongest := max(energies)) > 0:
                length = 17 * int(strongest) / MAX_ENERGY
                canvas.draw.rectangle((x - 9, y + 8, x - 9 + length, y + 10), TEXT)


def _draw_legend(canvas: Canvas, with_points: bool) -> None:
    left, y = _BOARD + _MARGIN, _BOARD - 26
    for label, kind, energy in (
        ("Not seen", UNSEEN, 0),
        ("Asteroid", ASTEROID, 0),
        ("Nebula", NEBULA, 0),
        ("Drains energy", EMPTY, -7),
        ("Gives energy", EMPTY, 7),
    ):
        tile = Image.fromarray(_tiles()[kind - UNSEEN, energy + _MAX_TILE_ENERGY])
        canvas.image.paste(tile, (left, y - _TILE // 2))
        canvas.text((left + _TILE + 10, y), label, 13, FAINT_TEXT)
        y -= _TILE + 4
    for label, draw in (("Relic", _draw_relic), ("Scores points", _draw_point_tile)):
        if draw is _draw_relic or with_points:
            draw(canvas, left + _TILE / 2, y)
            canvas.text((left + _TILE + 10, y), label, 13, FAINT_TEXT)
            y -= _TILE + 4
