"""Lux steps a second on one core, with features and bare: python -m benchmarks.engines.lux_features

A step is one episode's, with both seats' features and its share of a reset.
"""

import argparse
import time

import numpy as np

from benchmarks.engines.lux_speed import EPISODE_STEPS, USUAL_SIZE, on_one_core
from fogline_engines import make_batch

ROUNDS = 3


def recorded(n, bot, rules, features):
    """A batch, and the actions of a whole episode in it, so that choosing them is not timed."""
    batch = make_batch("lux", n, rules=rules, features=features)
    batch.reset()
    actions = []
    for _ in range(EPISODE_STEPS):
        actions.append(batch.house_actions(bot))
        batch.step(actions[-1])
    return batch, actions


def rate(batch, actions):
    batch.reset(seed=0)
    started = time.process_time()
    for joint in actions:
        batch.step(joint)
    return len(batch) * EPISODE_STEPS / (time.process_time() - started)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[64, 256, USUAL_SIZE])
    parser.add_argument("--bots", nargs="*", default=["greedy"])
    parser.add_argument("--rules", default="final")
    chosen = parser.parse_args()
    print("| Rows | Play | With features | Bare | Ratio | kB a row |\n|--:|---|--:|--:|--:|--:|")
    with on_one_core():
        for n in chosen.sizes:
            for bot in chosen.bots:
                both = [recorded(n, bot, chosen.rules, features) for features in (True, False)]
                rich, bare = np.median([[rate(*each) for each in both] for _ in range(ROUNDS)], 0)
                size = make_batch("lux", 1, features=True).nbytes / 1000
                figures = f"{rich:,.0f} | {bare:,.0f} | {rich / bare:.2f} | {size:.0f}"
                print(f"| {n:,} | `{bot}` | {figures} |", flush=True)
