"""Hexwar behind the game contract."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import RandomBot, SeatRange, State, View
from fogline_engines.core.guarded import GuardedGame
from fogline_engines.core.interfaces import Advisor, OptionFiles, SampleFiles
from fogline_engines.core.search import Determinizable, Determinizer
from fogline_engines.errors import BadConfig
from fogline_engines.hexwar.actions import ActionModel
from fogline_engines.hexwar.advice import choices
from fogline_engines.hexwar.bots.commander import Commander
from fogline_engines.hexwar.bots.v0 import V0Bot
from fogline_engines.hexwar.config import HexwarConfig
from fogline_engines.hexwar.determinizer import HexwarDeterminizer
from fogline_engines.hexwar.formats.scenario_files import BUILT_IN_FOLDER, load_scenario
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.limits import MAX_TEAMS
from fogline_engines.hexwar.rules.play import Battle
from fogline_engines.hexwar.state import HexwarState
from fogline_engines.hexwar.text import HexwarText
from fogline_engines.hexwar.training.encoder import HexwarEncoder
from fogline_engines.hexwar.views import Views, public_config_of
from fogline_engines.rendering.pictures import Painter, Pictures
from fogline_engines.training.tensors import Tensors


class Hexwar(
    GuardedGame[HexwarConfig],
    OptionFiles,
    SampleFiles,
    Advisor,
    Determinizable,
    Tensors,
    Pictures,
    HexwarText,
):
    name = "hexwar"
    title = "Hexwar"
    summary = "A hex wargame with no dice. Scout through the fog, keep supplied, and strike first."
    seats = SeatRange(min=2, max=MAX_TEAMS, default=2)
    rules_version = 1
    config_model = HexwarConfig
    action_model = ActionModel
    house_bots = MappingProxyType({"random": RandomBot, "v0": V0Bot, "commander": Commander})
    sample_configs = (
        {"max_episode_steps": 24},
        {"scenario": "coast", "max_episode_steps": 14, "team_id": 1},
        {"scenario": "front", "max_episode_steps": 16},
    )
    sample_files = MappingProxyType({"hexwar-scenarios": BUILT_IN_FOLDER})
    encoder_class = HexwarEncoder
    sample_environments = ({"config": {"max_episode_steps": 12}},)

    def _start(self, config: HexwarConfig, seed: Seed, setups: Sequence[Any]) -> State:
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
            **public_config_of(config.loaded, config.max_episode_steps, config.war_fog),
        }

    def seat_range(self, config: HexwarConfig) -> SeatRange:
        teams = config.loaded.teams
        return SeatRange(teams, teams, teams)

    def load_option(self, name: str, path: Path) -> Any:
        if name != "scenario":
            raise BadConfig(f"of hexwar's options, only scenario is read from files, not {name}")
        return load_scenario(path).data

    def determinizer(self, config: Mapping[str, Any], seat: int) -> Determinizer:
        return HexwarDeterminizer(config, seat)

    def advise(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        question: object,
    ) -> Any:
        return choices(Knowledge.from_view(config, view), question)

    def painter_class(self) -> type[Painter]:
        from fogline_engines.hexwar.painter import HexwarPainter

        return HexwarPainter


GAME = Hexwar()
