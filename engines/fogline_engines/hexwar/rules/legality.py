"""Which actions a team may take, as ids and as orders, judged only from what it knows."""

from collections.abc import Iterator
from typing import Any, TypeAlias

from fogline_engines.hexwar.rules.action_ids import END_OF_TURN_ID
from fogline_engines.hexwar.rules.hexes import (
    DIRECTIONS,
    Hex,
    distance,
    nearby,
    neighbours,
    show,
    spiral_hex,
    spiral_index,
)
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.orders import END_OF_TURN, ActionType, Order, Refused
from fogline_engines.hexwar.rules.units import Contact, Unit

#: The reason and detail of a refusal, or None if the action is allowed.
Violation: TypeAlias = tuple[str, str] | None

# One text for a hidden enemy and for none at all.
_UNKNOWN_ENEMY = ("unknown_target", "no such enemy is in sight")
_UNKNOWN_CARRIER = ("unknown_target", "no such friendly unit stands on the map")


def legal_ids(knowledge: Knowledge) -> list[int]:
    """In ascending order."""
    if not knowledge.to_act:
        return []
    ids = [END_OF_TURN_ID]
    for unit in knowledge.own_units:
        if not _check_acting(unit):
            ids += unit_ids(knowledge, unit)
    return ids


def unit_ids(knowledge: Knowledge, unit: Unit) -> list[int]:
    """The legal ids of a unit that can act."""
    move, attack, board, release, switch = knowledge.ids.blocks[unit.agent_id]
    friend_at, enemy_at = knowledge.friend_at, knowledge.enemy_at
    ids = [
        move + index - 1
        for index, end in knowledge.move_range(unit).indexed
        if end not in friend_at or friend_at[end].has_room_for(unit)
    ]
    ids += sorted(
        attack + spiral_index(unit.pos, place) - 1
        for place in nearby(unit.pos, unit.weapon.attack_range, enemy_at)
        if not _check_attack(unit, enemy_at[place])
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
        if not _check_release(knowledge, unit, position, place)
    ]
    ids += [switch + n for n in range(len(unit.weapons)) if not _check_switch(knowledge, unit, n)]
    return ids


def id_to_order(knowledge: Knowledge, action_id: int) -> Order:
    """What an id means now, legal or not. The ids of a unit that is out of play mean nothing."""
    if not 0 <= action_id < knowledge.ids.count:
        raise Refused("unknown_action", f"this team's ids run from 0 to {knowledge.ids.count - 1}")
    if action_id == END_OF_TURN_ID:
        return END_OF_TURN
    agent_id, kind, offset = knowledge.ids.locate(action_id)
    unit = _own_unit(knowledge, agent_id)
    if kind is ActionType.SWITCH_WEAPON:
        return Order(action_type=kind, agent_id=agent_id, weapon_idx=offset)
    target: int | str | None = None
    if kind is ActionType.RELEASE:
        target, offset = divmod(offset, len(DIRECTIONS))
    des = spiral_hex(unit.pos, offset + 1)
    if kind is ActionType.ATTACK and des in knowledge.enemy_at:
        target = knowledge.enemy_at[des].agent_id
    elif kind is ActionType.INTERACT and des in knowledge.friend_at:
        target = knowledge.friend_at[des].agent_id
    return Order(action_type=kind, agent_id=agent_id, des=des, target_id=target)


def order_to_id(knowledge: Knowledge, order: Order) -> int:
    """The id that means this order now, legal or not."""
    order = _completed(knowledge, order)
    kind = order.action_type
    if kind is ActionType.END_OF_TURN:
        return END_OF_TURN_ID
    unit = _own_unit(knowledge, order.agent_id)
    if kind is ActionType.SWITCH_WEAPON:
        offset = _needed(order, "weapon_idx")
    else:
        offset = spiral_index(unit.pos, _needed(order, "des")) - 1
    if kind is ActionType.RELEASE:
        beside = 0 <= offset < len(DIRECTIONS)
        offset = offset + len(DIRECTIONS) * _needed(order, "target_id") if beside else -1
    block = knowledge.ids.of_block(unit.agent_id, kind)
    if not 0 <= offset < len(block):
        raise Refused("unknown_action", f"none of {unit.agent_id!r}'s ids means that")
    return block[int(offset)]


def resolve(knowledge: Knowledge, order: Order) -> Order:
    """The order that a player's order stands for: it names its hex, and stops short of an enemy."""
    return _short_of_an_enemy(knowledge, _completed(knowledge, order))


def find_violation(knowledge: Knowledge, order: Order) -> Violation:
    """The one legality check, for an order that names its hex."""
    kind = order.action_type
    if kind is ActionType.END_OF_TURN:
        return None
    unit = _own_unit(knowledge, order.agent_id)
    if violation := _check_acting(unit):
        return violation
    if kind is ActionType.SWITCH_WEAPON:
        return _check_switch(knowledge, unit, _needed(order, "weapon_idx"))
    des = _needed(order, "des")
    if kind is ActionType.MOVE:
        return _check_move(knowledge, unit, des)
    if kind is ActionType.RELEASE:
        return _check_release(knowledge, unit, _needed(order, "target_id"), des)
    if kind is ActionType.ATTACK:
        enemy = knowledge.enemy_at.get(des)
        return _check_attack(unit, enemy) if enemy else _UNKNOWN_ENEMY
    carrier = knowledge.friend_at.get(des)
    if carrier is None:
        return _UNKNOWN_CARRIER
    return _check_distance(unit, des, 1) or _check_boarding(unit, carrier)


