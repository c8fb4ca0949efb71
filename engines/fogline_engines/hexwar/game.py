"""Hexwar behind the game contract."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any

from pydantic import Field

from fogline_engines.chance import Chance, Seed
from fogline_engines.contract import Game, RandomBot, SeatRange, Standing, State, View, Viewer
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.extras import Advisor, OptionFiles
from fogline_engines.hexwar.action_ids import END_OF_TURN_ID
from fogline_engines.hexwar.actions import Order
from fogline_engines.hexwar.advice import choices
from fogline_engines.hexwar.battle import Battle
from fogline_engines.hexwar.commander import Commander
from fogline_engines.hexwar.config import HexwarConfig
from fogline_engines.hexwar.entries import MOST_TEAMS
from fogline_engines.hexwar.legality import checked_id, legal_ids
from fogline_engines.hexwar.outlook import Outlook
from fogline_engines.hexwar.planes import HexwarEncoder
from fogline_engines.hexwar.redraw import redraw
from fogline_engines.hexwar.scenario_files import load_scenario
from fogline_engines.hexwar.v0_bot import V0Bot
from fogline_engines.hexwar.views import Views, public_facts
from fogline_engines.pictures import Painter, Pictures
from fogline_engines.tensors import Tensors


class HexwarState(State):
    def __init__(self, battle: Battle, views: Views) -> None:
        self._battle = battle
        self._views = views

    @property
    def to_act(self) -> tuple[int, ...]:
        return () if self._battle.done_reason else (self._battle.team,)

    def view(self, viewer: Viewer) -> View:
        return self._views.view(viewer)

    def legal(self, seat: int) -> Sequence[int]:
        return legal_ids(self._battle.outlook(seat))

    def check(self, seat: int, action: object) -> int:
        return checked_id(self._battle.outlook(seat), action)

    def default_action(self, seat: int) -> int:
        return END_OF_TURN_ID

    def apply(self, actions: Mapping[int, int]) -> None:
        if tuple(actions) != self.to_act or not actions:
            raise IllegalAction("only the team that is to act has an action")
        self._battle.play(actions[self._battle.team])
        self._views.look()

    def standing(self) -> Standing:
        """The factions that still have units share first place. A score is the damage dealt."""
        battle = self._battle
        sides = tuple(faction for _, faction in sorted(battle.factions.items()))
        living = battle.living_factions
        behind = 1 + sum(side in living for side in sides)
        ranks = tuple(1 if side in living else behind for side in sides)
        return Standing(ranks, tuple(battle.accum_reward), sides)

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        other = redraw(self._battle, self._battle.factions[seat], chance)
        return HexwarState(other, self._views.of_another(other))


class Hexwar(Game[HexwarConfig], OptionFiles, Advisor, Tensors, Pictures):
    name = "hexwar"
    title = "Hexwar"
    summary = "A hex wargame with no dice. Scout through the fog, keep supplied, and strike first."
    seats = SeatRange(min=2, max=MOST_TEAMS, default=2)
    rules_version = 1
    config_model = HexwarConfig
    action_model = Annotated[int, Field(ge=0)] | Order
    house_bots = MappingProxyType({"random": RandomBot, "v0": V0Bot, "commander": Commander})
    sample_configs = (
        {"max_episode_steps": 24},
        {"scenario": "coast", "max_episode_steps": 14, "team_id": 1},
        {"scenario": "front", "max_episode_steps": 16},
    )
    encoder_class = HexwarEncoder
    sample_environments = ({"config": {"max_episode_steps": 12}},)

    def start(self, config: HexwarConfig, seed: Seed, setups: Sequence[Any]) -> State:
        self.check_seat_count(config, len(setups))
        battle = Battle(
            config.loaded,
            first_team=config.team_id,
            turn_limit=config.max_episode_steps,
            fog=config.war_fog,
        )
        return HexwarState(battle, Views(battle))

    def public_config(self, config: HexwarConfig, seed: Seed | None = None) -> dict[str, Any]:
        return {
            "scenario": "custom" if config.fixes_hidden_part else config.scenario,
            "team_id": config.team_id,
            **public_facts(config.loaded, config.max_episode_steps, config.war_fog),
        }

    def seat_range(self, config: HexwarConfig) -> SeatRange:
        teams = config.loaded.teams
        return SeatRange(teams, teams, teams)

    def load_option(self, name: str, path: Path) -> Any:
        if name != "scenario":
            raise BadConfig(f"of hexwar's options, only scenario is read from files, not {name}")
        return load_scenario(path).data

    def advise(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        question: object,
    ) -> Any:
        return choices(Outlook.from_view(config, view), question)

    def painter_class(self) -> type[Painter]:
        from fogline_engines.hexwar.painter import HexwarPainter

        return HexwarPainter
