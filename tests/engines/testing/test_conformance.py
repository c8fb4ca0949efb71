"""Every registered game inherits the conformance suite, and the suite catches planted faults."""

import pytest

from fogline_engines import IllegalAction, Seed, State, all_games
from fogline_engines.pennies.game import Pennies, PenniesConfig, PenniesState
from fogline_engines.testing import conformance

CASES = [
    pytest.param(case, id=f"{game.name}-{number}")
    for game in all_games()
    for number, case in enumerate(conformance.cases(game))
]


@pytest.mark.slow_except("-0-")
@pytest.mark.parametrize("check", conformance.CHECKS, ids=lambda check: check.__name__)
@pytest.mark.parametrize("case", CASES)
def test_game_conforms(case, check):
    check(case)


class Secretive(PenniesState):
    secret = 0

    def view(self, viewer):
        return super().view(viewer) | ({"secret": self.secret} if viewer == "full" else {})

    def redraw_hidden(self, seat, chance):
        other = super().redraw_hidden(seat, chance)
        other.secret = chance.word()
        return other


class LeaksInView(Secretive):
    def view(self, viewer):
        return super().view("full" if viewer == 1 else viewer)


class LeaksInRefusal(Secretive):
    def check(self, seat, action):
        if action == 2:
            raise IllegalAction(f"no, and the secret is {self.secret}")
        return super().check(seat, action)


class Fickle(PenniesState):
    def view(self, viewer):
        return super().view(viewer) | {"object": id(self)}


class SharesItsLists(PenniesState):
    def view(self, viewer):
        return super().view(viewer) | {"picks": self._picks}


class OffersTooLittle(PenniesState):
    def legal(self, seat):
        return [0]


class BadDefault(PenniesState):
    def default_action(self, seat):
        return 2


class Endless(PenniesState):
    def apply(self, actions):
        pass


@pytest.mark.parametrize(
    ("state_class", "check", "complaint"),
    [
        (LeaksInView, conformance.check_hidden_state_stays_hidden, "view leaks"),
        (LeaksInRefusal, conformance.check_hidden_state_stays_hidden, "refusal of 2 leaks"),
        (PenniesState, conformance.check_hidden_state_stays_hidden, "redraws nothing"),
        (Fickle, conformance.check_determinism, "views differ"),
        (SharesItsLists, conformance.check_views_are_snapshots, "changed an earlier view"),
        (OffersTooLittle, conformance.check_legal_moves_agree_with_validation, "id 1"),
        (BadDefault, conformance.check_default_action_is_legal, "default action is refused"),
        (Endless, conformance.check_games_end, "does not end"),
    ],
)
def test_suite_catches_a_planted_fault(state_class, check, complaint, monkeypatch):
    class Faulty(Pennies):
        has_hidden_state = True

        def start(self, config, seed, setups):
            return state_class(config.rounds, len(setups))

    monkeypatch.setattr(conformance, "LONGEST_GAME", 100)
    with pytest.raises(AssertionError, match=complaint):
        check(conformance.Case(Faulty(), PenniesConfig(), 2, Seed.of(1)))


class SharesALabel(Pennies):
    def action_label(self, config, seat, view, action):
        return "heads"


class MisreadsALabel(Pennies):
    def read_action(self, config, seat, view, legal, text):
        return 0


class PeeksForItsText(Pennies):
    """Its views are honest, but its text goes behind them to the state that made the latest."""

    has_hidden_state = True

    def start(game, config, seed, setups):
        class Watched(Secretive):
            def view(self, viewer):
                game.latest = self
                return super().view(viewer)

        return Watched(config.rounds, len(setups))

    def view_text(self, config, viewer, view):
        return f"The secret is {self.latest.secret}."


@pytest.mark.parametrize(
    ("game", "check", "complaint"),
    [
        (SharesALabel, conformance.check_text, "share a label"),
        (MisreadsALabel, conformance.check_text, "'tails' reads as another action"),
        (PeeksForItsText, conformance.check_hidden_state_stays_hidden, "the text leaks"),
    ],
)
def test_suite_catches_a_fault_in_text(game, check, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check(conformance.Case(game(), PenniesConfig(), 2, Seed.of(1)))


def test_without_redraw_hidden_it_says_that_secrecy_was_not_tested(monkeypatch):
    monkeypatch.setattr(PenniesState, "redraw_hidden", State.redraw_hidden)
    monkeypatch.setattr(Pennies, "has_hidden_state", True)
    case = conformance.Case(Pennies(), PenniesConfig(), 2, Seed.of(1))
    with pytest.warns(conformance.SecrecyNotTested, match="secrecy was not tested for pennies"):
        conformance.check_hidden_state_stays_hidden(case)
