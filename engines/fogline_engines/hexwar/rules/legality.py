"""Which actions a team may take, and their two forms. All of it is judged from its outlook."""

from collections.abc import Iterator
from typing import Any, TypeAlias

import numpy as np

from fogline_engines.hexwar.formats.entries import show
from fogline_engines.hexwar.rules.action_ids import END_OF_TURN_ID
from fogline_engines.hexwar.rules.actions import END_OF_TURN, ActionType, Order, Refused, read_order
from fogline_engines.hexwar.rules.hexes import (
    DIRECTIONS,
    Hex,
    distance,
    nearby,
    neighbours,
    spiral_hex,
    spiral_index,
)
from fogline_engines.hexwar.rules.outlook import Outlook
from fogline_engines.hexwar.rules.units import Contact, Unit

#: The reason and detail of a refusal, or None where there is nothing to object to.
Objection: TypeAlias = tuple[str, str] | None

# One text for a hidden enemy and for none at all.
_UNKNOWN_ENEMY = ("unknown_target", "no such enemy is in sight")
_UNKNOWN_CARRIER = ("unknown_target", "no such friendly unit stands on the map")


def legal_ids(outlook: Outlook) -> list[int]:
    """In ascending order."""
    if not outlook.to_act:
        return []
    ids = [END_OF_TURN_ID]
    for unit in outlook.own_units:
        if not _against_acting(unit):
            ids += unit_ids(outlook, unit)
    return ids


def unit_ids(outlook: Outlook, unit: Unit) -> list[int]:
    """The legal ids of a unit that can act."""
    move, attack, board, release, switch = outlook.ids.blocks[unit.agent_id]
    friend_at, enemy_at = outlook.friend_at, outlook.enemy_at
    ids = [
        move + index - 1
        for index, end in outlook.move_range(unit).indexed
        if end not in friend_at or friend_at[end].has_room_for(unit)
    ]
    ids += sorted(
        attack + spiral_index(unit.pos, place) - 1
        for place in nearby(unit.pos, unit.weapon.attack_range, enemy_at)
        if not _against_attack(unit, enemy_at[place])
    )
    beside = list(enumerate(neighbours(unit.pos)))
    ids += [
        board + direction
        for direction, place in beside
        if place in friend_at and friend_at[place].has_room_for(unit)
    ]
    ids += [
        release + len(DIRECTIONS) * position + direction
        for position in range(len(unit.passengers))
        for direction, place in beside
        if not _against_release(outlook, unit, position, place)
    ]
    ids += [switch + n for n in range(len(unit.weapons)) if not _against_switch(outlook, unit, n)]
    return ids


def checked_id(outlook: Outlook, action: object) -> int:
    """The id of a legal action, given in either form. Raises Refused for any other."""
    if not outlook.to_act:
        raise Refused("not_your_turn", "this team is not to act")
    if type(action) is int or isinstance(action, np.integer):
        order = id_to_order(outlook, int(action))
    else:
        order = _short_of_an_enemy(outlook, _completed(outlook, read_order(action)))
    if objection := object_to(outlook, order):
        raise Refused(*objection)
    return order_to_id(outlook, order)


def check_validity(outlook: Outlook, action: object) -> tuple[bool, str | None]:
    """Whether an action in either form is legal, and if not, the reason's code."""
    try:
        checked_id(outlook, action)
    except Refused as refusal:
        return False, refusal.reason
    return True, None


