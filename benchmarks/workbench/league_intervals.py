"""Do a league's intervals hold under its adaptive schedule, and what does that schedule gain?

python -m benchmarks.workbench.league_intervals
"""

import argparse
from functools import partial

import numpy as np

from tests.server.duels.simulation import by_score, by_wins, simulate

#: Each has the true strengths, the matches in all, how results are drawn, and what counts.
FIELDS = {
    "10 versions, 30 Elo apart": (30 * np.arange(10), 2000, by_wins, "wins"),
    "the same, with few matches": (30 * np.arange(10), 200, by_wins, "wins"),
    "the same, with draws and one-sided seeds": (
        30 * np.arange(10),
        2000,
        partial(by_wins, drawn=0.3, shared_luck=0.7),
        "wins",
    ),
    "5 equal bots": (np.zeros(5), 1000, by_wins, "wins"),
    "4 close bots, one 500 above and one 900 below": (
        np.array([-900, 0, 20, 40, 60, 560]),
        1200,
        by_wins,
        "wins",
    ),
    "6 bots by score, with stakes that double": (400 * np.arange(6), 1200, by_score, "score"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=150, help="leagues for each figure")
    trials, random = parser.parse_args().trials, np.random.default_rng(0)
    print(
        "| Field | Matches | Intervals hold | Worst bot | Pairs out of order | If spread evenly |"
    )
    for name, (truth, games, draw, by) in FIELDS.items():
        truth = truth - truth.mean()
        adaptive, even = (
            np.array([simulate(random, truth, games // 2, draw, by, each) for _ in range(trials)])
            for each in (True, False)
        )
        held = abs(adaptive[:, 0] - truth) <= 1.96 * adaptive[:, 1]
        is_above = truth[:, None] > truth
        wrong = (
            ((found[:, :, None] < found[:, None]) & is_above).sum() / trials
            for found in (adaptive[:, 0], even[:, 0])
        )
        figures = f"{games:,} | {held.mean():.1%} | {held.mean(0).min():.1%} |"
        print(f"| {name} | {figures}", *(f"{each:.2f} |" for each in wrong), flush=True)


if __name__ == "__main__":
    main()
