"""The planner's commands, and how each is expanded into steps from a projected state."""

from collections.abc import Collection, Container, Iterable
from dataclasses import dataclass, replace
from typing import Annotated, Any, Literal, TypeAlias

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StrictInt,
    TypeAdapter,
    ValidationError,
)

from fogline_engines.core.views import plain
from fogline_engines.errors import EngineError, explain
from fogline_engines.hexwar.formats.entries import Name, Position, Whole, weapon_called
from fogline_engines.hexwar.rules.board import Reach
from fogline_engines.hexwar.rules.hexes import Hex, nearby, neighbours
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.orders import ActionType
from fogline_engines.hexwar.rules.units import Unit, Weapon, rounded

#: A structured action, or None for a turn spent waiting for supply.
Step: TypeAlias = dict[str, Any] | None


class NoPlan(EngineError):
    """`reason` is a code such as `no_path`, with which the message begins."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(f"{reason}: {detail}")
        self.reason = reason


def _one_or_more(des: Any) -> object:
    if isinstance(des, set | frozenset):
        return sorted(des)
    many = isinstance(des, list) and all(isinstance(each, list | dict) for each in des)
    return des if many else [des]


class _Command(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    agent_id: Name
    start_time: int | None = Field(default=None, ge=0)


class Move(_Command):
    command: Literal["move"]
    des: Annotated[list[Position], BeforeValidator(_one_or_more)]


class Supply(_Command):
    command: Literal["supply"]


class Switch(_Command):
    command: Literal["switch"]
    weapon: StrictInt | Name


class Attack(_Command):
    command: Literal["attack"]
    target_id: Name
    count: Annotated[Whole, Field(ge=1)] = 1


class Release(_Command):
    command: Literal["release"]
    passenger: StrictInt | Name
    des: Position


Command: TypeAlias = Move | Supply | Switch | Attack | Release
_COMMAND: TypeAdapter[Command] = TypeAdapter(Annotated[Command, Field(discriminator="command")])


def read_command(data: object) -> Command:
    try:
        return _COMMAND.validate_python(plain(data))
    except ValidationError as error:
        raise NoPlan("bad_command", explain(error.errors())) from None


@dataclass(frozen=True)
class Plan:
    """A command with its steps. In a queue, it holds those that are still to be taken."""

    command: Command
    steps: tuple[Step, ...]
    #: The unit as it will be after the last step.
    projected: Unit
    #: How many turns the team will have completed when the first step is due.
    start_time: int

    @property
    def end_time(self) -> int:
        return self.start_time + len(self.steps) - 1


def expand(knowledge: Knowledge, unit: Unit, command: Command, earliest: int) -> Plan:
    """`unit` is as earlier commands will leave it. Raises NoPlan."""
    if not unit.on_map:
        raise NoPlan("no_path", f"{unit.agent_id!r} is aboard a carrier")
    builder = _PlanBuilder(knowledge, unit)
    match command:
        case Move():
            builder.go(set(command.des))
        case Supply():
            builder.resupply(builder.suppliers())
        case Switch():
            builder.switch(_weapon_index(unit, command.weapon))
        case Attack():
            builder.attack(command.target_id, command.count)
        case Release():
            command = command.model_copy(update={"passenger": _passenger(unit, command.passenger)})
            builder.release(str(command.passenger), command.des)
    return Plan(command, tuple(builder.steps), builder.unit, max(earliest, command.start_time or 0))


class _PlanBuilder:
    """Steps so far, and the unit as they leave it."""

    def __init__(self, knowledge: Knowledge, unit: Unit) -> None:
        self.unit = unit
        self.steps: list[Step] = []
        self._knowledge = knowledge
        self._friends = {
            place
            for place, friend in knowledge.friend_at.items()
            if friend.agent_id != unit.agent_id
        }

    def go(self, goals: Collection[Hex]) -> None:
        if self.unit.pos in goals:
            return
        enemies = self._knowledge.enemy_at
        taken = self._friends | enemies.keys()
        free_goals = set(goals) - taken
        ends = self._legs(free_goals, enemies, taken) or self._legs(free_goals, taken, taken)
        if not ends:
            raise NoPlan("no_path", f"{self.unit.agent_id!r} has no way there within its fuel")
        ground = self._knowledge.board.passable(self.unit.move_type)
        for end in ends:
            cost = Reach(ground, self.unit.pos, self.unit.budget, enemies, [end]).costs[end]
            self._add(ActionType.MOVE, des=list(end))
            self.unit = replace(self.unit, pos=end, fuel=rounded(self.unit.fuel - cost))

    def suppliers(self) -> list[Unit]:
        others = (self._knowledge.friend_at[place] for place in self._friends)
        return [friend for friend in others if friend.supply]

    def resupply(self, suppliers: Collection[Unit]) -> None:
        steps_before = len(self.steps)
        self._go_beside(suppliers)
        if len(self.steps) == steps_before:
            self.steps.append(None)
        self.unit = self._knowledge.resupplied(self.unit)

    def switch(self, weapon_idx: int) -> None:
        if weapon_idx == self.unit.weapon_idx:
            return
        if len(self.unit.weapons) < 2:
            raise NoPlan("no_weapon", f"{self.unit.agent_id!r} cannot switch weapons")
        self._go_beside(self.suppliers())
        self._add(ActionType.SWITCH_WEAPON, weapon_idx=weapon_idx)
        self.unit = self.unit.armed_with(weapon_idx)

    def attack(self, target_id: str, count: int) -> None:
        target = self._knowledge.enemies.get(target_id)
        if target is None:
            raise NoPlan("unknown_target", "no such enemy is in sight")

        def suits(weapon: Weapon) -> bool:
            return target.move_type in weapon.strike_types and weapon.max_ammo >= count

        if not suits(self.unit.weapon):
            suited = [index for index, weapon in enumerate(self.unit.weapons) if suits(weapon)]
            if not suited:
                raise NoPlan("no_weapon", f"no weapon strikes {target.move_type} {count} times")
            self.switch(suited[0])
        while self.unit.ammo < count:
            self.resupply(
                [s for s in self.suppliers() if s.supply and s.supply.add_ammo is not None]
            )
        self.go(nearby(target.pos, self.unit.weapon.attack_range, self._knowledge.board.terrain))
        for _ in range(count):
            self._add(ActionType.ATTACK, target_id=target_id)
        self.unit = replace(self.unit, ammo=self.unit.ammo - count)

    def release(self, passenger: str, des: Hex) -> None:
        aboard = self.unit.passengers
        self._add(ActionType.RELEASE, target_id=aboard.index(passenger), des=list(des))
        self.unit = replace(self.unit, passengers=tuple(p for p in aboard if p != passenger))

    def _go_beside(self, suppliers: Iterable[Unit]) -> None:
        goals = {place for supplier in suppliers for place in neighbours(supplier.pos)}
        if not goals:
            raise NoPlan("no_supplier", "no friendly supplier on the map has what is needed")
        self.go(goals)

    def _legs(self, goals: set[Hex], blocked: Container[Hex], taken: set[Hex]) -> list[Hex]:
        """The ends of the longest legs of the cheapest route, or none."""
        unit = self.unit
        ground = self._knowledge.board.passable(unit.move_type, max_cost=int(unit.mobility))
        if goals.isdisjoint(ground):
            return []
        reach = Reach(ground, unit.pos, unit.fuel, blocked, goals)
        if reach.goal is None:
            return []
        stops = [place for place in reach.route(reach.goal)[1:] if place not in taken]
        ends = [unit.pos]
        while ends[-1] != reach.goal:
            spent = reach.costs[ends[-1]]
            within = [stop for stop in stops if 0 < reach.costs[stop] - spent <= unit.mobility]
            if not within:
                return []
            ends.append(within[-1])
        return ends[1:]

    def _add(self, kind: ActionType, **fields: Any) -> None:
        self.steps.append({"action_type": kind.value, "agent_id": self.unit.agent_id, **fields})


def _weapon_index(unit: Unit, weapon: int | str) -> int:
    names = [each.name for each in unit.weapons]
    index = weapon if isinstance(weapon, int) else weapon_called(weapon, names)
    if index is None or not 0 <= index < len(names):
        raise NoPlan("no_weapon", f"{unit.agent_id!r} has no weapon {weapon!r}")
    return index


def _passenger(unit: Unit, passenger: int | str) -> str:
    """Its id, since its position changes as others leave."""
    if isinstance(passenger, int) and 0 <= passenger < len(unit.passengers):
        return unit.passengers[passenger]
    if isinstance(passenger, str) and passenger in unit.passengers:
        return passenger
    raise NoPlan("unknown_target", f"{unit.agent_id!r} has no such passenger")