def id_to_order(outlook: Outlook, action_id: int) -> Order:
    """What an id means now, legal or not. The ids of a unit that is out of play mean nothing."""
    if not 0 <= action_id < outlook.ids.count:
        raise Refused("unknown_action", f"this team's ids run from 0 to {outlook.ids.count - 1}")
    if action_id == END_OF_TURN_ID:
        return END_OF_TURN
    agent_id, kind, offset = outlook.ids.locate(action_id)
    unit = _own_unit(outlook, agent_id)
    if kind is ActionType.SWITCH_WEAPON:
        return Order(action_type=kind, agent_id=agent_id, weapon_idx=offset)
    target: int | str | None = None
    if kind is ActionType.RELEASE:
        target, offset = divmod(offset, len(DIRECTIONS))
    des = spiral_hex(unit.pos, offset + 1)
    if kind is ActionType.ATTACK and des in outlook.enemy_at:
        target = outlook.enemy_at[des].agent_id
    elif kind is ActionType.INTERACT and des in outlook.friend_at:
        target = outlook.friend_at[des].agent_id
    return Order(action_type=kind, agent_id=agent_id, des=des, target_id=target)


def order_to_id(outlook: Outlook, order: Order) -> int:
    """The id that means this order now, legal or not."""
    order = _completed(outlook, order)
    kind = order.action_type
    if kind is ActionType.END_OF_TURN:
        return END_OF_TURN_ID
    unit = _own_unit(outlook, order.agent_id)
    if kind is ActionType.SWITCH_WEAPON:
        offset = _needed(order, "weapon_idx")
    else:
        offset = spiral_index(unit.pos, _needed(order, "des")) - 1
    if kind is ActionType.RELEASE:
        beside = 0 <= offset < len(DIRECTIONS)
        offset = offset + len(DIRECTIONS) * _needed(order, "target_id") if beside else -1
    block = outlook.ids.of_block(unit.agent_id, kind)
    if not 0 <= offset < len(block):
        raise Refused("unknown_action", f"none of {unit.agent_id!r}'s ids means that")
    return block[int(offset)]


def object_to(outlook: Outlook, order: Order) -> Objection:
    """The one legality check, for an order that names its hex."""
    kind = order.action_type
    if kind is ActionType.END_OF_TURN:
        return None
    unit = _own_unit(outlook, order.agent_id)
    if objection := _against_acting(unit):
        return objection
    if kind is ActionType.SWITCH_WEAPON:
        return _against_switch(outlook, unit, _needed(order, "weapon_idx"))
    des = _needed(order, "des")
    if kind is ActionType.MOVE:
        return _against_move(outlook, unit, des)
    if kind is ActionType.RELEASE:
        return _against_release(outlook, unit, _needed(order, "target_id"), des)
    if kind is ActionType.ATTACK:
        enemy = outlook.enemy_at.get(des)
        return _against_attack(unit, enemy) if enemy else _UNKNOWN_ENEMY
    carrier = outlook.friend_at.get(des)
    if carrier is None:
        return _UNKNOWN_CARRIER
    return _against_distance(unit, des, 1) or _against_boarding(unit, carrier)


def _against_acting(unit: Unit) -> Objection:
    if unit.carried_by:
        return "aboard", f"{unit.agent_id!r} is aboard a carrier"
    if unit.commenced_action:
        return "spent", f"{unit.agent_id!r} has already acted this turn"
    return None


def _against_distance(unit: Unit, place: Hex, most: int) -> Objection:
    if not 0 < distance(unit.pos, place) <= most:
        return "out_of_range", f"{show(place)} is not within {most} of {unit.agent_id!r}"
    return None


def _against_ground(outlook: Outlook, unit: Unit, place: Hex) -> Objection:
    if place not in outlook.board.passable(unit.move_type):
        return "impassable", f"{unit.agent_id!r} cannot enter {show(place)}"
    return None


def _against_ending_on(outlook: Outlook, unit: Unit, end: Hex) -> Objection:
    friend = outlook.friend_at.get(end)
    if end in outlook.enemy_at or (friend and _against_boarding(unit, friend)):
        return "occupied", f"{show(end)} is occupied"
    return None


def _against_move(outlook: Outlook, unit: Unit, end: Hex) -> Objection:
    if objection := _against_ending_on(outlook, unit, end) or _against_ground(outlook, unit, end):
        return objection
    if end not in outlook.move_range(unit).reach.costs:
        return "unreachable", f"no route to {show(end)} costs {unit.budget} or less"
    return None


