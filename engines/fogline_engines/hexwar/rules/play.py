"""The rules of Hexwar: what each action does, whose turn follows, and when it is over."""

import copy
from dataclasses import replace
from typing import Any, Literal, Self, TypeAlias

from fogline_engines.hexwar.rules.action_ids import ActionIds
from fogline_engines.hexwar.rules.forces import Forces
from fogline_engines.hexwar.rules.hexes import Hex
from fogline_engines.hexwar.rules.knowledge import Knowledge, MoveRange
from fogline_engines.hexwar.rules.legality import id_to_order
from fogline_engines.hexwar.rules.orders import ActionType, Order
from fogline_engines.hexwar.rules.scenario import Scenario, check_team
from fogline_engines.hexwar.rules.units import Unit, rounded

Event: TypeAlias = dict[str, Any]
DoneReason: TypeAlias = Literal["Terminated", "Truncated"]


class Battle:
    def __init__(
        self,
        scenario: Scenario,
        *,
        first_team: int = 0,
        turn_limit: int | None = None,
        fog: bool = True,
    ) -> None:
        check_team(scenario, first_team)
        self.board = scenario.board
        self.factions = scenario.factions
        self.forces = Forces(scenario.units, fog=fog)
        self.turn_limit = turn_limit or scenario.turn_limit
        #: The team turns played so far.
        self.turn = 0
        self.turns_completed = [0] * scenario.teams
        #: The damage that each team has dealt.
        self.accum_reward: list[float] = [0] * scenario.teams
        self.done_reason: DoneReason | None = None
        #: What the latest action did, in full.
        self.events: list[Event] = []
        #: The same events, by faction, as far as each may see them.
        self.faction_events: dict[int, list[Event]] = {}
        self.ids = {
            team: ActionIds.of(unit for unit in scenario.units if unit.team_id == team)
            for team in self.factions
        }
        self._ranges: dict[str, MoveRange] = {}
        self._knowledge_by_team: dict[int, Knowledge] = {}
        #: The team to act or, once it is over, the last that did.
        self.team = first_team
        self.team = self._first_living_team(first_team)
        self._check_end()

    @property
    def living_factions(self) -> set[int]:
        return {unit.faction_id for unit in self.forces.units.values() if self._is_alive(unit)}

    @property
    def winner(self) -> int | None:
        return min(self.living_factions, default=None) if self.done_reason == "Terminated" else None

    def knowledge(self, team: int) -> Knowledge:
        if team not in self._knowledge_by_team:
            faction = self.factions[team]
            self._knowledge_by_team[team] = Knowledge(
                self.board,
                team,
                self.ids[team],
                self.forces.friends(faction),
                [enemy.contact for enemy in self.forces.visible_enemies(faction)],
                to_act=team == self.team and not self.done_reason,
                turns_completed=self.turns_completed[team],
                ranges=self._ranges,
            )
        return self._knowledge_by_team[team]

    def play(self, action_id: int) -> float:
        """Take a legal action for the team to act. Returns its reward."""
        knowledge = self.knowledge(self.team)
        order = id_to_order(knowledge, action_id)
        self.events, self.faction_events = [], {}
        reward = self._execute(order, knowledge)
        self._knowledge_by_team = {}
        return reward

    def copy(self) -> Self:
        other = copy.copy(self)
        other.forces = self.forces.copy()
        other.turns_completed = self.turns_completed.copy()
        other.accum_reward = self.accum_reward.copy()
        other._ranges, other._knowledge_by_team = self._ranges.copy(), {}
        return other

    def replace_forces(self, forces: Forces) -> None:
        self.forces = forces
        self._ranges, self._knowledge_by_team = {}, {}
        self._check_end()

    def _execute(self, order: Order, knowledge: Knowledge) -> float:
        if order.agent_id is None:
            self._end_turn(knowledge)
            return 0
        unit = self.forces.units[order.agent_id]
        if order.weapon_idx is not None:
            self._switch(unit, order.weapon_idx)
            return 0
        assert order.des is not None
        if order.action_type is ActionType.ATTACK:
            return self._attack(unit, self.forces.at[order.des])
        if order.action_type is ActionType.MOVE:
            self._move(unit, order.des, knowledge)
        elif order.action_type is ActionType.INTERACT:
            self._board(unit, self.forces.at[order.des])
        else:
            assert isinstance(order.target_id, int)
            self._release(unit, order.target_id, order.des)
        return 0

    def _move(self, unit: Unit, des: Hex, knowledge: Knowledge) -> None:
        reach, at = knowledge.move_range(unit).reach, self.forces.at
        route, ambush = reach.route(des), None
        for index, place in enumerate(route):
            if place in at and at[place].faction_id != unit.faction_id:
                route, ambush = route[:index], list(place)
                break
        end = route[-1]
        self._add_event("move", unit, route=[list(place) for place in route], ambush=ambush)
        unit = replace(unit, fuel=rounded(unit.fuel - reach.costs[end]), commenced_action=True)
        if end in at:
            self._board(unit, at[end])
        else:
            self.forces.put(replace(unit, pos=end))

    def _board(self, unit: Unit, carrier: Unit) -> None:
        self._add_event("board", unit, target_id=carrier.agent_id, des=list(carrier.pos))
        self.forces.put(
            replace(unit, pos=carrier.pos, carried_by=carrier.agent_id, commenced_action=True)
        )
        self.forces.put(replace(carrier, passengers=(*carrier.passengers, unit.agent_id)))

    def _release(self, carrier: Unit, position: int, des: Hex) -> None:
        assert carrier.hangar is not None
        passenger = self.forces.units[carrier.passengers[position]]
        self._add_event("release", carrier, target_id=passenger.agent_id, des=list(des))
        others = carrier.passengers[:position] + carrier.passengers[position + 1 :]
        self.forces.put(replace(carrier, passengers=others))
        passenger = passenger.supplied([carrier.hangar.amounts, carrier.supply])
        self.forces.put(replace(passenger, pos=des, carried_by=None))

    def _switch(self, unit: Unit, weapon_idx: int) -> None:
        self._add_event("switch", unit, weapon=unit.weapons[weapon_idx].name)
        self.forces.put(replace(unit.armed_with(weapon_idx), commenced_action=True))

    def _attack(self, unit: Unit, target: Unit) -> float:
        damage = unit.damage_to(target)
        endurance = rounded(target.endurance - damage)
        hit = self._add_event(
            "attack",
            unit,
            target_id=target.agent_id,
            des=list(target.pos),
            damage=damage,
            destroyed=endurance == 0,
        )
        unseen = {"agent_id": None, "pos": None}
        seen = self.forces.sees(target.faction_id, unit)
        self.faction_events[target.faction_id] = [hit if seen else hit | unseen]
        self.forces.put(replace(unit, ammo=unit.ammo - 1, commenced_action=True))
        self.accum_reward[self.team] = rounded(self.accum_reward[self.team] + damage)
        if endurance:
            self.forces.put(replace(target, endurance=endurance))
        else:
            for agent_id in (*target.passengers, target.agent_id):
                self.forces.put(self.forces.units[agent_id].destroyed())
            self._check_end()
        return damage

    def _end_turn(self, knowledge: Knowledge) -> None:
        for unit in knowledge.own_units:
            rested = knowledge.resupplied(unit) if unit.on_map else unit
            if rested is not unit and rested != unit:
                self._add_event("supply", unit)
            if rested.commenced_action:
                rested = replace(rested, commenced_action=False)
            self.forces.put(rested)
        self._add_event("end_turn", None)
        self.turn += 1
        self.turns_completed[self.team] += 1
        self._check_end()
        if not self.done_reason:
            self._pass_turn()

    def _pass_turn(self) -> None:
        self.team = self._first_living_team(self.team + 1)

    def _first_living_team(self, start: int) -> int:
        living = {unit.team_id for unit in self.forces.units.values() if self._is_alive(unit)}
        return min(living, key=lambda team: (team < start, team), default=self.team)

    def _is_alive(self, unit: Unit) -> bool:
        return unit.in_play

    def _check_end(self) -> None:
        if len(self.living_factions) < 2:
            self.done_reason = "Terminated"
        else:
            self.done_reason = "Truncated" if self.turn >= self.turn_limit else None

    def _add_event(self, kind: str, unit: Unit | None, **facts: Any) -> Event:
        actor = {"agent_id": unit.agent_id, "pos": list(unit.pos)} if unit else {}
        event = {"type": kind, "team_id": self.team, **actor, **facts}
        self.events.append(event)
        self.faction_events.setdefault(self.factions[self.team], []).append(event)
        return event
