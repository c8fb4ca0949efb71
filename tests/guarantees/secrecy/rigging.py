"""Making two matches alike in all but what one seat cannot see."""

import random
from functools import cached_property

from fogline_engines import Arena, Chance, Seed, State, get_game
from fogline_engines.core.selfplay import joint_actions, seat_house_bot
from fogline_engines.core.views import plain
from fogline_server.matches import model
from fogline_server.matches.model import Match
from fogline_server.matches.series.kind import Series
from fogline_server.rates import RateLimiter

#: One on which Stage's second seat holds a card that it can set, with either deck.
DEAL = Seed.of(0)


def rig(patch, game, redraw_for):
    """Every match is dealt from DEAL. The seeds that the server stores stay fresh, and differ."""
    start, start_series, public_config = Match.start_in, Series.start, game.public_config

    def dealt(match):
        return match.model_copy(update={"seed": DEAL.hex})

    def start_rigged(match, arena):
        state = start(dealt(match), arena)
        return state if redraw_for is None else Redrawn(state, redraw_for)

    patch.setattr(Match, "start_in", start_rigged)
    patch.setattr(
        Series, "start", lambda kind, match, *device: start_series(kind, dealt(match), *device)
    )
    patch.setattr(
        game, "public_config", lambda config, seed=None: public_config(config, seed and DEAL)
    )
    if redraw_for is not None:
        patch.setattr(game, "arena", lambda device: Arena(game))
    patch.setattr(model, "secrets", random.Random(0))  # the same ids, so that none need be masked
    patch.setattr(
        RateLimiter, "spend", lambda *_: None
    )  # whether a rate is met depends on the time


class Redrawn(State):
    """A match in which, after every step, all that `seat` cannot see is drawn anew.

    The true match goes on underneath, so the same moves stay legal however long it lasts.
    """

    def __init__(self, true, seat):
        self._true, self._seat, self._steps = true, seat, 0

    @cached_property
    def _shown(self):
        return self._true.redraw_hidden(self._seat, Chance(DEAL.derive("redraw"), self._steps))

    @property
    def to_act(self):
        return self._true.to_act

    def view(self, viewer):
        return self._shown.view(viewer)

    def legal(self, seat):
        return self._shown.legal(seat)

    def check(self, seat, action):
        return (self._shown if seat == self._seat else self._true).check(seat, action)

    def default_action(self, seat):
        return self._shown.default_action(seat)

    def apply(self, actions):
        self._true.apply(actions)
        self._steps += 1
        vars(self).pop("_shown", None)

    def standing(self):
        return self._shown.standing()

    def redraw_hidden(self, seat, chance):
        return self._shown.redraw_hidden(seat, chance)


def house_play(name, config, bot, max_steps):
    """The moves of house bots on DEAL, step by step, short of the step that ends the match."""
    game = get_game(name)
    options = game.read_config(config)
    seats = game.seat_range(options).default
    state = game.start(options, DEAL, [None] * seats)
    bots = [seat_house_bot(game, bot, options, DEAL, seat) for seat in range(seats)]
    steps = []
    for _, actions in zip(range(max_steps + 1), joint_actions(state, bots), strict=False):
        steps.append(list(plain(actions).items()))
        state.apply(actions)
    return steps[:-1]
