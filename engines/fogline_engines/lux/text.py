"""Lux in words. An action is a list of orders, such as `0 right; 3 sap (10, 12)`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import orjson

from fogline_engines.core.contract import Action, View, Viewer
from fogline_engines.core.guards import quote
from fogline_engines.core.text import Text, check_length, folded, tidied
from fogline_engines.core.views import plain
from fogline_engines.errors import IllegalAction
from fogline_engines.lux.actions import read_action
from fogline_engines.lux.rules.board import (
    ASTEROID,
    EMPTY,
    EPISODE_STEPS,
    LAST_MATCH_STEP,
    MATCH_STEPS,
    MATCHES,
    NEBULA,
    SAP,
    SIZE,
    SLOTS,
    STAY,
    TEAMS,
    UNSEEN,
)

_KINDS = ("stay", "up", "right", "down", "left", "sap")
_KIND_OF_WORD = {word: kind for kind, word in enumerate(_KINDS)} | {
    word: kind for kind, word in enumerate(("wait", "north", "east", "south", "west"))
}
_TILES = {UNSEEN: "?", EMPTY: ".", NEBULA: "~", ASTEROID: "#"}
_RICHEST_SHOWN = 8
_NO_ORDERS = "all stay"
#: The game takes such a sap, and drops it. Typed without this remark, it is a mistake.
_TOO_FAR = "(out of range)"

_UNIT = r"(?:units? ?|u|#)?([0-9]{1,3})"
_ORDER = re.compile(
    rf"(?:move )?(?P<units>all|{_UNIT}(?:(?:,? and |, ?| ){_UNIT})*)[ :=>-]*(?:moves? |go(?:es)? )?"
    rf"(?:(?P<move>{'|'.join(word for word in _KIND_OF_WORD if word != 'sap')})s?"
    r"|saps?(?: at)? ?[(\[]? ?(?P<x>-?[0-9]{1,5})[, ]+(?P<y>-?[0-9]{1,5})(?: ?[)\]])?"
    rf"(?P<too_far> {re.escape(_TOO_FAR)})?)(?!\w)"
)
_BETWEEN_ORDERS = re.compile(r"(?:[ ;,.*`•-]|and )*")
_HOW = "an order is a unit's number and up, right, down, left, stay or sap (x, y)"

_RULES = """\
# Lux AI Season 3

Two teams move at the same time on a 24 × 24 map under fog. There are five matches of 101 steps on
one map, and the team that wins more of them wins. A tile is (x, y); up is y − 1, and right is
x + 1. Team 0 starts at (0, 0) and team 1 at (23, 23). A new map is symmetric: (x, y) mirrors
(23 − y, 23 − x).

**Points.** About one in five tiles of the 5 × 5 square around a relic is a point tile. Each step, a
team gets a point for each point tile that it stands on. Point tiles are never shown: infer them
from your points. They stay put between matches, and more relics may appear in the first three.
More points win a match, and then more energy.

**Units.** Every third step a team gets a unit with 100 energy in its corner, up to 16. A unit holds
at most 400, and is removed below 0. All are removed when a match starts. Each step, each unit may:

- Stay, for free.
- Move up, right, down or left, for {unit_move_cost} energy. Asteroids block a move; units do not.
- Sap a tile up to {unit_sap_range} away along each axis, for {unit_sap_cost} energy. Enemies who
  are on it after their move lose as much, and those on the eight tiles around lose a share.

An order that cannot be carried out is dropped. Where both teams share a tile, the one with less
energy there loses its units. A unit also drains enemies on the four tiles beside it.

