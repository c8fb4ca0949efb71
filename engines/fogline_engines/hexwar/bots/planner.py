"""Queues of commands for one seat's units, kept up from that seat's views alone."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from fogline_engines.core.contract import View
from fogline_engines.hexwar.actions import check_validity
from fogline_engines.hexwar.bots.commands import (
    Attack,
    Command,
    NoPlan,
    Plan,
    Release,
    Step,
    expand,
    read_command,
)
from fogline_engines.hexwar.rules.board import Board
from fogline_engines.hexwar.rules.hexes import neighbours
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.orders import ActionType
from fogline_engines.hexwar.rules.units import Unit


class Dropped(NamedTuple):
    """A command that could not be planned again."""

    command: Command
    reason: str


class Planner:
    """Give it the match's public config, then `observe` each of the seat's views in order.

    A command that cannot be planned raises NoPlan, and leaves the unit's queue as it was.
    """

    def __init__(self, config: Mapping[str, Any] | Board) -> None:
        self.board = config if isinstance(config, Board) else Board.from_data(config["map"])
        #: Grows until its reader clears it.
        self.dropped: list[Dropped] = []
        self._queues: dict[str, list[Plan]] = {}
        self._view: View | None = None

    @cached_property
    def outlook(self) -> Knowledge:
        """The latest view, read into units and hexes."""
        if self._view is None:
            raise NoPlan("no_view", "the planner has not observed a view yet")
        return Knowledge.from_view(self.board, self._view)

    def observe(self, view: View) -> None:
        """A view that it has just seen is ignored."""
        earlier, self._view = self._view, view
        if earlier and earlier["moment"] == view["moment"]:
            return
        vars(self).pop("outlook", None)
        for event in view["events"]:
            self._apply_event(event)
        alive = {card["agent_id"] for card in view["units"]}
        new_turn = earlier and earlier["turns_completed"] != view["turns_completed"]
        for agent_id, queue in list(self._queues.items()):
            if agent_id not in alive:
                del self._queues[agent_id]
            elif queue and new_turn:
                self._begin_turn(agent_id, view["turns_completed"])

    def make_plan(self, command: Mapping[str, Any]) -> Plan:
        """Queue a command given as data, such as {"command": "supply", "agent_id": "a1"}."""
        read = read_command(command)
        unit, queue = self._unit(read.agent_id), self._queues.get(read.agent_id)
        if queue:
            plan = expand(self.outlook, queue[-1].projected, read, queue[-1].end_time + 1)
        else:
            plan = expand(self.outlook, unit, read, self._next_free_turn(unit))
        if plan.steps:
            self._queues.setdefault(unit.agent_id, []).append(plan)
        return plan

    def move(self, agent_id: str, des: Iterable[Any], start_time: int | None = None) -> Plan:
        """`des` is a hex, or several of which any will do."""
        return self._command("move", agent_id, start_time, des=des)

    def supply(self, agent_id: str, start_time: int | None = None) -> Plan:
        return self._command("supply", agent_id, start_time)

    def switch(self, agent_id: str, weapon: int | str, start_time: int | None = None) -> Plan:
        """`weapon` is a name or an index."""
        return self._command("switch", agent_id, start_time, weapon=weapon)

    def attack(
        self, agent_id: str, target_id: str, count: int = 1, start_time: int | None = None
    ) -> Plan:
        return self._command("attack", agent_id, start_time, target_id=target_id, count=count)

    def release(
        self, agent_id: str, passenger: int | str, des: Sequence[int], start_time: int | None = None
    ) -> Plan:
        """`passenger` is an id or a position."""
        return self._command("release", agent_id, start_time, passenger=passenger, des=des)

    def queue(self, agent_id: str) -> list[Plan]:
        return list(self._queues.get(agent_id, ()))

    def clear(self, agent_id: str | None = None) -> None:
        """Forget one unit's commands, or everyone's."""
        for each in list(self._queues) if agent_id is None else [agent_id]:
            self._queues.pop(each, None)

    def todo_action(self, agent_id: str) -> Step:
        """The unit's next step if it is due, always legal. None if it is spent, waiting or idle."""
        queue, knowledge = self._queues.get(agent_id), self.outlook
        if not queue or not knowledge.to_act:
            return None
        unit = knowledge.friends[agent_id]
        if unit.commenced_action or not unit.on_map:
            return None
        while queue and queue[0].start_time <= knowledge.turns_completed:
            with suppress(NoPlan):
                return self._legal_step(unit, queue[0])
            if self._replan(agent_id):
                due = queue[0].start_time <= knowledge.turns_completed
                return self._legal_step(unit, queue[0]) if due else None
        return None

    def _command(self, name: str, agent_id: str, start_time: int | None, **fields: Any) -> Plan:
        common = {"command": name, "agent_id": agent_id, "start_time": start_time}
        return self.make_plan(common | fields)

    def _unit(self, agent_id: str) -> Unit:
        unit = self.outlook.friends.get(agent_id)
        if unit is None or unit.team_id != self.outlook.team:
            raise NoPlan("unknown_agent", "this team has no such unit in play")
        return unit

    def _next_free_turn(self, unit: Unit) -> int:
        return self.outlook.turns_completed + unit.commenced_action

    def _legal_step(self, unit: Unit, plan: Plan) -> Step:
        """Raises NoPlan if the plan's first step can no longer be taken as it was meant."""
        knowledge, step = self.outlook, plan.steps[0]
        if isinstance(plan.command, Release) and step and plan.command.passenger in unit.passengers:
            step = step | {"target_id": unit.passengers.index(str(plan.command.passenger))}
            choices = (step | {"des": list(p)} for p in (plan.command.des, *neighbours(unit.pos)))
            return next((each for each in choices if check_validity(knowledge, each)[0]), None)
        if step is None:
            is_valid = bool(knowledge.suppliers_beside(unit))
        elif step["action_type"] == ActionType.MOVE:
            # A move to an occupied hex can be legal, but it boards or stops short.
            is_valid = (
                knowledge.looks_empty(tuple(step["des"])) and check_validity(knowledge, step)[0]
            )
        else:
            is_valid = not isinstance(plan.command, Release) and check_validity(knowledge, step)[0]
        if not is_valid:
            raise NoPlan("no_path", "the next step is no longer legal")
        return step and dict(step)

    def _apply_event(self, event: Mapping[str, Any]) -> None:
        queue = self._queues.get(event.get("agent_id") or "")
        if queue and _fulfils(event, queue[0]):
            if event.get("ambush"):
                self._replan(event["agent_id"])
            else:
                self._advance(queue)
        if event.get("destroyed"):
            self._cancel_attacks_on(
                event["destroyed"] if event["type"] == "update" else [event["target_id"]]
            )

    def _advance(self, queue: list[Plan]) -> None:
        """The first step has been taken."""
        head = queue[0]
        queue[0] = replace(head, steps=head.steps[1:], start_time=head.start_time + 1)
        if not queue[0].steps:
            del queue[0]

    def _begin_turn(self, agent_id: str, now: int) -> None:
        """A wait is over, and steps that were not taken in their turn fall behind."""
        queue = self._queues[agent_id]
        if queue[0].start_time < now and queue[0].steps[0] is None:
            self._advance(queue)
        for index, plan in enumerate(queue):
            queue[index] = replace(plan, start_time=max(plan.start_time, now))
            now = queue[index].end_time + 1

    def _cancel_attacks_on(self, dead: Sequence[str]) -> None:
        for agent_id, queue in self._queues.items():
            left = [
                plan
                for plan in queue
                if not (isinstance(plan.command, Attack) and plan.command.target_id in dead)
            ]
            if len(left) < len(queue) and agent_id in self.outlook.friends:
                queue[:] = self._expanded_again(self._unit(agent_id), left)

    def _replan(self, agent_id: str) -> bool:
        """Plan the head command again from the real state. False if that was the end of it."""
        unit, queue = self._unit(agent_id), self._queues[agent_id]
        head = []
        try:
            plan = expand(self.outlook, unit, _remainder(queue[0]), self._next_free_turn(unit))
            head = [plan] if plan.steps else []
        except NoPlan as failure:
            self.dropped.append(Dropped(queue[0].command, failure.reason))
        queue[:] = head + self._expanded_again(unit, queue[1:], *head)
        return bool(head)

    def _expanded_again(
        self, unit: Unit, plans: list[Plan], after: Plan | None = None
    ) -> list[Plan]:
        """A plan that fails now keeps its steps: things may have changed by the time it is due."""
        fresh = []
        earliest = after.end_time + 1 if after else self._next_free_turn(unit)
        unit = after.projected if after else unit
        for plan in plans:
            try:
                plan = expand(self.outlook, unit, _remainder(plan), earliest)
            except NoPlan:
                plan = replace(plan, start_time=max(earliest, plan.command.start_time or 0))
            if plan.steps:
                fresh.append(plan)
                unit, earliest = plan.projected, plan.end_time + 1
        return fresh


def _remainder(plan: Plan) -> Command:
    if not isinstance(plan.command, Attack):
        return plan.command
    shots = sum(bool(step and step["action_type"] == ActionType.ATTACK) for step in plan.steps)
    return plan.command.model_copy(update={"count": shots})


def _fulfils(event: Mapping[str, Any], plan: Plan) -> bool:
    """Whether an event of the plan's unit is the plan's next step being taken."""
    step = plan.steps[0] or {}
    match event["type"], step.get("action_type"):
        case "move", ActionType.MOVE:
            return bool(event["ambush"]) or list(event["route"][-1]) == step["des"]
        case "attack", ActionType.ATTACK:
            return bool(event["target_id"] == step["target_id"])
        case "switch", ActionType.SWITCH_WEAPON:
            return bool(event["weapon"] == plan.projected.weapon.name)
        case "release", ActionType.RELEASE:
            return (
                isinstance(plan.command, Release) and event["target_id"] == plan.command.passenger
            )
    return False
