"""The rules of Hexwar: what each action does, whose turn follows, and when it is over."""

from dataclasses import replace
from typing import Any, Literal, TypeAlias

from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.formats.scenario import Scenario
from fogline_engines.hexwar.rules.action_ids import ActionIds
from fogline_engines.hexwar.rules.actions import ActionType, Order
from fogline_engines.hexwar.rules.forces import Forces
from fogline_engines.hexwar.rules.hexes import Hex
from fogline_engines.hexwar.rules.legality import id_to_order
from fogline_engines.hexwar.rules.outlook import MoveRange, Outlook
from fogline_engines.hexwar.rules.units import Unit, tidy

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
        #: The factions that may hear of it, each with the events that it is told.
        self.told: dict[int, list[Event]] = {}
        self.ids = {
            team: ActionIds.of(unit for unit in scenario.units if unit.team_id == team)
            for team in self.factions
        }
        self._ranges: dict[str, MoveRange] = {}
        self._outlooks: dict[int, Outlook] = {}
        #: The team to act or, once it is over, the last that did.
        self.team = first_team
        self.team = self._first_living_team(first_team)
        self._judge()

    @property
    def living_factions(self) -> set[int]:
        return {unit.faction_id for unit in self.forces.units.values() if self._lives(unit)}

    @property
    def winner(self) -> int | None:
        return min(self.living_factions, default=None) if self.done_reason == "Terminated" else None

    def outlook(self, team: int) -> Outlook:
        if team not in self._outlooks:
            faction = self.factions[team]
            self._outlooks[team] = Outlook(
                self.board,
                team,
                self.ids[team],
                self.forces.friends(faction),
                [enemy.contact for enemy in self.forces.visible_enemies(faction)],
                to_act=team == self.team and not self.done_reason,
                turns_completed=self.turns_completed[team],
                ranges=self._ranges,
            )
        return self._outlooks[team]

    def play(self, action_id: int) -> float:
        """Take a legal action for the team to act. Returns its reward."""
        outlook = self.outlook(self.team)
        order = id_to_order(outlook, action_id)
        self.events, self.told = [], {}
        reward = self._carry_out(order, outlook)
        self._outlooks = {}
        return reward

    def replace_forces(self, forces: Forces) -> None:
        self.forces = forces
        self._ranges, self._outlooks = {}, {}
        self._judge()

    def _carry_out(self, order: Order, outlook: Outlook) -> float:
        if order.agent_id is None:
            self._end_turn(outlook)
            return 0
        unit = self.forces.units[order.agent_id]
        if order.weapon_idx is not None:
            self._switch(unit, order.weapon_idx)
            return 0
        assert order.des is not None
        if order.action_type is ActionType.ATTACK:
            return self._attack(unit, self.forces.at[order.des])
        if order.action_type is ActionType.MOVE:
            self._move(unit, order.des, outlook)
        elif order.action_type is ActionType.INTERACT:
            self._board(unit, self.forces.at[order.des])
        else:
            assert isinstance(order.target_id, int)
            self._release(unit, order.target_id, order.des)
        return 0

    def _move(self, unit: Unit, des: Hex, outlook: Outlook) -> None:
        reach, at = outlook.move_range(unit).reach, self.forces.at
        route, ambush = reach.route(des), None
        for index, place in enumerate(route):
            if place in at and at[place].faction_id != unit.faction_id:
                route, ambush = route[:index], list(place)
                break
        end = route[-1]
        self._tell("move", unit, route=[list(place) for place in route], ambush=ambush)
        unit = replace(unit, fuel=tidy(unit.fuel - reach.costs[end]), commenced_action=True)
        if end in at:
            self._board(unit, at[end])
        else:
            self.forces.put(replace(unit, pos=end))

    def _board(self, unit: Unit, carrier: Unit) -> None:
        self._tell("board", unit, target_id=carrier.agent_id, des=list(carrier.pos))
        self.forces.put(
            replace(unit, pos=carrier.pos, carried_by=carrier.agent_id, commenced_action=True)
        )
        self.forces.put(replace(carrier, passengers=(*carrier.passengers, unit.agent_id)))

    def _release(self, carrier: Unit, position: int, des: Hex) -> None:
        assert carrier.hangar is not None
        passenger = self.forces.units[carrier.passengers[position]]
        self._tell("release", carrier, target_id=passenger.agent_id, des=list(des))
        others = carrier.passengers[:position] + carrier.passengers[position + 1 :]
        self.forces.put(replace(carrier, passengers=others))
        passenger = passenger.supplied([carrier.hangar.amounts, carrier.supply])
        self.forces.put(replace(passenger, pos=des, carried_by=None))

    def _switch(self, unit: Unit, weapon_idx: int) -> None:
        self._tell("switch", unit, weapon=unit.weapons[weapon_idx].name)
        self.forces.put(replace(unit.armed_with(weapon_idx), commenced_action=True))

    def _attack(self, unit: Unit, target: Unit) -> float:
        damage = unit.damage_to(target)
        endurance = tidy(target.endurance - damage)
        hit = self._tell(
            "attack",
            unit,
            target_id=target.agent_id,
            des=list(target.pos),
            damage=damage,
            destroyed=endurance == 0,
        )
        unseen = {"agent_id": None, "pos": None}
        seen = self.forces.sees(target.faction_id, unit)
        self.told[target.faction_id] = [hit if seen else hit | unseen]
        self.forces.put(replace(unit, ammo=unit.ammo - 1, commenced_action=True))
        self.accum_reward[self.team] = tidy(self.accum_reward[self.team] + damage)
        if endurance:
            self.forces.put(replace(target, endurance=endurance))
        else:
            for agent_id in (*target.passengers, target.agent_id):
                self.forces.put(self.forces.units[agent_id].destroyed())
            self._judge()
        return damage

    def _end_turn(self, outlook: Outlook) -> None:
        for unit in outlook.own_units:
            rested = outlook.resupplied(unit) if unit.on_map else unit
            if rested is not unit and rested != unit:
                self._tell("supply", unit)
            if rested.commenced_action:
                rested = replace(rested, commenced_action=False)
            self.forces.put(rested)
        self._tell("end_turn", None)
        self.turn += 1
        self.turns_completed[self.team] += 1
        self._judge()
        if not self.done_reason:
            self._pass_turn()

    def _pass_turn(self) -> None:
        self.team = self._first_living_team(self.team + 1)

    def _first_living_team(self, start: int) -> int:
        living = {unit.team_id for unit in self.forces.units.values() if self._lives(unit)}
        return min(living, key=lambda team: (team < start, team), default=self.team)

    def _lives(self, unit: Unit) -> bool:
        return unit.in_play

    def _judge(self) -> None:
        if len(self.living_factions) < 2:
            self.done_reason = "Terminated"
        else:
            self.done_reason = "Truncated" if self.turn >= self.turn_limit else None

    def _tell(self, kind: str, unit: Unit | None, **facts: Any) -> Event:
        actor = {"agent_id": unit.agent_id, "pos": list(unit.pos)} if unit else {}
        event = {"type": kind, "team_id": self.team, **actor, **facts}
        self.events.append(event)
        self.told.setdefault(self.factions[self.team], []).append(event)
        return event


def check_team(scenario: Scenario, team: int) -> None:
    if team not in scenario.factions:
        teams = ", ".join(map(str, sorted(scenario.factions)))
        raise BadConfig(f"team_id: this scenario's teams are {teams}")
