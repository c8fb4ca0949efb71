"""What a Lux seat knows by when: python -m benchmarks.engines.lux_inference

Both seats' knowledge is held against the true state after every step. Exits with 1 on a mistake.
"""

import argparse
import sys
from collections import Counter
from itertools import pairwise

import numpy as np

from fogline_engines.lux.inference.records import CERTAIN, NO_POINTS, UNKNOWN, UNLIKELY
from fogline_engines.lux.rules.parameters import PARAMETERS
from tests.engines.lux.knowledge.soundness import (
    false_certainties,
    odd_config,
    true_energy,
    true_point_tiles,
    watched_episodes,
)

STEPS = (10, 25, 50, 100, 201, 302, 504)
CHANCES = (UNLIKELY, 2, 15, 30, 50, 70, CERTAIN)
ODD_EPISODES = 25


def shares(truth, known):
    points, present = true_point_tiles(truth), truth["relic_mask"][:, :3] != 0
    found = known["pairs_found"][:, None] >> np.arange(3) & 1
    decided = np.isin(known["point_chance"], (NO_POINTS, CERTAIN))
    measured = {
        "Tiles seen, or their mirrors": [(known["seen_at"] != UNKNOWN).mean()],
        "Terrain": [(known["tile_type"] != UNKNOWN).mean()],
        "The whole energy field": [
            (known["field_count"] == 1).mean(),
            (known["energy"] == true_energy(truth)).all(axis=1).mean(),
        ],
        "Relics present": [found[present].mean()],
        "Point tiles": [(known["point_chance"] == CERTAIN)[points].mean()],
        "Tiles decided either way": [decided.mean()],
    }
    for index, each in enumerate(PARAMETERS):
        if not each.told:
            exact = known["params_low"][:, index] == known["params_high"][:, index]
            right = known["params"][:, index] == truth["params"][:, index]
            measured[f"`{each.name}`"] = [exact.mean(), right.mean()]
    return measured


def usual_episodes(n, rules, mistakes):
    columns, given, scored = [], [], []
    for truth, seats in watched_episodes(n, 1, rules=rules):
        for known in seats:
            mistakes.update(false_certainties(truth, known))
        if truth["steps"][0] in STEPS:
            both, known = np.concatenate([truth, truth]), np.concatenate(seats)
            columns.append(shares(both, known))
            given.append(known["point_chance"])
            scored.append(true_point_tiles(both))
    print(f"\n| `{rules}`, by step | {' | '.join(map(str, STEPS))} |\n|---|{'--:|' * len(STEPS)}")
    for name in columns[0]:
        cells = (" / ".join(f"{100 * share:.0f}" for share in column[name]) for column in columns)
        print(f"| {name} | {' | '.join(cells)} |")
    given, scored = np.array(given), np.array(scored)
    for low, high in pairwise(CHANCES):
        share = scored[(given >= low) & (given < high)].mean()
        print(f"Of the tiles given {low} to {high - 1}%, {share:.1%} were point tiles.")


def odd_episodes(count, mistakes):
    """Parameters fixed outside their usual ranges, wild play, and views that are missed."""
    rng = np.random.default_rng(0)
    for seed in range(count // ODD_EPISODES):
        config, noise, skipped = odd_config(rng), rng.choice([0, 0.2, 0.6]), rng.choice([0, 0, 0.3])
        for truth, seats in watched_episodes(ODD_EPISODES, seed, noise, skipped, **config):
            for known in seats:
                mistakes.update(false_certainties(truth, known))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--episodes", type=int, default=1000, help="of each of the three kinds")
    episodes, mistakes = parser.parse_args().episodes, Counter()
    for rules in ("final", "launch"):
        usual_episodes(episodes, rules, mistakes)
    odd_episodes(episodes, mistakes)
    print(f"\nFalse certainties in {3 * episodes:,} episodes: {dict(mistakes) or 'none'}")
    sys.exit(bool(mistakes))
