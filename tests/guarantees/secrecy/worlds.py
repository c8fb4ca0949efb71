"""Pairs of worlds that differ only in what one seat cannot see."""

import copy
from dataclasses import replace

from fogline_engines.hexwar.formats.scenario_files import built_in
from fogline_engines.stage.rules.moves import PASS, SET_LIVE
from tests.guarantees.secrecy.rigging import house_play
from tests.guarantees.secrecy.twins import World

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


def redrawn(world, bot, max_steps, **changes):
    world = replace(world, **changes)
    world = replace(world, script=house_play(world.game, world.config, bot, max_steps))
    return world, replace(world, redrawn=True)


def either(world, **pairs):
    return [replace(world, **{name: pair[n] for name, pair in pairs.items()}) for n in (0, 1)]


LUX_PARAMETERS = (
    {"unit_sap_dropoff_factor": 0.25, "unit_energy_void_factor": 0.125},
    {"unit_sap_dropoff_factor": 1.0, "unit_energy_void_factor": 0.375},
)
STAGE_DECKS = ({0: "Chorus", 1: "Rivals"}, {0: "Chorus", 1: "Chorus"})
#: After a round in the open, seat 1 has picked differently, and seat 2 has picked or has not.
PENNIES_PICKS = [[[(0, 0), (1, 1), (2, 1)], sent] for sent in ([(1, 0), (2, 0)], [(1, 1)])]


def lux_moves(games=None):
    """Seat 1 goes one way or another in the fog, and in one world has sent its next actions."""

    def actions(direction):
        fleet = [[direction, 0, 0]] * 16
        return [fleet] * games if games else fleet

    def script(directions):
        return [moves for each in directions for moves in ([(1, actions(each))], [(0, actions(0))])]

    return script([1, 4, 1, 4])[:-1], [*script([0, 1, 3]), []]


def hexwar_unit_files():
    """In the second, one enemy is missing and another is stronger."""
    first = built_in("duel").data
    second = copy.deepcopy(first)
    second["units"] = [unit for unit in second["units"] if unit["agent_id"] != "b5"]
    next(unit for unit in second["units"] if unit["agent_id"] == "b3")["defense"] += 1
    return {"scenario": first}, {"scenario": second}


def hexwar_moves():
    """Seat 1 makes three moves out of sight or none, and then has or has not begun another turn."""
    unseen = [
        (1, {"action_type": "MOVE", "agent_id": unit, "des": place})
        for unit, place in (("b3", [14, 2]), ("b5", [14, 4]), ("b6", [13, 6]), ("b3", [14, 3]))
    ]

    def script(first, second):
        return [[(0, END_TURN)], first, [(1, END_TURN)], [(0, END_TURN)], second]

    return script(unseen[:3], unseen[3:]), script([], [])


def stage_moves():
    def setting(which):
        return lambda turn: [action for action in turn["legal"] if action >= SET_LIVE][which]

    return [[[(0, PASS)], [(1, setting(which))]] for which in (0, -1)]


def noting(world):
    """The rival's notes differ in their contents and their size. The moves are the same."""
    notes = {"text": "heads"}, {"text": "tails" * 999, "plots": {"p": 1}, "marks": [{"unit": 1}]}
    return either(replace(world, seats=2, script=[[(0, 0), (1, 1)], [(1, 0)]]), notes=notes)


PAIRS = {
    "doudizhu: the deal": lambda: redrawn(DOUDIZHU, "greedy", 200, seat=2),
    "doudizhu: the deal and the bottom, in an auction": lambda: redrawn(
        DOUDIZHU, "random", 12, config={"bidding": True}
    ),
    "hexwar: where the enemy is": lambda: redrawn(HEXWAR, "random", 60),
    "hexwar: a unit file, unseen moves and their number": lambda: either(
        HEXWAR, config=hexwar_unit_files(), script=hexwar_moves()
    ),
    "hexwar: a sealed unit file": lambda: either(
        replace(HEXWAR, sealed=True), config=hexwar_unit_files()
    ),
    "lux: the map": lambda: redrawn(LUX, "greedy", 30, seat=1),
    "lux: parameters, unseen moves, and one already sent": lambda: either(
        LUX, config=LUX_PARAMETERS, script=lux_moves()
    ),
    "lux: sealed parameters": lambda: either(replace(LUX, sealed=True), config=LUX_PARAMETERS),
    "lux series: parameters, unseen moves, and one already sent": lambda: either(
        replace(LUX, games=3), config=LUX_PARAMETERS, script=lux_moves(games=3)
    ),
    "pennies: picks already sent": lambda: either(PENNIES, script=PENNIES_PICKS),
    "notes: in a sealed match": lambda: [
        replace(world, script=[[(0, PASS)], [(1, PASS)]])
        for world in noting(replace(STAGE, sealed=True, setups=STAGE_DECKS[0]))
    ],
    "notes: in a live match": lambda: noting(PENNIES),
    "notes: in a match that is over": lambda: noting(replace(PENNIES, ends=True)),
    "stage: hands and decks": lambda: redrawn(STAGE, "heuristic", 60, seat=1),
    "stage: the rival's deck list, and a card set face down": lambda: either(
        STAGE, setups=STAGE_DECKS, script=stage_moves()
    ),
    "stage: a sealed deck list": lambda: either(replace(STAGE, sealed=True), setups=STAGE_DECKS),
}