def _against_attack(unit: Unit, enemy: Contact) -> Objection:
    if not unit.ammo:
        return "no_ammo", f"{unit.agent_id!r} has nothing to fire"
    if enemy.move_type not in unit.weapon.strike_types:
        return "cannot_strike", f"the {unit.weapon.name} does not strike {enemy.move_type}"
    return _against_distance(unit, enemy.pos, unit.weapon.attack_range)


def _against_boarding(unit: Unit, carrier: Unit) -> Objection:
    if carrier.has_room_for(unit):
        return None
    if not carrier.accepts(unit):
        return "cannot_board", f"{carrier.agent_id!r} does not carry a {unit.agent_type}"
    if unit.passengers:
        return "cannot_board", "a loaded carrier cannot board"
    return "cannot_board", f"{carrier.agent_id!r} is full"


def _against_release(outlook: Outlook, carrier: Unit, position: int, place: Hex) -> Objection:
    if not 0 <= position < len(carrier.passengers):
        return "unknown_target", f"{carrier.agent_id!r} has no passenger in that position"
    passenger = outlook.friends[carrier.passengers[position]]
    if passenger.commenced_action:
        return "spent", f"{passenger.agent_id!r} has already acted this turn"
    if objection := _against_distance(carrier, place, 1):
        return objection
    if not outlook.looks_empty(place):
        return "occupied", f"{show(place)} is occupied"
    return _against_ground(outlook, passenger, place)


def _against_switch(outlook: Outlook, unit: Unit, weapon_idx: int) -> Objection:
    if len(unit.weapons) < 2 or weapon_idx >= len(unit.weapons) or weapon_idx == unit.weapon_idx:
        return "no_weapon", f"{unit.agent_id!r} has no such weapon to switch to"
    if not outlook.suppliers_beside(unit):
        return "no_supplier", f"{unit.agent_id!r} is not next to a friendly supplier"
    return None


def _own_unit(outlook: Outlook, agent_id: str | None) -> Unit:
    unit = outlook.friends.get(agent_id or "")
    if unit is None or unit.team_id != outlook.team:
        raise Refused("unknown_agent", "this team has no such unit in play")
    return unit


def _needed(order: Order, field: str) -> Any:
    value = getattr(order, field)
    if value is None:
        raise Refused("bad_action", f"{order.action_type} needs {field}")
    if field == "target_id" and not isinstance(value, int):
        raise Refused("bad_action", "RELEASE takes the passenger's position as target_id")
    return value


def _completed(outlook: Outlook, order: Order) -> Order:
    """An attack or a boarding that names its target, with the target's hex filled in."""
    kind = order.action_type
    if kind not in (ActionType.ATTACK, ActionType.INTERACT) or order.target_id is None:
        return order
    known = outlook.enemies if kind is ActionType.ATTACK else outlook.friends
    target = known.get(str(order.target_id))
    if target is None or (isinstance(target, Unit) and not target.on_map):
        raise Refused(*(_UNKNOWN_ENEMY if kind is ActionType.ATTACK else _UNKNOWN_CARRIER))
    if order.des not in (None, target.pos):
        raise Refused("target_mismatch", f"{target.agent_id!r} is at {show(target.pos)}")
    return order.model_copy(update={"des": target.pos})


def _short_of_an_enemy(outlook: Outlook, order: Order) -> Order:
    """A move onto a visible enemy becomes the move to the nearest free hex, if there is one."""
    goal = order.des
    if order.action_type is not ActionType.MOVE or goal not in outlook.enemy_at:
        return order
    ends = _free_ends(outlook, _own_unit(outlook, order.agent_id))
    nearest = min(ends, key=lambda end: distance(end, goal), default=goal)
    return order.model_copy(update={"des": nearest})


def _free_ends(outlook: Outlook, unit: Unit) -> Iterator[Hex]:
    return (end for _, end in outlook.move_range(unit).indexed if outlook.looks_empty(end))
