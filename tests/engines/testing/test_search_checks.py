"""The checks of clones and determinizers catch planted faults."""

import copy
from itertools import count

import pytest

from fogline_engines import Seed
from fogline_engines.pennies.determinizer import PenniesDeterminizer
from fogline_engines.pennies.game import Pennies, PenniesConfig, PenniesState
from fogline_engines.testing import conformance


class SharesItsRounds(PenniesState):
    def clone(self):
        return copy.copy(self)


class StartsOver(PenniesState):
    def clone(self):
        return PenniesState(self._rounds, self.seat_count)


def marked(state, mark):
    view = state.view
    state.view = lambda viewer: view(viewer) | ({"secret": mark} if viewer == "full" else {})
    return state


class Forgets(PenniesDeterminizer):
    def _sample(self, seed):
        return PenniesState(16, 3)


class LendsItsState(PenniesDeterminizer):
    def _sample(self, seed):
        return self._state


class IgnoresTheSeed(PenniesDeterminizer):
    def _sample(self, seed):
        return marked(super()._sample(seed), 0)


class IsNotSeeded(PenniesDeterminizer):
    calls = count()

    def _sample(self, seed):
        return marked(super()._sample(seed), next(self.calls))


class OffersLess(PenniesDeterminizer):
    def _sample(self, seed):
        state = super()._sample(seed)
        state.legal = lambda seat: (0,)
        return state


class NeverEnds(PenniesDeterminizer):
    def _sample(self, seed):
        state = super()._sample(seed)
        state.apply = lambda actions: None
        return state


class TakesAnyView(PenniesDeterminizer):
    def _is_own(self, view):
        return True


class SamplesTooSoon(PenniesDeterminizer):
    def sample(self, seed):
        return super().sample(seed) if self._state else PenniesState(16, 3)


@pytest.mark.parametrize(
    ("fault", "complaint"),
    [
        (SharesItsRounds, "changed its original"),
        (StartsOver, "differs from its original"),
        (Forgets, "changes seat .'s view"),
        (LendsItsState, "changed another"),
        (IgnoresTheSeed, "every seed gives the same"),
        (IsNotSeeded, "one seed gives two"),
        (OffersLess, "changes the legal moves"),
        (NeverEnds, "does not end"),
        (TakesAnyView, "another seat's view"),
        (SamplesTooSoon, "before it has observed"),
    ],
)
def test_a_planted_fault_is_caught(fault, complaint, monkeypatch):
    is_state = issubclass(fault, PenniesState)

    class Faulty(Pennies):
        def start(self, config, seed, setups):
            return (fault if is_state else PenniesState)(config.rounds, len(setups))

        def determinizer(self, config, seat):
            return fault(seat, 3)

    monkeypatch.setattr(conformance, "LONGEST_GAME", 100)
    check = conformance.check_clones if is_state else conformance.check_determinizer
    with pytest.raises(AssertionError, match=complaint):
        check(conformance.Case(Faulty(), PenniesConfig(), 3, Seed.of(1)))
