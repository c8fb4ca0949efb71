"""A battle as each viewer knows it."""

from typing import Any, NamedTuple

from fogline_engines.core.contract import View, Viewer
from fogline_engines.hexwar.formats.scenario import Scenario
from fogline_engines.hexwar.rules.battle import Battle, Event
from fogline_engines.hexwar.rules.units import Card


def public_facts(scenario: Scenario, turn_limit: int | None, fog: bool) -> dict[str, Any]:
    """What everyone knows and no step changes, so that no view need carry it."""
    return {
        "max_episode_steps": turn_limit or scenario.turn_limit,
        "war_fog": fog,
        "factions": [scenario.factions.get(team) for team in range(scenario.teams)],
        "map": scenario.board.to_data(),
    }


class _Picture(NamedTuple):
    progress: View
    units: list[Card]
    enemies: list[Card]


class _Knowledge(NamedTuple):
    picture: _Picture
    #: How many steps the faction has noticed, and the events of the latest.
    moment: int
    events: list[Event]


class Views:
    """Call `look` after every change to the battle. Views share the cards of unchanged units."""

    def __init__(self, battle: Battle) -> None:
        self._battle = battle
        self._steps = 0
        self._known = {
            faction: _Knowledge(self._picture(faction), 0, [])
            for faction in set(battle.factions.values())
        }

    def look(self) -> None:
        self._steps += 1
        for faction, known in self._known.items():
            picture, events = self._picture(faction), self._battle.told.get(faction, [])
            if events or picture != known.picture:
                self._known[faction] = _Knowledge(picture, known.moment + 1, events)

    def of_another(self, battle: Battle) -> "Views":
        """The views of a different battle that has the same past."""
        views = Views(battle)
        views._steps = self._steps
        for faction, known in self._known.items():
            views._known[faction] = known._replace(picture=views._picture(faction))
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
        picture, moment, events = self._known[battle.factions[viewer]]
        return picture.progress | {
            "moment": moment,
            "team_id": viewer,
            "faction_id": battle.factions[viewer],
            "turns_completed": battle.turns_completed[viewer],
            "units": picture.units.copy(),
            "enemies": picture.enemies.copy(),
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

    def _picture(self, faction: int) -> _Picture:
        forces = self._battle.forces
        return _Picture(
            self._progress(),
            [unit.card for unit in forces.friends(faction)],
            [enemy.enemy_card for enemy in forces.visible_enemies(faction)],
        )
