"""Each game's vector environment against Gymnasium's `SyncVectorEnv` of single ones.

Run `python -m benchmarks.engines.vector_speed`. It prints the table in docs/training/adapters.md.
The learner plays at random, and only `step` is timed, in CPU time. The two take turns, so that a
busy machine slows both.
"""

import time
from functools import partial
from statistics import median

import numpy as np
from gymnasium.vector import SyncVectorEnv

from fogline_client import Bot
from fogline_engines import get_game
from fogline_engines.adapters import GymEnv, make_vector_env

ROUNDS, SECONDS = 3, 0.5
#: More rows do not make a loop quicker.
ROWS, LOOP_ROWS = 1024, 16
RNG = np.random.default_rng(0)


def first_legal(observations):
    return observations["action_mask"].view(bool).argmax(axis=1)


def stay(observations):
    return np.zeros((len(observations["steps"]), 16, 3), int)


class FirstLegal(Bot):
    def act(self, turn):
        return turn.legal[0]


CASES = [
    ("lux", "`random`", {}),
    ("lux", "`greedy`", {"opponents": "greedy"}),
    ("lux", "A function", {"opponents": stay}),
    ("pennies", "`random`", {}),
    ("stage", "`greedy`", {"opponents": "greedy"}),
    ("stage", "A function", {"opponents": first_legal}),
    ("stage", "A `Bot`", {"opponents": FirstLegal}),
    ("doudizhu", "`random`", {}),
    ("doudizhu", "`random`, with `expand=False`", {"expand": False}),
    ("doudizhu", "`greedy`, with `expand=False`", {"opponents": "greedy", "expand": False}),
    ("hexwar", "`random`", {}),
]


def random_actions(envs, observations):
    if "action_mask" not in observations:
        return envs.action_space.sample()
    masks = observations["action_mask"].view(bool)
    ids, counts = np.flatnonzero(masks) % masks.shape[1], np.count_nonzero(masks, axis=1)
    places = counts.cumsum() - counts + (RNG.random(len(masks)) * counts).astype(int)
    return np.append(ids, 0)[places]  # an episode that is over has none, and takes any


def rates(envs):
    """Steps per CPU-second, for one round after another. The first is for compiling."""
    observations, _ = envs.reset(seed=0)
    while True:
        steps, spent = 0, 0.0
        while spent < SECONDS:
            actions, began = random_actions(envs, observations), time.process_time()
            observations = envs.step(actions)[0]
            steps, spent = steps + envs.num_envs, spent + time.process_time() - began
        yield steps / spent


def main():
    print("| Game | Opponents | Vector | One by one | Ratio |\n|---|---|--:|--:|--:|")
    for game, label, settings in CASES:
        # Dou Dizhu's move rows take 4 MB an episode at the first lead.
        is_small = game == "hexwar" or "`Bot`" in label
        n = LOOP_ROWS if is_small else 64 if game == "doudizhu" and not settings else ROWS
        ours = rates(make_vector_env(game, n, **settings))
        theirs = rates(SyncVectorEnv([partial(GymEnv, game, **settings)] * LOOP_ROWS))
        _, *rounds = [(next(ours), next(theirs)) for _ in range(1 + ROUNDS)]
        vector, loop = map(median, zip(*rounds, strict=True))
        title = get_game(game).title.removesuffix(" AI Season 3")
        print(
            f"| {title} | {label} | {vector:,.0f} | {loop:,.0f} | {vector / loop:.1f} |", flush=True
        )


if __name__ == "__main__":
    main()
