"""Battles that fit all that one seat has seen."""

from collections.abc import Mapping
from typing import Any

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import State, View
from fogline_engines.core.search import GuardedDeterminizer
from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.inference.beliefs import Beliefs
from fogline_engines.hexwar.inference.placement import place_enemies
from fogline_engines.hexwar.rules.action_ids import ActionIds
from fogline_engines.hexwar.rules.play import Battle
from fogline_engines.hexwar.rules.scenario import Scenario
from fogline_engines.hexwar.state import HexwarState
from fogline_engines.hexwar.views import Views


class HexwarDeterminizer(GuardedDeterminizer):
    def __init__(self, config: Mapping[str, Any], seat: int) -> None:
        if not isinstance(config, Mapping) or "factions" not in config:
            raise BadConfig("a determinizer takes the public config, as in a bot's match.config")
        super().__init__(seat, len(config["factions"]))
        self._beliefs = Beliefs(config, self.seat)

    def _is_own(self, view: View) -> bool:
        return bool(view.get("team_id") == self.seat)

    def _moment(self, view: View) -> int:
        return int(view["moment"])

    def _observe(self, view: View) -> None:
        self._beliefs.observe(view)

    def _sample(self, seed: Seed) -> State:
        beliefs, view = self._beliefs, self._beliefs.view
        # Units that are gone keep their place in the file, and so their action ids.
        units = {unit.agent_id: unit.destroyed() for unit in beliefs.roster}
        units |= {unit.agent_id: unit for unit in beliefs.friends}
        units |= place_enemies(beliefs, Chance(seed))
        battle = Battle(
            Scenario(beliefs.board, tuple(units.values()), beliefs.factions, {}),
            first_team=view["to_act"] or 0,
            turn_limit=beliefs.config["max_episode_steps"],
            fog=beliefs.config["war_fog"],
        )
        battle.ids[self.seat] = ActionIds(view["action_blocks"], view["action_count"])
        battle.turn, battle.done_reason = view["turn"], view["done_reason"]
        battle.turns_completed = beliefs.turns_completed.copy()
        battle.accum_reward = beliefs.damage_dealt.copy()
        battle.turns_completed[self.seat] = view["turns_completed"]
        battle.accum_reward[self.seat] = view["accum_reward"]
        views = Views(battle)
        views.resume(view)
        return HexwarState(battle, views)
