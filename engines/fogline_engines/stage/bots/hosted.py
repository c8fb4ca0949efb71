"""The house bots for one hosted seat. They make the batch's choices, from a view."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from fogline_engines.core.chance import Chance
from fogline_engines.core.contract import HouseBot, View
from fogline_engines.stage.bots import choices as bots
from fogline_engines.stage.views import known_card_table, known_seat, known_shared


class StageBot(HouseBot):
    bot: ClassVar[int]

    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        super().__init__(config, seat, chance)
        self._card_table = known_card_table(config)

    def act(self, view: View, legal: Sequence[int] | None) -> int:
        assert legal is not None
        shared, me = known_shared(view, legal), known_seat(view, self.seat)
        return int(bots.choose(self.bot, shared, me, self._card_table, self.chance.word()))


class Idle(StageBot):
    bot = bots.IDLE


class Random(StageBot):
    bot = bots.RANDOM


class Heuristic(StageBot):
    bot = bots.HEURISTIC


class Greedy(StageBot):
    bot = bots.GREEDY