**The map.** Each tile gives its units −7 to 10 energy a step. Nebula drains energy and dims vision.
A unit sees {unit_sensor_range} tiles around. Nebula, asteroids and the energy drift over time.
"""
#: A lobby has no seed yet, and so none of these.
_UNDRAWN = dict.fromkeys(("unit_move_cost", "unit_sap_cost"), "some") | dict.fromkeys(
    ("unit_sap_range", "unit_sensor_range"), "a few"
)


class LuxText(Text):
    def rules_text(self, config: Mapping[str, Any]) -> str:
        return _RULES.format_map(_UNDRAWN | dict(config))

    def view_text(self, config: Mapping[str, Any], viewer: Viewer, view: View) -> str:
        view = plain(view)
        lines = [f"You are team {viewer}."] if isinstance(viewer, int) else []
        lines += _score_lines(view)
        if viewer != "public":
            lines += [*_piece_lines(viewer, view), "", *_map_lines(view)]
        return "\n".join(lines)

    def action_label(self, config: Mapping[str, Any], seat: int, view: View, action: Action) -> str:
        units, orders = _units(view, seat), []
        for slot, (kind, dx, dy) in enumerate(plain(action)):
            if slot in units and kind == SAP:
                x, y = units[slot]
                remark = "" if _in_range(config, dx, dy) else f" {_TOO_FAR}"
                orders.append(f"{slot} sap ({x + dx}, {y + dy}){remark}")
            elif slot in units and STAY < kind < SAP:
                orders.append(f"{slot} {_KINDS[kind]}")
        return "; ".join(orders) or _NO_ORDERS

    def action_help(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int] | None
    ) -> str:
        if not (units := _units(view, seat)):
            return f"You have no units now. Answer: {_NO_ORDERS}"
        example = "; ".join(f"{slot} {way}" for slot, way in zip(units, _KINDS[2:4], strict=False))
        return (
            f"Answer with orders, separated by semicolons, such as: {example}\n"
            f"{_HOW.capitalize()}. Your units are {', '.join(map(str, units))}, and those with no "
            f"order stay. To give none, answer: {_NO_ORDERS}"
        )

    def read_action(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        text: str,
    ) -> object:
        check_length(text)
        said, units = folded(text), _units(view, seat)
        if said.startswith("["):
            return _stored(_read_json(tidied(text)), units)
        rows: dict[int, list[int]] = {}
        for order in [] if said in ("stay", "wait", "pass", "none") else _orders(said):
            named = map(int, re.findall("[0-9]+", order["units"]))
            for slot in units.keys() - rows.keys() if order["units"] == "all" else named:
                if slot not in units:
                    have = f"yours are {', '.join(map(str, units))}" if units else "you have none"
                    raise IllegalAction(f"you have no unit {slot}; {have}")
                row = _row(config, order, slot, *units[slot])
                if rows.setdefault(slot, row) != row:
                    raise IllegalAction(f"unit {slot} has two orders")
        return _stored([rows.get(slot, [STAY, 0, 0]) for slot in range(SLOTS)], units)


def _stored(rows: object, units: Mapping[int, object]) -> object:
    return read_action(rows, np.array([slot in units for slot in range(SLOTS)])).tolist()


def _read_json(text: str) -> object:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError:
        raise IllegalAction(f"{quote(text)} is not JSON; {_HOW}") from None


def _orders(said: str) -> Iterator[re.Match[str]]:
    while True:
        if not (order := _ORDER.match(said)):
            raise IllegalAction(f"cannot read {quote(said)}; {_HOW}")
        yield order
        if not (said := _BETWEEN_ORDERS.sub("", said[order.end() :], count=1)):
            return


def _row(config: Mapping[str, Any], order: re.Match[str], slot: int, x: int, y: int) -> list[int]:
    if order["move"]:
        return [_KIND_OF_WORD[order["move"]], 0, 0]
    dx, dy = int(order["x"]) - x, int(order["y"]) - y
    if not (_in_range(config, dx, dy) or order["too_far"]):
        raise IllegalAction(
            f"unit {slot} is at ({x}, {y}), and saps at most {config['unit_sap_range']} tiles "
            "away; name the tile, not an offset"
        )
    return [SAP, dx, dy]


def _in_range(config: Mapping[str, Any], dx: int, dy: int) -> bool:
    return bool(max(abs(dx), abs(dy)) <= config["unit_sap_range"])


def _units(view: View, team: int) -> dict[int, tuple[int, int]]:
    """The position of each one in view, by slot."""
    positions, mask = plain(view["units"]["position"][team]), view["units_mask"][team]
    return {slot: (x, y) for slot, (x, y) in enumerate(positions) if mask[slot]}


def _score_lines(view: View) -> Iterator[str]:
    if view["steps"] == EPISODE_STEPS:
        yield "All matches are over."
    else:
        number = view["steps"] // MATCH_STEPS + 1
        yield f"Match {number} of {MATCHES}, step {view['match_steps']} of {LAST_MATCH_STEP}."
    for team in range(TEAMS):
        yield f"Team {team}: points {view['team_points'][team]}, wins {view['team_wins'][team]}."


def _piece_lines(viewer: Viewer, view: View) -> Iterator[str]:
    field = view["map_features"]["energy"]
    for team in range(TEAMS):
        units = _units(view, team)
        whose = {team: "Your units", "full": f"Team {team}'s units"}.get(viewer, "Enemies in sight")
        yield f"{whose}:" if units else f"{whose}: none."
        for slot, (x, y) in units.items():
            gain = "" if _tile(view, x, y) == UNSEEN else f", tile {field[x][y]:+}"
            yield f"  {slot} at ({x}, {y}), energy {view['units']['energy'][team][slot]}{gain}"
    yield f"Relics in sight: {_places(_relics(view))}."
    tiles = [(x, y) for x in range(SIZE) for y in range(SIZE)]
    if viewer == "full":
        yield f"Point tiles: {_places([(x, y) for x, y in tiles if view['point_tiles'][x][y]])}."
    rich = [
        (-field[x][y], x, y) for x, y in tiles if _tile(view, x, y) == EMPTY and field[x][y] > 0
    ]
    if best := sorted(rich)[:_RICHEST_SHOWN]:
        yield f"Most energy in sight: {', '.join(f'({x}, {y}) {-e:+}' for e, x, y in best)}."


def _map_lines(view: View) -> Iterator[str]:
    marks = dict.fromkeys(_relics(view), "R")
    for team, letter in enumerate("AB"):
        marks |= dict.fromkeys(_units(view, team).values(), letter)
    yield "Map: A team 0, B team 1, R relic, # asteroid, ~ nebula, . empty, ? unseen."
    yield "   " + "".join(str(x // 10 or " ") for x in range(SIZE))
    yield " x " + "".join(str(x % 10) for x in range(SIZE))
    for y in range(SIZE):
        yield f"{y:2} " + "".join(marks.get((x, y), _TILES[_tile(view, x, y)]) for x in range(SIZE))


def _tile(view: View, x: int, y: int) -> int:
    tile: int = view["map_features"]["tile_type"][x][y]
    return tile


def _relics(view: View) -> list[tuple[int, int]]:
    relics = zip(view["relic_nodes"], view["relic_nodes_mask"], strict=True)
    return [(x, y) for (x, y), seen in relics if seen]


def _places(tiles: Sequence[tuple[int, int]]) -> str:
    return ", ".join(map(str, tiles)) or "none"
