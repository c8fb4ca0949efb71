"""Pennies hides nothing between rounds, so its one sample is the match itself."""

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import State, View
from fogline_engines.core.search import GuardedDeterminizer
from fogline_engines.pennies.rules.play import observation
from fogline_engines.pennies.state import PenniesState


class PenniesDeterminizer(GuardedDeterminizer):
    _state: PenniesState | None = None

    def _is_own(self, view: View) -> bool:
        return view.get("observation") == observation(self.seat, len(view["totals"]))

    def _moment(self, view: View) -> int:
        return int(view["round"])

    def _observe(self, view: View) -> None:
        self._state = self._state or PenniesState(view["rounds"], len(view["totals"]))
        for picks in view["picks"][self._state.view("public")["round"] :]:
            self._state.apply(dict(enumerate(picks)))

    def _sample(self, seed: Seed) -> State:
        assert self._state is not None
        return self._state.clone()
