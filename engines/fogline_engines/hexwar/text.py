"""Hexwar in words: a view is a map and a briefing, and a far-off order goes through the planner."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Any

import orjson

from fogline_engines.core.contract import Action, View, Viewer
from fogline_engines.core.guards import quote
from fogline_engines.core.text import Text, find_label, folded, tidied
from fogline_engines.errors import IllegalAction
from fogline_engines.hexwar.actions import checked_id
from fogline_engines.hexwar.bots.commands import NoPlan
from fogline_engines.hexwar.bots.planner import Planner
from fogline_engines.hexwar.formats.briefing import format_agents, format_battlefield
from fogline_engines.hexwar.formats.entries import weapon_called
from fogline_engines.hexwar.rules.action_ids import END_OF_TURN_ID
from fogline_engines.hexwar.rules.board import HOLE, Board
from fogline_engines.hexwar.rules.hexes import show
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.legality import id_to_order
from fogline_engines.hexwar.rules.orders import ActionType, Order, Refused
from fogline_engines.hexwar.rules.units import Contact, Unit

#: A label needs no terrain, and a replay labels each of its moves on a map of any size.
_NO_BOARD = Board({(0, 0): ""}, {})
#: The planner may find a way round these refusals.
_PLANNABLE = ("unreachable", "out_of_range", "no_ammo", "cannot_strike", "no_supplier")
_SYMBOLS = {"plain": ".", "road": "=", "sea": "~", "shallows": "-", "mountain": "^"}

_VERB = "(?P<verb>move|go|attack|board|release|switch|supply|resupply)"
_HEX = r"(?:(?:to|at|on) )?[(\[]? ?(?P<q>-?[0-9]{1,6})[, ]+(?P<r>-?[0-9]{1,6}) ?[)\]]?"
_UNIT_FIRST = re.compile(rf"(?P<unit>.+?)[:,]? {_VERB}(?:e?s)?\b ?(?P<rest>.*)")
_VERB_FIRST = re.compile(rf"{_VERB} (?P<unit>.+?)(?: (?P<rest>(?:to|at|on) .*|{_HEX}))?")
_WITH_UNIT = re.compile(rf"{_VERB} (?P<rest>.+) with (?P<unit>.+)")
_FORMS = (
    "'UNIT move to (q, r)', 'UNIT attack ENEMY', 'UNIT board CARRIER', "
    "'CARRIER release UNIT at (q, r)', 'UNIT switch to WEAPON', 'UNIT supply' or 'end turn'"
)

_RULES = """\
# Hexwar

A wargame on hexes, with no dice. Each team is a seat, and the teams of a faction are allies. The
last faction with units wins. After {turns} team turns, those that still have units draw.

A hex is (q, r). Its neighbours are (q ± 1, r), (q, r ± 1), (q + 1, r − 1) and (q − 1, r + 1).

Teams act in turn. In yours, give orders one at a time, and then end the turn. A unit that moves,
attacks, boards or switches is spent (`commenced_action`), so it cannot both move and fire.

- **Move** to a free hex, by a route that costs at most the lesser of `mobility` and `fuel`. Fuel
  pays for it. A route may cross friends but not enemies, and a hidden enemy stops it one hex short.
- **Attack** a visible enemy within `attack_range`, whose `move_type` is among your `strike_types`.
  It takes 1 `ammo`, and deals `damage` − `defense`. There is no return fire. At 0 `endurance` a
  unit is removed, with its passengers.
- **Board** an adjacent friendly carrier whose `hangar` takes the unit.
- **Release** a ready passenger onto an adjacent empty hex. Both stay ready.
- **Switch** to another weapon, fully loaded, while next to a friendly unit that has `supply`.
- **End turn.** Each unit is supplied by the friendly suppliers next to it, and becomes ready.

{fog}

The cost to enter a hex, by move type:

{costs}
"""
_FOG = """\
An enemy is visible if it is next to a friendly unit, or if its distance from one, plus its
`stealth_level`, is at most that unit's `info_level`. Terrain blocks neither sight nor fire."""


