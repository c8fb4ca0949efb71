"""A battle as each viewer knows it."""

import copy
from typing import Any, NamedTuple

from fogline_engines.core.contract import View, Viewer
from fogline_engines.hexwar.rules.play import Battle, Event
from fogline_engines.hexwar.rules.scenario import Scenario
from fogline_engines.hexwar.rules.units import Card


def public_config_of(scenario: Scenario, turn_limit: int | None, fog: bool) -> dict[str, Any]:
    """What everyone knows and no step changes, so that no view need carry it."""
    return {
        "max_episode_steps": turn_limit or scenario.turn_limit,
        "war_fog": fog,
        "factions": [scenario.factions.get(team) for team in range(scenario.teams)],
        "map": scenario.board.to_data(),
    }


class _Situation(NamedTuple):
    progress: View
    units: list[Card]
    enemies: list[Card]


class _Noticed(NamedTuple):
    situation: _Situation
    #: How many steps the faction has noticed, and the events of the latest.
    moment: int
    events: list[Event]


class Views:
    """Call `update` after every change to the battle. Views share the cards of unchanged units."""

    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._steps = 0
        self._known = {
            faction: _Noticed(self._situation(faction), 0, [])
            for faction in set(battle.factions.values())
        }

    def update(self) -> None:
        self._steps += 1
        for faction, known in self._known.items():
            situation, events = (
                self._situation(faction),
                self._battle.faction_events.get(faction, []),
            )
            if events or situation != known.situation:
                self._known[faction] = _Noticed(situation, known.moment + 1, events)

    def for_copy(self, battle: Battle) -> "Views":
        """The views of a copy of the battle."""
        views = copy.copy(self)
        views._battle, views._known = battle, self._known.copy()
        return views

    def resume(self, view: View) -> None:
        """Count on from a seat's view, for a battle that was set up to fit it."""
        faction = view["faction_id"]
        self._steps = view["moment"]
        self._known[faction] = self._known[faction]._replace(
            moment=view["moment"], events=view["events"]
        )

    def for_battle(self, battle: Battle) -> "Views":
        """The views of a different battle that has the same past."""
        views = Views(battle)
        views._steps = self._steps
        for faction, known in self._known.items():
            views._known[faction] = known._replace(situation=views._situation(faction))
        return views

    def view(self, viewer: Viewer) -> View:
        battle = self._battle
        if viewer == "public":
            return self._progress()
        if viewer == "full":
            return self._progress() | {
                "moment": self._steps,
                "units": [unit.card for unit in battle.forces.units.values() if unit.in_play],
                "events": battle.events.copy(),
                "accum_reward": battle.accum_reward.copy(),
            }
        situation, moment, events = self._known[battle.factions[viewer]]
        return situation.progress | {
            "moment": moment,
            "team_id": viewer,
            "faction_id": battle.factions[viewer],
            "turns_completed": battle.turns_completed[viewer],
            "units": situation.units.copy(),
            "enemies": situation.enemies.copy(),
            "events": events.copy(),
            "accum_reward": battle.accum_reward[viewer],
            "action_count": battle.ids[viewer].count,
            "action_blocks": dict(battle.ids[viewer].blocks),
        }

    def _progress(self) -> View:
        battle = self._battle
        return {
            "turn": battle.turn,
            "to_act": None if battle.done_reason else battle.team,
            "done_reason": battle.done_reason,
            "winner": battle.winner,
        }

    def _situation(self, faction: int) -> _Situation:
        forces = self._battle.forces
        return _Situation(
            self._progress(),
            [unit.card for unit in forces.friends(faction)],
            [enemy.enemy_card for enemy in forces.visible_enemies(faction)],
        )
