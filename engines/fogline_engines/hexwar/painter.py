"""Hexwar as pictures: the map in a viewer's fog, with its units and what they just did."""

import math
import zlib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from PIL import Image, ImageColor, ImageDraw

from fogline_engines.core.contract import View, Viewer
from fogline_engines.hexwar.rules.board import Board
from fogline_engines.hexwar.rules.hexes import nearby
from fogline_engines.hexwar.rules.units import Card
from fogline_engines.rendering.canvas import BACKGROUND, FAINT_TEXT, TEXT, Canvas, viewer_caption
from fogline_engines.rendering.pictures import Painter, Picture

PICTURES_PER_ATTACK = 4

_TERRAIN = {
    "plain": "#b9c98a",
    "road": "#d8c9a0",
    "city": "#b4afa8",
    "forest": "#6f9f68",
    "hill": "#c4b178",
    "swamp": "#84a08c",
    "mountain": "#968b80",
    "shallows": "#8fc4d4",
    "sea": "#5b9bc4",
}
_TEAMS = ("#b45300", "#066ea6", "#8440c9", "#1b7a3d", "#c0286e", "#6e6a00", "#b51f31", "#555f70")
#: A faction's units are polygons with this many corners, so that colour is not their only mark.
_CORNERS = (24, 4, 6, 5, 8, 3, 7, 10)
_FIRE = "#ffe14d"
_FOG = 0.55
_MAX_MAP_SIZE, _MAX_HEX_RADIUS, _MIN_WIDTH, _HEADER, _MARGIN = (1100, 900), 30, 560, 64, 12
_SMOOTHING = 2

Point = tuple[float, float]


