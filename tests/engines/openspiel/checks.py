"""What is checked of each accepted game: here of a few, and by the benchmark of all."""

import multiprocessing
import os
import pickle
import random
import resource
import tempfile
import time
import warnings

import psutil
import pyspiel

from fogline_engines import BadConfig, Seed
from fogline_engines.conformance import CHECKS, cases
from fogline_engines.openspiel.config import options_of
from fogline_engines.openspiel.options import Between

MAX_CORNER_BYTES, MAX_CORNERS_S, MAX_CORNER_STEPS = 2**29, 60, 1200
#: What poker prints when it ends the raising in a round of some 60 actions.
LONG_ROUND = "WARNING: #actions in round is too close to MAX_NUM_ACTIONS, forcing call/fold\n"


def conform(game):
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "secrecy was not tested")
        for case in cases(game):
            for check in CHECKS:
                check(case)


def check_returns(game, matches):
    """OpenSpiel alone plays the history that a match's full views tell, to the same returns."""
    config = game.config_model()
    for seed in range(matches):
        rng = random.Random(seed)
        state = game.start(config, Seed.of(seed), [None] * game.seats.default)
        moves = [*state.view("full")["last"]]
        while state.to_act:
            state.apply({seat: rng.choice(state.legal(seat)) for seat in state.to_act})
            moves += state.view("full")["last"]
        theirs = pyspiel.load_game(state.view("public")["game"]).new_initial_state()
        for_each_seat = iter(moves)
        for move in for_each_seat:
            if theirs.is_simultaneous_node():
                others = [next(for_each_seat) for _ in range(1, theirs.num_players())]
                theirs.apply_actions([each["action"] for each in (move, *others)])
            else:
                assert (move["seat"] is None) == theirs.is_chance_node()
                theirs.apply_action_with_legality_check(move["action"])
        standing = pickle.loads(pickle.dumps(state)).standing()
        assert theirs.is_terminal()
        assert list(standing.scores) == theirs.returns()
        by_side = set(zip(standing.sides, standing.scores, strict=True))
        assert len(by_side) == len(set(standing.sides)), "allies' returns differ"


def corners(game, most):
    """Each option alone at each of its extremes, and then up to `most` mixtures of extremes."""
    options, rng = options_of(game.entry), random.Random(0)
    alone = [{name: value} for name, option in options.items() for value in option.extremes()]
    mixed = []
    for _ in range(200 * most if len(options) > 1 else 0):
        corner = {name: _any_of(option, rng) for name, option in options.items()}
        if _is_accepted(game, corner := _fitted(corner, rng)) and corner not in mixed:
            mixed.append(corner)
        if len(mixed) == most:
            break
    return [{}, *(corner for corner in alone if _is_accepted(game, corner)), *mixed]


def _any_of(option, rng):
    """Mostly an extreme. A size in between can have faults of its own."""
    if isinstance(option, Between) and isinstance(option.low, int) and rng.random() < 0.3:
        return rng.randint(option.low, option.high)
    return rng.choice(option.extremes())


def _fitted(corner, rng):
    """Poker's lists need a number for each seat or round, which few mixtures would have."""
    for names, length in (
        ("blind stack", "numPlayers"),
        ("numBoardCards firstPlayer raiseSize maxRaises", "numRounds"),
    ):
        for name in names.split() if length in corner else ():
            top = {"firstPlayer": corner["numPlayers"], "numBoardCards": 2}.get(name, 2000)
            end = min(corner[name][0], top)
            ends = [end, end, 1 + (name == "stack")]
            corner[name] = rng.choices(ends, k=corner[length])
    return corner


def _is_accepted(game, corner):
    try:
        game.read_config(corner)
    except BadConfig:
        return False
    return True


def play_corners(game, most=12):
    """In a child with limits, since a fault in C++ may end or fill its process.

    Gives how many were played, and the CPU seconds of the slowest step with its views.
    """
    configs, context = corners(game, most), multiprocessing.get_context("fork")
    reached, slowest = context.Value("i", 0), context.Value("d", 0)
    with tempfile.TemporaryFile("w+") as printed:

        def child():
            os.dup2(printed.fileno(), 1)
            os.dup2(printed.fileno(), 2)
            memory = psutil.Process().memory_info().vms + MAX_CORNER_BYTES
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
            resource.setrlimit(resource.RLIMIT_CPU, (MAX_CORNERS_S, MAX_CORNERS_S))
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            for reached.value, config in enumerate(configs):
                slowest.value = max(slowest.value, _play(game, config, reached.value))

        process = context.Process(target=child)
        process.start()
        process.join()
        printed.seek(0)
        output = printed.read().replace(LONG_ROUND, "")[-600:]
    assert process.exitcode == 0, f"{configs[reached.value]} gave {process.exitcode}: {output}"
    assert not output, f"OpenSpiel printed: {output}"
    return len(configs), slowest.value


def _play(game, options, seed):
    """At random, or else much as a bot that raises the least, or takes the last id, would."""
    rng, config = random.Random(seed), game.read_config(options)
    styles = [rng.choice, rng.choice, lambda legal: legal[:3][-1], lambda legal: legal[-1]]
    public, seats = game.public_config(config), game.seat_range(config).default
    began, slowest = time.process_time(), 0.0
    state = game.start(config, Seed.of(seed), [None] * seats)
    pyspiel.load_game(state.view("public")["game"])  # as a bot does
    for _ in range(MAX_CORNER_STEPS):
        for viewer in state.to_act[:2] or [*range(seats), "public", "full"]:
            game.view_text(public, viewer, state.view(viewer))
        slowest, began = max(slowest, time.process_time() - began), time.process_time()
        if not state.to_act:
            standing = state.standing()
            low, high = standing.score_range or (-float("inf"), float("inf"))
            assert low <= min(standing.scores) <= max(standing.scores) <= high > low
            break
        state.apply({seat: styles[seed % 4](state.legal(seat)) for seat in state.to_act})
    return slowest
