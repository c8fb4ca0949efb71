"""Games arranged by hand, and card sets made for one test."""

import json
from collections import Counter
from pathlib import Path

import numpy as np

from fogline_engines import Chance, IllegalAction, Seed, get_game, stage
from fogline_engines.stage.rules import moves

GAME = get_game("stage", 1)
STARTER_FILE = Path(stage.__file__).parent / "formats" / "sets" / "starter.json"
PASS = 0
#: The id of the member that `starter_with` adds.
TESTER = 50


def starter():
    return json.loads(STARTER_FILE.read_text())


def starter_with(*cards, **fields):
    """The starter set, with these cards and a free member that has these fields."""
    tester = {"id": TESTER, "name": "Tester", "type": "member", **fields}
    return starter() | {"cards": [*starter()["cards"], tester, *cards]}


def start(seed=0, setups=(None, None), **config):
    return GAME.start(GAME.read_config(config), Seed.of(seed), setups)


def arranged(own=None, opposing=None, round=1, **config):
    """Seat 0 leads, with empty zones unless they are given. A deck is given from its top."""
    state = start(force_start_order=0, **config)
    state._shared["round"] = round
    for seat, given in zip(state._seats, (own, opposing), strict=True):
        given = {"hand": [], "deck": [1] * 20, **(given or {})}
        for name, value in ({"unspent": given.get("energy", 3)} | given).items():
            if name in ("hand", "deck", "trash", "lives"):
                seat[name][: len(value)] = value[::-1] if name == "deck" else value
                seat[f"{name}_size"] = len(value)
            else:
                seat[name] = value
    moves.list_legal(state._shared[0], state._seats[0], state._ruleset.card_table[0])
    return state


def play(state, *actions):
    for action in actions:
        (seat,) = state.to_act
        state.apply({seat: state.check(seat, action)})
    return state


def after_ability(ability, own=None, opposing=None, slot=0, **more):
    """The game after seat 0 has played a member with this ability, or these instructions."""
    if ability and isinstance(ability[0], list):
        ability = {"bytecode": ability}
    own = own or {}
    own = own | {"hand": [TESTER, *own.get("hand", [])]}
    return play(arranged(own, opposing, cards=starter_with(on_play=ability), **more), 1 + slot)


def seat(state, number=0):
    return state.view("full")["seats"][number]


def cards_on_stage(shown):
    return [member["card"] if member else 0 for member in shown["stage"]]


def events(state, kind, viewer="full"):
    return [event for event in state.view(viewer)["events"] if event["type"] == kind]


def refusal(state, action):
    try:
        state.check(state.to_act[0], action)
    except IllegalAction as refused:
        return str(refused)
    return None


def encoder(state, number=0, **options):
    config = {"cards": state._ruleset.cards.describe()}
    return GAME.encoder(config, number, state.view(number), **options)


def observed(state, layout="standard", number=0):
    return encoder(state, number, layout=layout).observation(state.view(number))


def reward_of_round(state):
    """Both seats pass, and seat 0 is paid for its one action."""
    before = state.view(0)
    return encoder(state).reward(before, play(state, PASS, PASS).view(0), acted=True)


def random_walk(state, seed=0):
    chance = Chance(Seed.of(seed))
    while state.to_act:
        yield state
        play(state, chance.choice(state.legal(state.to_act[0])))
    yield state


def assert_no_card_made_or_lost(state):
    for shown in state.view("full")["seats"]:
        zones = ("hand", "deck", "trash", "lives", "charged")
        held = [card for zone in zones for card in shown[zone]] + cards_on_stage(shown)
        assert Counter(filter(None, held)) == Counter(shown["deck_list"])


def floats(*values):
    return np.array(values, np.float32).tolist()
