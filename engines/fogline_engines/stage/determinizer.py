"""Matches that fit all that one seat has seen."""

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import State, View
from fogline_engines.core.search import GuardedDeterminizer
from fogline_engines.errors import BadConfig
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

    def _moment(self, view: View) -> int:
        return int(view["round"])

    def _observe(self, view: View) -> None:
        if not self._beliefs.ruleset.cards.cards.keys() >= {*view["seats"][self.seat]["deck_list"]}:
            raise BadConfig("this view has cards that the config lacks: give the match's config")
        self._beliefs.observe(view)

    def _sample(self, seed: Seed) -> State:
        return StageState.sampled(self._beliefs, Chance(seed))
