"""Matches that fit all that one seat has seen."""

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import State, View
from fogline_engines.core.search import GuardedDeterminizer
from fogline_engines.stage.inference.beliefs import Beliefs
from fogline_engines.stage.rules.constants import SEATS
from fogline_engines.stage.ruleset import Ruleset
from fogline_engines.stage.state import StageState


class StageDeterminizer(GuardedDeterminizer):
    def __init__(self, ruleset: Ruleset, seat: int) -> None:
        super().__init__(seat, SEATS)
        self._beliefs = Beliefs(ruleset, self.seat)

    def _is_own(self, view: View) -> bool:
        return "hand" in view["seats"][self.seat] and "hand" not in view["seats"][1 - self.seat]

    def _observe(self, view: View) -> None:
        self._beliefs.observe(view)

    def _sample(self, seed: Seed) -> State:
        return StageState.sampled(self._beliefs, Chance(seed))
