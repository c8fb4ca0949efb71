"""A game in turns, with allies and unseen moves, for what Lux and Pennies cannot show."""

import copy
from datetime import UTC, datetime

from fogline_engines import (
    Clock,
    Config,
    Game,
    HouseBot,
    IllegalAction,
    SeatRange,
    Standing,
    State,
    get_game,
)
from fogline_server.matches.model import Match

WHISPER, SHOUT, BREAK_THE_ENGINE, BREAK_THE_VIEW, BREAK_THE_CHECK = range(5)
LAPS = 6


class ToyState(State):
    """Seat 0 plays against the rest. Everyone hears a shout, and nobody else a whisper."""

    def __init__(self, seats):
        self.seats, self.said = seats, []

    @property
    def to_act(self):
        return (len(self.said) % self.seats,) if len(self.said) < LAPS * self.seats else ()

    def view(self, viewer):
        if BREAK_THE_VIEW in self.said:
            raise RuntimeError("the view is broken")
        if viewer == "full":
            return {"said": list(self.said)}
        own = [] if viewer == "public" else self.said[viewer :: self.seats]
        return {"shouts": self.said.count(SHOUT), "own": own}

    def legal(self, seat):
        return [WHISPER, SHOUT]

    def check(self, seat, action):
        if action == BREAK_THE_CHECK:
            raise KeyError(action)
        if action not in range(4):
            raise IllegalAction("whisper or shout")
        return action

    def default_action(self, seat):
        return WHISPER

    def apply(self, actions):
        if BREAK_THE_ENGINE in actions.values():
            raise RuntimeError("the engine is broken")
        self.said += actions.values()

    def standing(self):
        sides = (0, *[1] * (self.seats - 1))
        return Standing(tuple(2 - side for side in sides), sides, sides)

    def redraw_hidden(self, seat, chance):
        return copy.deepcopy(self)


class Counter(HouseBot):
    """Shouts only if it has been shown the opening view."""

    saw_the_opening = False

    def observe(self, view):
        self.saw_the_opening |= view == {"shouts": 0, "own": []}

    def act(self, view, legal):
        return SHOUT if self.saw_the_opening else WHISPER


class Crasher(HouseBot):
    def act(self, view, legal):
        raise RuntimeError("the house bot is broken")


class Cheat(HouseBot):
    def act(self, view, legal):
        return 99


class Toy(Game):
    name, rules_version, seats, config_model = "toy", 1, SeatRange(2, 4, 3), Config

    def __init__(self):
        self.house_bots = {bot.__name__.lower(): bot for bot in (Counter, Crasher, Cheat)}

    def start(self, config, seed, setups):
        return ToyState(len(setups))


class EndlessLeases:
    """A work queue for a node that never loses a match."""

    check_lease = finish = forget = lambda *_: None


TOY = Toy()
CLOCK = Clock(move_ms=100, bank_ms=1000, first_move_ms=500)


def make_match(players, game=TOY, match_id="m", clock=CLOCK, **fields):
    engine = get_game(game) if isinstance(game, str) else game
    match = Match(
        id=match_id,
        game=engine.name,
        rules_version=1,
        players=list(players),
        seed="ab" * 16,
        clocks=[clock] * len(players),
        public_config={},
        created_at=datetime.now(UTC),
        config={},
        setups=[None] * len(players),
        **fields,
    )
    match.engine = engine
    return match
