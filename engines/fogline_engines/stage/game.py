"""Stage behind the game contract."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from types import MappingProxyType
from typing import Annotated, Any

from pydantic import Field

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import SeatRange, State, View
from fogline_engines.core.guarded import GuardedGame
from fogline_engines.core.interfaces import (
    Advisor,
    BuiltInSetups,
    OptionFiles,
    SampleFiles,
    SetupFiles,
    SetupReview,
    SetupReviews,
)
from fogline_engines.core.search import Determinizable, Determinizer
from fogline_engines.errors import BadConfig
from fogline_engines.rendering.pictures import Painter, Pictures
from fogline_engines.stage import advice
from fogline_engines.stage.bots import hosted
from fogline_engines.stage.bots.expert import Expert
from fogline_engines.stage.config import StageConfig
from fogline_engines.stage.determinizer import StageDeterminizer
from fogline_engines.stage.formats import files
from fogline_engines.stage.formats.card_sets import BUILT_IN, built_in_file
from fogline_engines.stage.formats.deck_lists import review_deck
from fogline_engines.stage.rules.constants import SEATS
from fogline_engines.stage.rules.moves import ACTIONS
from fogline_engines.stage.state import StageState
from fogline_engines.stage.text import StageText
from fogline_engines.stage.training.batch import StageBatch
from fogline_engines.stage.training.encoder import StageEncoder, StageOptions
from fogline_engines.stage.training.seat_batch import StageSeatBatch
from fogline_engines.training.batch import Batched
from fogline_engines.training.seat_batch import SeatBatch, Seating
from fogline_engines.training.tensors import Tensors


class Stage(
    GuardedGame[StageConfig],
    Batched,
    Tensors,
    Pictures,
    OptionFiles,
    SetupFiles,
    SampleFiles,
    BuiltInSetups,
    SetupReviews,
    Advisor,
    StageText,
    Determinizable,
):
    name = "stage"
    title = "Stage"
    summary = "Cast performers from a hidden hand, and out-sing your rival three times."
    seats = SeatRange(min=SEATS, max=SEATS, default=SEATS)
    rules_version = 1
    default_house_bot = "greedy"
    config_model = StageConfig
    action_model = Annotated[int, Field(ge=0, lt=ACTIONS)]
    house_bots = MappingProxyType(
        {
            "idle": hosted.Idle,
            "random": hosted.Random,
            "heuristic": hosted.Heuristic,
            "greedy": hosted.Greedy,
            "expert": Expert,
        }
    )
    sample_configs = ({}, {"pool": True, "turn_limit": 30, "force_start_order": 1})
    sample_files = MappingProxyType({f"stage-{it}.json": built_in_file(it) for it in BUILT_IN})
    batch_type = StageBatch
    encoder_class = StageEncoder
    encoder_options = StageOptions
    sample_environments = ({}, {"layout": "attention", "config": {"pool": True, "turn_limit": 8}})
    frame_rate = 2

    def _start(self, config: StageConfig, seed: Seed, setups: Sequence[Any]) -> State:
        return StageState(config.ruleset, seed, setups)

    def public_config(self, config: StageConfig, seed: Seed | None = None) -> dict[str, Any]:
        """The options, with `cards` spelt out even if it is a built-in set."""
        options = config.model_dump(mode="json", exclude={"cards"})
        return options | {"cards": config.ruleset.cards.describe()}

    def check_setup(self, config: StageConfig, setup: object) -> dict[str, int] | None:
        if setup is None:
            return None
        return config.ruleset.cards.by_codes(Counter(config.ruleset.deck_list(setup)))

    def review_setup(self, config: StageConfig, setup: object) -> SetupReview:
        cards = config.ruleset.cards
        draft = review_deck(cards, setup)
        return SetupReview(cards.by_codes(draft.deck), draft.faults, draft.unread)

    def built_in_setups(self, config: StageConfig) -> list[str]:
        return list(config.ruleset.cards.decks)

    def seat_batch(self, seating: Seating) -> SeatBatch:
        return StageSeatBatch(seating)

    def painter_class(self) -> type[Painter]:
        from fogline_engines.stage.painter import StagePainter

        return StagePainter

    def load_option(self, name: str, path: Path) -> Any:
        if name != "cards":
            raise BadConfig(f"stage reads only cards from a file, not {name[:40]!r}")
        return files.load_cards(path)

    def load_setup(self, path: Path) -> str:
        return files.load_deck(path)

    def determinizer(self, config: Mapping[str, Any], seat: int) -> Determinizer:
        return StageDeterminizer(self.read_config(config).ruleset, seat)

    def advise(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        question: object,
    ) -> Any:
        return advice.advise(config, seat, view, question)


GAME = Stage()
