"""Matches that fit a seat's latest view, which holds all that the seat has ever seen."""

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import State, View
from fogline_engines.core.search import GuardedDeterminizer
from fogline_engines.doudizhu.config import DouDizhuConfig
from fogline_engines.doudizhu.rules.play import SEATS
from fogline_engines.doudizhu.state import DouDizhuState


class DouDizhuDeterminizer(GuardedDeterminizer):
    def __init__(self, config: DouDizhuConfig, seat: int) -> None:
        super().__init__(seat, SEATS)
        self._config = config

    def _is_own(self, view: View) -> bool:
        return bool(view["seat"] == self.seat)

    def _moment(self, view: View) -> int:
        return len(view["bids"]) + len(view["history"])

    def _observe(self, view: View) -> None:
        self._known = DouDizhuState.known_from(self._config, view)

    def _sample(self, seed: Seed) -> State:
        return self._known.redraw_hidden(self.seat, Chance(seed))
