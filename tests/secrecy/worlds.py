"""Pairs of worlds that differ only in what one seat cannot see."""

import copy
from dataclasses import replace

from fogline_engines.hexwar.scenario_files import built_in
from fogline_engines.stage.moves import PASS, SET_LIVE
from tests.secrecy.rigging import house_play
from tests.secrecy.twins import World

STAY = [[0, 0, 0]] * 16
END_TURN = {"action_type": "END_OF_TURN"}

LUX = World("lux", guesses=([[5, 40_000, 0]] * 16,))
PENNIES = World("pennies", seats=3)
DOUDIZHU = World(
    "doudizhu",
    seats=4,
    guesses=("33333333", "2222222"),
    questions=("hints", {"cards": "22"}, {"cards": "AAAA"}),
)
STAGE = World(
    "stage",
    config={"force_start_order": 0},
    questions=("outlook",),
    guessed_setups=("Rivals", "Chorus"),
)
_ENEMIES = ("b3", "b5")
HEXWAR = World(
    "hexwar",
    guesses=(
        *({"action_type": "ATTACK", "agent_id": "a5", "target_id": each} for each in _ENEMIES),
        *({"action_type": "MOVE", "agent_id": each, "des": [13, 3]} for each in ("a1", *_ENEMIES)),
    ),
    questions=tuple({"agent_id": each} for each in ("a1", *_ENEMIES)),
)


def redrawn(world, bot, most_steps, **changes):
    world = replace(world, **changes)
    world = replace(world, beats=house_play(world.game, world.config, bot, most_steps))
    return world, replace(world, redrawn=True)


def either(world, **pairs):
    return [replace(world, **{name: pair[n] for name, pair in pairs.items()}) for n in (0, 1)]


def lux_parameters(world):
    first = {"unit_sap_dropoff_factor": 0.25, "unit_energy_void_factor": 0.125}
    second = {"unit_sap_dropoff_factor": 1.0, "unit_energy_void_factor": 0.375}
    return either(world, config=(first, second))


def lux_moves(world, for_every_game=lambda orders: orders):
    """Seat 1 goes one way or another in the fog, and in one world has sent its next orders."""

    def beats(directions):
        stay, orders = for_every_game(STAY), [for_every_game([[d, 0, 0]] * 16) for d in directions]
        return [beat for each in orders for beat in ([(1, each)], [(0, stay)])]

    return either(world, beats=(beats([1, 4, 1, 4])[:-1], [*beats([0, 1, 3]), []]))


def hexwar_units(world):
    """In the second, one enemy is missing and another is stronger."""
    first = built_in("duel").data
    second = copy.deepcopy(first)
    second["units"] = [unit for unit in second["units"] if unit["agent_id"] != "b5"]
    next(unit for unit in second["units"] if unit["agent_id"] == "b3")["defense"] += 1
    return either(world, config=({"scenario": first}, {"scenario": second}))


def hexwar_moves():
    """Seat 1 makes three moves out of sight or none, and then has or has not begun another turn."""
    unseen = [
        (1, {"action_type": "MOVE", "agent_id": unit, "des": place})
        for unit, place in (("b3", [14, 2]), ("b5", [14, 4]), ("b6", [13, 6]), ("b3", [14, 3]))
    ]

    def beats(first, second):
        return [[(0, END_TURN)], first, [(1, END_TURN)], [(0, END_TURN)], second]

    return either(HEXWAR, beats=(beats(unseen[:3], unseen[3:]), beats([], [])))


def stage_decks(world):
    return either(world, setups=({0: "Chorus", 1: "Rivals"}, {0: "Chorus", 1: "Chorus"}))


def stage_face_down():
    def setting(which):
        return lambda turn: [action for action in turn["legal"] if action >= SET_LIVE][which]

    return either(STAGE, beats=[[[(0, PASS)], [(1, setting(which))]] for which in (0, -1)])


def pennies_picks(world, heads=0, tails=1):
    """After a round in the open, seat 1 has picked differently, and seat 2 has or has not."""
    round_one = [(0, heads), (1, tails), (2, tails)]
    first, second = [(1, heads), (2, heads)], [(1, tails)]
    return either(world, beats=([round_one, first], [round_one, second]))


def _three(action):
    return [action] * 3


PAIRS = {
    "doudizhu: the deal": lambda: redrawn(DOUDIZHU, "greedy", 200, seat=2),
    "doudizhu: the deal and the bottom, in an auction": lambda: redrawn(
        DOUDIZHU, "random", 12, config={"bidding": True}
    ),
    "hexwar: where the enemy is": lambda: redrawn(HEXWAR, "random", 60),
    "hexwar: a unit file": lambda: hexwar_units(replace(HEXWAR, beats=[[(0, END_TURN)]])),
    "hexwar: unseen moves and their number": hexwar_moves,
    "hexwar: a sealed unit file": lambda: hexwar_units(replace(HEXWAR, sealed=True)),
    "lux: the map": lambda: redrawn(LUX, "greedy", 30, seat=1),
    "lux: hidden parameters": lambda: lux_parameters(replace(LUX, beats=[[(0, STAY), (1, STAY)]])),
    "lux: unseen moves, and one already sent": lambda: lux_moves(LUX),
    "lux: sealed parameters": lambda: lux_parameters(replace(LUX, sealed=True)),
    "lux series: hidden parameters": lambda: lux_parameters(replace(LUX, games=3)),
    "lux series: unseen moves, and one already sent": lambda: lux_moves(
        replace(LUX, games=3), _three
    ),
    "pennies: picks already sent": lambda: pennies_picks(PENNIES),
    "stage: hands and decks": lambda: redrawn(STAGE, "heuristic", 60, seat=1),
    "stage: the rival's deck list": lambda: stage_decks(replace(STAGE, beats=[[(0, PASS)]])),
    "stage: a card set face down": stage_face_down,
    "stage: a sealed deck list": lambda: stage_decks(replace(STAGE, sealed=True)),
}