class HexwarPainter(Painter):
    def __init__(self, config: Mapping[str, Any], viewer: Viewer, players: Sequence[str]) -> None:
        super().__init__(config, viewer, players)
        self._board = Board.from_data(config["map"])
        xs, ys = zip(*map(_unscaled, self._board.terrain), strict=True)
        span = (max(xs) - min(xs) + 2, max(ys) - min(ys) + 2)
        self._radius = min(_MAX_HEX_RADIUS, _MAX_MAP_SIZE[0] / span[0], _MAX_MAP_SIZE[1] / span[1])
        width = max(_MIN_WIDTH, round(span[0] * self._radius) + 2 * _MARGIN)
        self._size = (width, round(span[1] * self._radius) + _HEADER + _MARGIN)
        self._origin = (
            width / 2 - (min(xs) + max(xs)) / 2 * self._radius,
            _HEADER + (1 - min(ys)) * self._radius,
        )
        self._lit = self._terrain()
        self._fogged = Image.blend(self._lit, Image.new("RGB", self._size, BACKGROUND), _FOG)

    def paint(self, view: View) -> Picture:
        canvas = Canvas(*self._size)
        canvas.image.paste(self._fogged)
        canvas.image.paste(self._lit, mask=self._in_sight(view))
        for event in view.get("events", ()):
            self._mark(canvas, event)
        for card in (*view.get("units", ()), *view.get("enemies", ())):
            if not card.get("carried_by"):
                self._unit(canvas, card)
        self._heading(canvas, view)
        return canvas.picture()

    def between(self, before: View, after: View) -> Iterator[Picture]:
        """With `after`: a picture for each event and each hex travelled, four for an attack."""
        if before.get("moment") == after.get("moment"):
            return
        events = after["events"]
        for event in events:
            if event["type"] == "move":
                for length in range(2, len(event["route"]) + 1):
                    yield self.paint(_midway(before, event, event["route"][:length]))
            elif event["type"] == "attack":
                yield from [self.paint(before | {"events": [event]})] * (PICTURES_PER_ATTACK - 1)
            if event is not events[-1]:
                yield self.paint(after | {"events": [event]})

    def _centre(self, place: Sequence[int]) -> Point:
        x, y = _unscaled(place)
        return self._origin[0] + x * self._radius, self._origin[1] + y * self._radius

    def _outline(self, place: Sequence[int], scale: float = 1) -> list[Point]:
        x, y = self._centre(place)
        return [((x + dx) * scale, (y + dy) * scale) for dx, dy in _corners(6, self._radius)]

    def _terrain(self) -> Image.Image:
        width, height = self._size
        image = Image.new("RGB", (width * _SMOOTHING, height * _SMOOTHING), BACKGROUND)
        draw = ImageDraw.Draw(image)
        for place, name in self._board.terrain.items():
            colour = _TERRAIN.get(name) or f"hsl({zlib.crc32(name.encode()) % 360}, 30%, 62%)"
            edge = tuple(int(part * 0.85) for part in ImageColor.getrgb(colour))
            draw.polygon(self._outline(place, _SMOOTHING), colour, edge)
        return image.reduce(_SMOOTHING)

    def _in_sight(self, view: View) -> Image.Image | None:
        if self.viewer == "full" or (self.viewer != "public" and not self.config["war_fog"]):
            return None
        seen = set()
        for card in view.get("units", ()):
            if not card["carried_by"]:
                centre = (card["pos"][0], card["pos"][1])
                seen |= {centre, *nearby(centre, card["sight_radius"], self._board.terrain)}
        mask = Image.new("1", self._size)
        draw = ImageDraw.Draw(mask)
        for place in seen:
            draw.polygon(self._outline(place), 1)
        return mask

    def _mark(self, canvas: Canvas, event: Mapping[str, Any]) -> None:
        stroke = max(2, round(self._radius / 7))
        if event["type"] == "move":
            canvas.draw.line([self._centre(place) for place in event["route"]], TEXT, stroke)
        hostile = event["type"] == "attack"
        if hostile and event["pos"]:
            canvas.draw.line(
                [self._centre(event["pos"]), self._centre(event["des"])], _FIRE, stroke
            )
        for key in ("pos", "des", "ambush"):
            if event.get(key) and (key, event["type"]) != ("pos", "move"):
                colour = _FIRE if hostile or key == "ambush" else TEXT
                canvas.draw.polygon(self._outline(event[key]), colour + "99")

    def _unit(self, canvas: Canvas, card: Card) -> None:
        x, y = self._centre(card["pos"])
        self._badge(canvas, (x, y), self._radius * 0.72, card["team_id"])
        size = round(self._radius * 0.45)
        if size >= 7:
            label = card["agent_type"][:3].capitalize() + "+" * len(card.get("passengers", ())[:1])
            canvas.text((x, y - size * 0.5), label, size, anchor="mm")
            canvas.text((x, y + size * 0.55), f"{card['endurance']:g}", size, anchor="mm")

    def _badge(self, canvas: Canvas, centre: Point, radius: float, team: int) -> None:
        count = _CORNERS[self.config["factions"][team] or 0]
        corners = _corners(count, radius * (1.2 if count < 5 else 1))
        canvas.draw.polygon(
            [(centre[0] + x, centre[1] + y) for x, y in corners], _TEAMS[team], TEXT
        )

    def _heading(self, canvas: Canvas, view: View) -> None:
        limit, width = self.config["max_episode_steps"], self._size[0]
        title = f"Turn {min(view['turn'] + 1, limit)} of {limit}"
        if view["done_reason"]:
            title += ": a draw" if view["winner"] is None else f": faction {view['winner']} wins"
        canvas.text((_MARGIN, 20), title, 18)
        canvas.text((width - _MARGIN, 20), viewer_caption(self.viewer), 13, FAINT_TEXT, "rm")
        room = (width - 2 * _MARGIN) // len(self.players)
        for team, name in enumerate(self.players):
            left = _MARGIN + team * room
            self._badge(canvas, (left + 8, 46), 7, team)
            colour = TEXT if team == view["to_act"] else FAINT_TEXT
            canvas.text((left + 22, 46), name, 14, colour, room=room - 28)


def _unscaled(place: Sequence[int]) -> Point:
    return math.sqrt(3) * (place[0] + place[1] / 2), 1.5 * place[1]


def _corners(count: int, radius: float) -> list[Point]:
    angles = (math.tau * (corner + 0.5) / count for corner in range(count))
    return [(radius * math.cos(angle), radius * math.sin(angle)) for angle in angles]


def _midway(before: View, move: Mapping[str, Any], route: list[list[int]]) -> View:
    units = [
        card | {"pos": route[-1]} if card["agent_id"] == move["agent_id"] else card
        for card in before["units"]
    ]
    return before | {"units": units, "events": [{**move, "route": route, "ambush": None}]}
