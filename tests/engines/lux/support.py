import numpy as np

from fogline_engines import Seed
from fogline_engines.lux import GAME, phases
from fogline_engines.lux.greedy_bot import PHASE_COUNT, greedy_on_cpu
from fogline_engines.lux.random_bot import random_on_cpu
from fogline_engines.lux.rows import Rows
from fogline_engines.selfplay import joint_actions, seat_house_bot

RULE_SETS = ("final", "launch")


def start(seed=0, **config):
    return GAME.start(GAME.read_config(config), Seed.of(seed), [None, None])


def seat_bot(name, seat, seed=0, **config):
    return seat_house_bot(GAME, name, GAME.read_config(config), Seed.of(seed), seat)


def played(steps, seed=0, bots=("greedy", "greedy"), **config):
    state = start(seed, **config)
    seated = [seat_bot(name, seat, seed, **config) for seat, name in enumerate(bots)]
    for _, actions in zip(range(steps), joint_actions(state, seated), strict=False):
        state.apply(actions)
    return state


def fresh_rows(count, **config):
    """Row i is the episode of seed i."""
    rows, config = Rows(count), GAME.read_config(config)
    for row in range(count):
        rows.reset(row, config, Seed.of(row))
    return rows


def play_batch(count, bots, steps=505, **config):
    """Seeds 0 to count - 1 played all at once. Returns the rows and each seat's memories."""
    rows, every_row = fresh_rows(count, **config), np.arange(count)
    memories = []
    for seat, name in enumerate(bots):
        each = [seat_bot(name, seat, seed, **config).memory for seed in range(count)]
        memories.append(np.concatenate(each, dtype=each[0].dtype))
    for _ in range(steps):
        for seat, name in enumerate(bots):
            # Contiguous, as for a hosted bot, so that the kernels are compiled only once.
            sights, actions = rows.sights.take(seat, axis=1), np.zeros((count, 48), np.int16)
            if name == "greedy":
                greedy_on_cpu(0, PHASE_COUNT, memories[seat], sights, actions)
            else:
                random_on_cpu(memories[seat], sights, actions)
            rows.actions[:, seat] = actions.reshape(count, 16, 3)
        rows.run(phases.STEP, every_row)
    return rows, memories
