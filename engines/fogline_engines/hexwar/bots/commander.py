"""The house bot `commander`: it fires where it can, and gives every other unit a command."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, TypeAlias

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import HouseBot, View
from fogline_engines.hexwar.bots.commands import NoPlan, Plan, Step
from fogline_engines.hexwar.bots.planner import Planner
from fogline_engines.hexwar.bots.search import Search
from fogline_engines.hexwar.bots.tactics import best_end
from fogline_engines.hexwar.rules.action_ids import END_OF_TURN_ID
from fogline_engines.hexwar.rules.hexes import Hex, distance, nearby, neighbours
from fogline_engines.hexwar.rules.legality import id_to_order
from fogline_engines.hexwar.rules.orders import ActionType
from fogline_engines.hexwar.rules.units import Contact, Unit, Weapon

#: Commands to try, best first. The first that can be planned is the unit's.
Candidates: TypeAlias = Iterator[Callable[[], Plan]]

_MAX_TARGETS_TRIED = 3
#: Passengers get out when an enemy is this near.
_DANGER_RADIUS = 4
#: After this many turns without a shot fired, it takes any risk.
_MAX_CAUTIOUS_TURNS = 12


class Commander(HouseBot):
    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        super().__init__(config, seat, chance)
        self._planner = Planner(config)
        self._search = Search(self._planner.board, chance)
        self._turn = -1
        self._commanded: set[str] = set()

    def observe(self, view: View) -> None:
        self._planner.observe(view)
        self._search.observe(view)

    def act(self, view: View, legal: Sequence[int] | None) -> object:
        assert legal is not None
        planner, knowledge = self._planner, self._planner.outlook
        if self._turn != knowledge.turns_completed:
            self._turn, self._commanded = knowledge.turns_completed, set()
            self._search.sweep(knowledge)
        shots = [(self._worth(shot), shot) for shot in knowledge.ids.attacks_among(legal)]
        if shots and max(shots)[0] > 0:
            return max(shots)[1]
        # Those who see furthest go first, to find targets for the rest. Suppliers follow.
        for unit in sorted(knowledge.own_units, key=lambda u: (not u.weapons, -u.info_level)):
            if unit.on_map and not unit.commenced_action and unit.agent_id not in self._commanded:
                self._command(unit)
                step = self._safer_step(unit, planner.todo_action(unit.agent_id))
                if step:
                    return step
                self._commanded.add(unit.agent_id)
        return END_OF_TURN_ID

    def _safer_step(self, unit: Unit, step: Step) -> Step:
        """The step, or a safer move in its place."""
        if step and step["action_type"] != ActionType.MOVE:
            return step
        knowledge = self._planner.outlook
        wanted = tuple(step["des"]) if step else unit.pos
        caution = max(0, 1 - self._search.quiet_turns / _MAX_CAUTIOUS_TURNS)
        end = best_end(knowledge, unit, wanted, self._search.last_seen.values(), caution)
        move = {"action_type": ActionType.MOVE.value, "agent_id": unit.agent_id, "des": list(end)}
        return None if end == unit.pos else move

    def _worth(self, shot: int) -> float:
        """The share of its target that a shot takes, weighted by how dangerous that target is."""
        knowledge = self._planner.outlook
        order = id_to_order(knowledge, shot).to_data()
        target = knowledge.enemies[order["target_id"]]
        share = knowledge.friends[order["agent_id"]].damage_to(target) / target.endurance
        return share * (2 + target.damage) * (2 if share == 1 else 1)

    def _command(self, unit: Unit) -> None:
        """What is visible changes each turn, so each plan is made anew."""
        self._planner.clear(unit.agent_id)
        for candidate in self._candidates(unit):
            with suppress(NoPlan):
                candidate()
                return

    def _candidates(self, unit: Unit) -> Candidates:
        planner, me = self._planner, unit.agent_id
        if unit.passengers:
            yield from self._transport_candidates(unit)
        if self._needs_supply(unit):
            yield partial(planner.supply, me)
        for enemy in self._targets(unit)[:_MAX_TARGETS_TRIED]:
            if enemy.agent_id in planner.outlook.enemies:
                yield partial(planner.attack, me, enemy.agent_id)
            elif _hurts(unit.weapon, enemy):
                yield partial(planner.move, me, neighbours(enemy.pos))
            else:
                suited = next(weapon for weapon in unit.weapons if _hurts(weapon, enemy))
                yield partial(planner.switch, me, suited.name)
        if unit.supply:
            for friend in self._units_to_supply(unit)[:_MAX_TARGETS_TRIED]:
                yield partial(planner.move, me, neighbours(friend.pos))
        for goals in self._search.goals(unit):
            yield partial(planner.move, me, goals)
        yield partial(planner.supply, me)

    def _transport_candidates(self, carrier: Unit) -> Candidates:
        planner, knowledge = self._planner, self._planner.outlook
        passenger = knowledge.friends[carrier.passengers[0]]
        ground = knowledge.board.passable(passenger.move_type)
        exits = [p for p in neighbours(carrier.pos) if p in ground and knowledge.looks_empty(p)]
        in_danger = nearby(carrier.pos, _DANGER_RADIUS, knowledge.enemy_at)
        worth_carrying = passenger.mobility < carrier.mobility and not in_danger
        if not exits or (worth_carrying and not self._search.is_enemy_half(carrier.pos)):
            shore = {
                p
                for place in ground
                if self._search.is_enemy_half(place)
                for p in neighbours(place)
            }
            yield partial(planner.move, carrier.agent_id, shore - {carrier.pos})
        if exits and not passenger.commenced_action:
            yield partial(planner.release, carrier.agent_id, 0, exits[0])

    def _needs_supply(self, unit: Unit) -> bool:
        """Out of ammo, or with little more fuel than the way to a supplier takes."""
        suppliers = (f for f in self._planner.outlook.friend_at.values() if f.supply)
        way = min((distance(unit.pos, s.pos) for s in suppliers if s is not unit), default=0)
        low_on_fuel = unit.fuel < min(1.5 * way + 2 * unit.mobility, unit.max_fuel / 2)
        return bool(way) and (low_on_fuel or (unit.weapon.max_ammo > 0 and not unit.ammo))

    def _targets(self, unit: Unit) -> list[Contact]:
        """Those that it can hurt: the nearest first, and last those that need another weapon."""
        enemies = self._search.last_seen.values()
        targets = [e for e in enemies if any(_hurts(weapon, e) for weapon in unit.weapons)]
        return sorted(
            targets, key=lambda e: (not _hurts(unit.weapon, e), distance(unit.pos, e.pos))
        )

    def _units_to_supply(self, supplier: Unit) -> list[Unit]:
        """Armed friends that it can pull up beside, the neediest first."""
        knowledge = self._planner.outlook
        ground = knowledge.board.passable(supplier.move_type)

        def need(friend: Unit) -> tuple[bool, float]:
            stock = min(
                friend.fuel / (friend.max_fuel or 1), friend.ammo / (friend.weapon.max_ammo or 1)
            )
            return not self._needs_supply(friend), 20 * stock + distance(supplier.pos, friend.pos)

        def reachable(place: Hex) -> bool:
            return any(each in ground for each in neighbours(place))

        friends = knowledge.friend_at.values()
        armed = [f for f in friends if f.weapons and f is not supplier and reachable(f.pos)]
        return sorted(armed, key=need)


def _hurts(weapon: Weapon, enemy: Contact) -> bool:
    return enemy.move_type in weapon.strike_types and weapon.damage > enemy.defense
