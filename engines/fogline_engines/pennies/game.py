"""Pennies behind the game contract."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import RandomBot, SeatRange, State
from fogline_engines.core.guarded import GuardedGame
from fogline_engines.core.interfaces import ForcedTies
from fogline_engines.core.search import Determinizable, Determinizer
from fogline_engines.pennies.config import PenniesConfig
from fogline_engines.pennies.determinizer import PenniesDeterminizer
from fogline_engines.pennies.rules.play import SEATS
from fogline_engines.pennies.state import PenniesState
from fogline_engines.pennies.text import PenniesText
from fogline_engines.pennies.training.batch import PenniesBatch
from fogline_engines.pennies.training.encoder import PenniesEncoder, PenniesSeatBatch
from fogline_engines.rendering.pictures import Painter, Pictures
from fogline_engines.training.batch import Batched
from fogline_engines.training.seat_batch import SeatBatch, Seating
from fogline_engines.training.tensors import Tensors


class Pennies(
    GuardedGame[PenniesConfig], Determinizable, Batched, Tensors, Pictures, ForcedTies, PenniesText
):
    name = "pennies"
    title = "Pennies"
    summary = "Everyone picks a side at once. Side with the majority of the others."
    seats = SeatRange(min=2, max=64, default=SEATS)
    rules_version = 1
    config_model = PenniesConfig
    action_model = Literal[0, 1]
    house_bots = MappingProxyType({"random": RandomBot})
    has_hidden_state = False
    encoder_class = PenniesEncoder
    frame_rate = 2
    batch_type = PenniesBatch

    def _start(self, config: PenniesConfig, seed: Seed, setups: Sequence[Any]) -> State:
        return PenniesState(config.rounds, len(setups))

    def determinizer(self, config: Mapping[str, Any], seat: int) -> Determinizer:
        return PenniesDeterminizer(seat, self.seats.max)

    def always_ties(self, config: PenniesConfig, seats: int) -> bool:
        return seats == 2  # each agrees with the other exactly when the other agrees with it

    def seat_batch(self, seating: Seating) -> SeatBatch:
        return PenniesSeatBatch(seating)

    def painter_class(self) -> type[Painter]:
        from fogline_engines.pennies.painter import PenniesPainter

        return PenniesPainter


GAME = Pennies()