def _check_acting(unit: Unit) -> Violation:
    if unit.carried_by:
        return "aboard", f"{unit.agent_id!r} is aboard a carrier"
    if unit.commenced_action:
        return "spent", f"{unit.agent_id!r} has already acted this turn"
    return None


def _check_distance(unit: Unit, place: Hex, limit: int) -> Violation:
    if not 0 < distance(unit.pos, place) <= limit:
        return "out_of_range", f"{show(place)} is not within {limit} of {unit.agent_id!r}"
    return None


def _check_ground(knowledge: Knowledge, unit: Unit, place: Hex) -> Violation:
    if place not in knowledge.board.passable(unit.move_type):
        return "impassable", f"{unit.agent_id!r} cannot enter {show(place)}"
    return None


def _check_ending_on(knowledge: Knowledge, unit: Unit, end: Hex) -> Violation:
    friend = knowledge.friend_at.get(end)
    if end in knowledge.enemy_at or (friend and _check_boarding(unit, friend)):
        return "occupied", f"{show(end)} is occupied"
    return None


def _check_move(knowledge: Knowledge, unit: Unit, end: Hex) -> Violation:
    if violation := _check_ending_on(knowledge, unit, end) or _check_ground(knowledge, unit, end):
        return violation
    if end not in knowledge.move_range(unit).reach.costs:
        return "unreachable", f"no route to {show(end)} costs {unit.budget} or less"
    return None


def _check_attack(unit: Unit, enemy: Contact) -> Violation:
    if not unit.ammo:
        return "no_ammo", f"{unit.agent_id!r} has nothing to fire"
    if enemy.move_type not in unit.weapon.strike_types:
        return "cannot_strike", f"the {unit.weapon.name} does not strike {enemy.move_type}"
    return _check_distance(unit, enemy.pos, unit.weapon.attack_range)


def _check_boarding(unit: Unit, carrier: Unit) -> Violation:
    if carrier.has_room_for(unit):
        return None
    if not carrier.accepts(unit):
        return "cannot_board", f"{carrier.agent_id!r} does not carry a {unit.agent_type}"
    if unit.passengers:
        return "cannot_board", "a loaded carrier cannot board"
    return "cannot_board", f"{carrier.agent_id!r} is full"


def _check_release(knowledge: Knowledge, carrier: Unit, position: int, place: Hex) -> Violation:
    if not 0 <= position < len(carrier.passengers):
        return "unknown_target", f"{carrier.agent_id!r} has no passenger in that position"
    passenger = knowledge.friends[carrier.passengers[position]]
    if passenger.commenced_action:
        return "spent", f"{passenger.agent_id!r} has already acted this turn"
    if violation := _check_distance(carrier, place, 1):
        return violation
    if not knowledge.looks_empty(place):
        return "occupied", f"{show(place)} is occupied"
    return _check_ground(knowledge, passenger, place)


def _check_switch(knowledge: Knowledge, unit: Unit, weapon_idx: int) -> Violation:
    if len(unit.weapons) < 2 or weapon_idx >= len(unit.weapons) or weapon_idx == unit.weapon_idx:
        return "no_weapon", f"{unit.agent_id!r} has no such weapon to switch to"
    if not knowledge.suppliers_beside(unit):
        return "no_supplier", f"{unit.agent_id!r} is not next to a friendly supplier"
    return None


def _own_unit(knowledge: Knowledge, agent_id: str | None) -> Unit:
    unit = knowledge.friends.get(agent_id or "")
    if unit is None or unit.team_id != knowledge.team:
        raise Refused("unknown_agent", "this team has no such unit in play")
    return unit


def _needed(order: Order, field: str) -> Any:
    value = getattr(order, field)
    if value is None:
        raise Refused("bad_action", f"{order.action_type} needs {field}")
    if field == "target_id" and not isinstance(value, int):
        raise Refused("bad_action", "RELEASE takes the passenger's position as target_id")
    return value


def _completed(knowledge: Knowledge, order: Order) -> Order:
    """An attack or a boarding that names its target, with the target's hex filled in."""
    kind = order.action_type
    if kind not in (ActionType.ATTACK, ActionType.INTERACT) or order.target_id is None:
        return order
    candidates = knowledge.enemies if kind is ActionType.ATTACK else knowledge.friends
    target = candidates.get(str(order.target_id))
    if target is None or (isinstance(target, Unit) and not target.on_map):
        raise Refused(*(_UNKNOWN_ENEMY if kind is ActionType.ATTACK else _UNKNOWN_CARRIER))
    if order.des not in (None, target.pos):
        raise Refused("target_mismatch", f"{target.agent_id!r} is at {show(target.pos)}")
    return order._replace(des=target.pos)


def _short_of_an_enemy(knowledge: Knowledge, order: Order) -> Order:
    """A move onto a visible enemy becomes the move to the nearest free hex, if there is one."""
    goal = order.des
    if order.action_type is not ActionType.MOVE or goal not in knowledge.enemy_at:
        return order
    ends = _free_ends(knowledge, _own_unit(knowledge, order.agent_id))
    nearest = min(ends, key=lambda end: distance(end, goal), default=goal)
    return order._replace(des=nearest)


def _free_ends(knowledge: Knowledge, unit: Unit) -> Iterator[Hex]:
    return (end for _, end in knowledge.move_range(unit).indexed if knowledge.looks_empty(end))