class HexwarText(Text):
    def rules_text(self, config: Mapping[str, Any]) -> str:
        costs = (
            f"- {terrain}: "
            + (", ".join(f"{way} {cost}" for way, cost in row.items() if cost) or "impassable")
            for terrain, row in config["map"]["costs"].items()
        )
        fog = _FOG if config["war_fog"] else "Every enemy on the map is visible."
        return _RULES.format(turns=config["max_episode_steps"], fog=fog, costs="\n".join(costs))

    def view_text(self, config: Mapping[str, Any], viewer: Viewer, view: View) -> str:
        lines = [*_progress_lines(config, view), "", *_map_lines(config["map"], view)]
        if viewer == "full":
            everyone = [card["agent_id"] for card in view["units"]]
            lines += ["", format_agents(view | {"enemies": []}, everyone)]
        elif viewer != "public":
            lines += ["", format_battlefield(view)]
        return "\n".join(lines).rstrip()

    def action_label(self, config: Mapping[str, Any], seat: int, view: View, action: Action) -> str:
        return self.action_labels(config, seat, view, [action])[0]

    def action_labels(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int]
    ) -> list[str]:
        knowledge = Knowledge.from_view(_NO_BOARD, view)
        return [_label(knowledge, id_to_order(knowledge, action)) for action in legal]

    def action_help(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int] | None
    ) -> str:
        knowledge = Knowledge.from_view(_NO_BOARD, view)
        others, hexes = [], defaultdict(list)
        for order in (id_to_order(knowledge, action) for action in legal or ()):
            if order.action_type is ActionType.MOVE and order.des:
                hexes[order.agent_id].append(order.des)
            else:
                others.append(_label(knowledge, order))
        return "\n".join(
            [
                f"Answer with one order: {_FORMS}. If it takes more than one step, such as a move "
                "to a far hex or an attack from out of range, the unit takes the first.",
                "Possible now:",
                *others,
                *(f"{unit} move to: {_rows(ends)}" for unit, ends in hexes.items()),
            ]
        )

    def read_action(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        text: str,
    ) -> object:
        if (action := find_label(self._labels_by_id(config, seat, view, legal), text)) is not None:
            return action
        said = folded(text)
        if said.replace("_", " ") in (
            "end",
            "end of turn",
            "end turn",
            "end my turn",
            "pass",
            "done",
        ):
            return END_OF_TURN_ID
        planner = Planner(config)
        planner.observe(view)
        if said.startswith("{"):
            data = _read_json(tidied(text))
            if "command" in data:
                return _first_step(planner, data)
            return checked_id(planner.outlook, data)
        order, command = _parsed(planner.outlook, said)
        try:
            return checked_id(planner.outlook, order) if order else _first_step(planner, command)
        except Refused as refusal:
            if order and command and refusal.reason in _PLANNABLE:
                return _first_step(planner, command)
            raise


def _label(knowledge: Knowledge, order: Order) -> str:
    if order.action_type is ActionType.END_OF_TURN:
        return "end turn"
    unit, place = knowledge.friends[order.agent_id or ""], order.des and show(order.des)
    match order.action_type:
        case ActionType.MOVE:
            deed = f"move to {place}"
        case ActionType.ATTACK:
            deed = f"attack {order.target_id}"
        case ActionType.INTERACT:
            deed = f"board {order.target_id}"
        case ActionType.RELEASE:
            deed = f"release {unit.passengers[int(order.target_id or 0)]} at {place}"
        case _:
            deed = f"switch to {unit.weapons[order.weapon_idx or 0].name}"
    return f"{unit.agent_id} {deed}"


def _read_json(text: str) -> Any:
    try:
        return orjson.loads(text)
    except orjson.JSONDecodeError as error:
        raise IllegalAction(f"that is not JSON: {error}") from None


