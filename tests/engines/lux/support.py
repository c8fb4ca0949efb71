import numpy as np

from fogline_engines import Seed, make_batch
from fogline_engines.core.selfplay import joint_actions, seat_house_bot
from fogline_engines.lux import GAME
from fogline_engines.lux.episodes import Episodes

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


def fresh_episodes(count, **config):
    """Row i is the episode of seed i."""
    episodes, config = Episodes(count), GAME.read_config(config).episode_config
    for row in range(count):
        episodes.reset(row, config, Seed.of(row))
    return episodes


def play_batch(count, bots, steps=505, **options):
    """Seeds 0 to count - 1 played all at once. Returns the batch and its last step."""
    batch = make_batch("lux", count, range(count), auto_reset=False, **options)
    batch.reset()
    for _ in range(steps):
        step = batch.step(house_actions(batch, bots))
    return batch, step


def house_actions(batch, bots):
    return np.stack([batch.house_actions(name, seat) for seat, name in enumerate(bots)], axis=1)
