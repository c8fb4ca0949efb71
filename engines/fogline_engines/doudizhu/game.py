"""Dou Dizhu behind the game contract."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import RandomBot, SeatRange, State, View
from fogline_engines.core.guarded import GuardedGame
from fogline_engines.core.interfaces import Advisor, Roles
from fogline_engines.core.search import Determinizable, Determinizer
from fogline_engines.doudizhu import advice
from fogline_engines.doudizhu.actions import ActionModel
from fogline_engines.doudizhu.bots.expert import ExpertBot
from fogline_engines.doudizhu.bots.greedy import GreedyBot
from fogline_engines.doudizhu.config import DouDizhuConfig
from fogline_engines.doudizhu.determinizer import DouDizhuDeterminizer
from fogline_engines.doudizhu.rules.play import SEATS
from fogline_engines.doudizhu.state import DouDizhuState
from fogline_engines.doudizhu.text import DouDizhuText
from fogline_engines.doudizhu.training.batch import DouDizhuBatch
from fogline_engines.doudizhu.training.encoder import DouDizhuEncoder, DouDizhuOptions
from fogline_engines.doudizhu.training.seat_batch import DouDizhuSeatBatch
from fogline_engines.rendering.pictures import Painter, Pictures
from fogline_engines.training.batch import Batched
from fogline_engines.training.seat_batch import SeatBatch, Seating
from fogline_engines.training.tensors import Tensors


class DouDizhu(
    GuardedGame[DouDizhuConfig],
    Advisor,
    Roles,
    Determinizable,
    Batched,
    Tensors,
    Pictures,
    DouDizhuText,
):
    name = "doudizhu"
    title = "Dou Dizhu"
    summary = "One landlord against three farmers, with two decks. Be first to shed your cards."
    seats = SeatRange(min=SEATS, max=SEATS, default=SEATS)
    rules_version = 1
    default_house_bot = "greedy"
    config_model = DouDizhuConfig
    action_model = ActionModel
    house_bots = MappingProxyType({"random": RandomBot, "greedy": GreedyBot, "expert": ExpertBot})
    sample_configs = (
        {},
        {"face_up": 1},
        {"face_up": 22},
        {"bidding": True},
        {"bidding": True, "bomb_quota": True, "face_up": 9},
        {"bidding": True, "face_up": 31},
    )
    batch_type = DouDizhuBatch
    encoder_class = DouDizhuEncoder
    encoder_options = DouDizhuOptions
    sample_environments = (
        {},
        {"encoding": "position_compressed", "objective": "logadp"},
        {"encoding": "unified", "objective": "adp", "config": {"face_up": 5}},
    )
    flat_options = MappingProxyType({"expand": False})
    frame_rate = 1

    def _start(self, config: DouDizhuConfig, seed: Seed, setups: Sequence[Any]) -> State:
        return DouDizhuState(config, seed)

    def determinizer(self, config: Mapping[str, Any], seat: int) -> Determinizer:
        return DouDizhuDeterminizer(self.read_config(config), seat)

    def advise(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        question: object,
    ) -> View:
        return advice.advise(view, legal, question)

    def roles(self, sides: Sequence[int]) -> list[str]:
        if len(set(sides)) == SEATS:  # it was forfeited during the auction
            return ["bidder"] * SEATS
        return ["landlord" if sides.count(side) == 1 else "farmer" for side in sides]

    def seat_batch(self, seating: Seating) -> SeatBatch:
        return DouDizhuSeatBatch(seating)

    def painter_class(self) -> type[Painter]:
        from fogline_engines.doudizhu.painter import DouDizhuPainter

        return DouDizhuPainter


GAME = DouDizhu()