def _parsed(knowledge: Knowledge, said: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """The words as an order for now, and as a command for the planner. Either may be empty."""
    found = _WITH_UNIT.fullmatch(said) or _UNIT_FIRST.fullmatch(said) or _VERB_FIRST.fullmatch(said)
    if not found:
        raise IllegalAction(f"cannot read {quote(said)}; an order is {_FORMS}")
    own = {unit.agent_id: unit for unit in knowledge.own_units}
    unit = own[_called(own, found["unit"], "unit of yours")]
    verb, rest, who = found["verb"], found["rest"] or "", {"agent_id": unit.agent_id}
    name = re.sub(r"\A(?:to|at|on) ", "", rest)
    if verb in ("supply", "resupply"):
        return {}, who | {"command": "supply"}
    if verb == "switch":
        index = weapon_called(name, [weapon.name for weapon in unit.weapons])
        if index is None:
            raise IllegalAction(f"{unit.agent_id!r} has no weapon {quote(name)}")
        order = {"action_type": ActionType.SWITCH_WEAPON, "weapon_idx": index}
        return who | order, who | {"command": "switch", "weapon": index}
    if verb == "attack":
        target = who | {"target_id": _called(knowledge.enemies, name, "enemy in sight")}
        return target | {"action_type": ActionType.ATTACK}, target | {"command": "attack"}
    if verb == "board":
        carrier = _called(knowledge.friends, name, "friendly unit")
        return who | {"action_type": ActionType.INTERACT, "target_id": carrier}, {}
    passenger = "(?P<passenger>.+?) " if verb == "release" else ""
    if not (place := re.fullmatch(passenger + _HEX, rest)):
        raise IllegalAction(f"cannot find the hex in {quote(said)}; an order is {_FORMS}")
    there = who | {"des": [int(place["q"]), int(place["r"])]}
    if verb == "release":
        aboard = {each: knowledge.friends[each] for each in unit.passengers}
        position = unit.passengers.index(_called(aboard, place["passenger"], "passenger"))
        return there | {"action_type": ActionType.RELEASE, "target_id": position}, {}
    return there | {"action_type": ActionType.MOVE}, there | {"command": "move"}


def _called(units: Mapping[str, Unit | Contact], name: str, what: str) -> str:
    """The id of the one unit that has this id, or else this name, or else this hex."""
    place = re.fullmatch(_HEX, name)
    for named in (
        [each for each in units if folded(each) == name.removeprefix("unit ")],
        [each for each, unit in units.items() if folded(unit.name) == name],
        [
            e
            for e, unit in units.items()
            if place and unit.pos == (int(place["q"]), int(place["r"]))
        ],
    ):
        if len(named) == 1:
            return named[0]
    known = f"there are {', '.join([*units][:40])}" if units else "there is none"
    raise IllegalAction(f"{quote(name)} names no one {what}; {known}")


def _first_step(planner: Planner, command: Mapping[str, Any]) -> int:
    try:
        plan = planner.make_plan(command)
    except NoPlan as failure:
        raise IllegalAction(str(failure)) from None
    if not (plan.steps and plan.steps[0]):
        raise IllegalAction(f"{plan.command.agent_id!r} has nothing to do for that in this turn")
    return checked_id(planner.outlook, plan.steps[0])


def _rows(hexes: Sequence[tuple[int, int]]) -> str:
    """Neighbours in a row are written together: (3..6, 4)."""
    runs: list[list[int]] = []
    for r, q in sorted((r, q) for q, r in hexes):
        if runs and runs[-1][1:] == [q - 1, r]:
            runs[-1][1] = q
        else:
            runs.append([q, q, r])
    return " ".join(f"({low}{f'..{high}' * (high > low)}, {r})" for low, high, r in runs)


def _progress_lines(config: Mapping[str, Any], view: View) -> Iterator[str]:
    if "team_id" in view:
        yield f"You are team {view['team_id']}, of faction {view['faction_id']}."
    yield f"{view['turn']} of {config['max_episode_steps']} team turns are played."
    if view["to_act"] is not None:
        yield f"Team {view['to_act']} is to act."
    else:
        yield "It is a draw." if view["winner"] is None else f"Faction {view['winner']} has won."
    for event in view.get("events", ()):
        if event["type"] == "attack":
            attacker = event["agent_id"] or "an unseen enemy"
            outcome = ", and destroyed it" * event["destroyed"]
            yield f"Just now, {attacker} hit {event['target_id']} for {event['damage']:g}{outcome}."
        elif event.get("ambush"):
            yield f"Just now, {event['agent_id']} ran into an enemy at {show(event['ambush'])}."


def _map_lines(board: Mapping[str, Any], view: View) -> Iterator[str]:
    symbols: list[str] = []
    for name in board["terrain_types"]:
        choices = _SYMBOLS.get(name, "") + re.sub("[^a-z]", "", name) + ascii_lowercase
        symbols.append(next((each for each in choices if each not in symbols), "?"))
    marks = {tuple(card["pos"]): "E" for card in view.get("enemies", ())}
    for card in view.get("units", ()):
        own = view.get("team_id") in (card["team_id"], None)
        marks[tuple(card["pos"])] = "U" if own else "A"
    grid = board["grid"]
    used = sorted({code for column in grid for code in column} - {HOLE})
    legend = [f"{symbols[code]} {board['terrain_types'][code]}" for code in used]
    if "units" in view:
        legend += ["U your unit", "A ally", "E enemy"] if "team_id" in view else ["U unit"]
    yield f"Map, with q across and r down: {', '.join(legend)}."
    yield "    " + "".join(f"{q % 100:3}" for q in range(board["width"]))
    for r in range(board["height"]):
        row = (
            marks.get((q, r), " " if c[r] == HOLE else symbols[c[r]]) for q, c in enumerate(grid)
        )
        yield f"{r:3} " + "".join(f"{cell:>3}" for cell in row).rstrip()
