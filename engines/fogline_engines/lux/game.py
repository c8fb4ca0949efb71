"""Lux behind the game contract."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Any

from numpy.typing import NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import Arena, SeatRange, State, View
from fogline_engines.core.guarded import GuardedGame
from fogline_engines.core.interfaces import (
    Advisor,
    BotKernels,
    BotTemplate,
    Deductions,
    KaggleAgents,
)
from fogline_engines.core.search import Determinizable, Determinizer
from fogline_engines.kernels.selection import open_device
from fogline_engines.lux import advice
from fogline_engines.lux.actions import stored_actions
from fogline_engines.lux.bots.hosted import ExpertLuxBot, GreedyLuxBot, RandomLuxBot
from fogline_engines.lux.config import ActionModel, LuxConfig
from fogline_engines.lux.episodes import Episodes
from fogline_engines.lux.formats.export import LuxExports
from fogline_engines.lux.formats.kits import LuxKits
from fogline_engines.lux.rules.board import TEAMS
from fogline_engines.lux.rules.parameters import TOLD, TOLD_CONSTANTS
from fogline_engines.lux.search.determinizer import LuxDeterminizer
from fogline_engines.lux.state import LuxArena, LuxState
from fogline_engines.lux.text import LuxText
from fogline_engines.lux.training.batch import LuxBatch
from fogline_engines.lux.training.encoder import LuxEncoder, LuxOptions, LuxSeatBatch, replay_batch
from fogline_engines.lux.training.features.seat import Features
from fogline_engines.rendering.pictures import Painter, Pictures
from fogline_engines.training.batch import Batched
from fogline_engines.training.seat_batch import SeatBatch, Seating
from fogline_engines.training.tensors import Replayed, ReplayedInBatches, Tensors

_FORMATS = Path(__file__).with_name("formats")


class Lux(
    GuardedGame[LuxConfig],
    Advisor,
    BotKernels,
    Deductions,
    Determinizable,
    Batched,
    Tensors,
    ReplayedInBatches,
    Pictures,
    LuxKits,
    LuxExports,
    LuxText,
    BotTemplate,
    KaggleAgents,
):
    name = "lux"
    title = "Lux AI Season 3"
    summary = "Two fleets hunt for hidden point tiles under fog of war, over five matches."
    seats = SeatRange(min=TEAMS, max=TEAMS, default=TEAMS)
    rules_version = 1
    default_house_bot = "greedy"
    config_model = LuxConfig
    action_model = ActionModel
    house_bots = MappingProxyType(
        {"random": RandomLuxBot, "greedy": GreedyLuxBot, "expert": ExpertLuxBot}
    )
    sample_configs = ({}, {"rules": "launch", "unit_sap_cost": 10, "unit_sap_dropoff_factor": 0.75})
    batch_type = LuxBatch
    encoder_class = LuxEncoder
    encoder_options = LuxOptions
    sample_environments = (
        {},
        {
            "masks": True,
            "features": True,
            "rewards": {"point_lead": 0.01},
            "config": {"rules": "launch"},
        },
    )
    flat_options = MappingProxyType({"masks": True})
    frame_rate = 10
    bot_template = _FORMATS / "new_bot.py.txt"
    kaggle_module = _FORMATS / "kaggle.py"

    def _start(self, config: LuxConfig, seed: Seed, setups: Sequence[Any]) -> State:
        episodes = Episodes(1)
        episodes.reset(0, config.episode_config, seed)
        return LuxState(episodes, 0)

    def advise(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        question: object,
    ) -> Any:
        return advice.advise(config, question)

    def deducer(self, config: Mapping[str, Any], seat: int) -> Callable[[View], Any]:
        return advice.deducer(config, seat)

    def warm_up_for_bots(self) -> None:
        config, seed = LuxConfig(), Seed.of(0)
        state = self.start(config, seed, [None] * TEAMS)
        features = Features(self.public_config(config, seed), 0)
        features.observe(state.view(0))
        features.action_masks()
        features.turn_back(state.default_action(0))

    def determinizer(self, config: Mapping[str, Any], seat: int) -> Determinizer:
        return LuxDeterminizer(config, seat)

    def seat_batch(self, seating: Seating) -> SeatBatch:
        return LuxSeatBatch(seating)

    def read_stored_actions(self, texts: Sequence[str]) -> NDArray[Any]:
        return stored_actions(texts)

    def replay_batch(
        self, config: LuxConfig, seeds: Sequence[Seed], actions: NDArray[Any], options: LuxOptions
    ) -> Replayed:
        return replay_batch(config.model_dump(), seeds, actions, options)

    def painter_class(self) -> type[Painter]:
        from fogline_engines.lux.painter import LuxPainter

        return LuxPainter

    def public_config(self, config: LuxConfig, seed: Seed | None = None) -> dict[str, Any]:
        """The rule set and the official `env_cfg`, whose four drawn values need the seed."""
        public = super().public_config(config) | TOLD_CONSTANTS
        if seed is not None:
            params = self.start(config, seed, [None] * TEAMS).view("full")["params"]
            public |= {name: params[name] for name in TOLD}
        return public

    def arena(self, device: str = "cpu") -> Arena:
        return LuxArena(self, open_device(device))


GAME = Lux()
