"""Are a duel's score interval and its SPRT by score as often right as they claim?

python -m benchmarks.workbench.score_intervals
"""

import argparse
from collections import Counter

import numpy as np

from fogline_engines import Seed
from fogline_server.duels.duel import Duel
from fogline_server.duels.outcomes import Outcome
from fogline_server.duels.statistics import (
    SequentialTest,
    as_shares,
    is_plausible,
    rounds,
    score_of,
)

MARGIN, BATCH, MAX_PAIRS, EDGE = 40, 512, 10_000, 0.1
#: The stakes of a match, how likely each is, and the share of deals that favour a seat.
KINDS = {
    "stakes of 1 or 2, as in Kuhn poker": ([1, 2], [0.6, 0.4], 0.7),
    "stakes that double, up to 32": ([1, 2, 4, 8, 16, 32], [0.4, 0.3, 0.17, 0.08, 0.04, 0.01], 0),
    "1 match in 50 is all-in for 100": ([1, 3, 100], [0.7, 0.28, 0.02], 0),
}


def drawn(random, kind, edge, pairs):
    """A wins with a chance of (1 + edge) / 2, so its mean score is `edge` times the mean stake."""
    stakes, odds, shared = kind
    luck = random.random((pairs, 2))
    luck[:, 1] = np.where(random.random(pairs) < shared, 1 - luck[:, 0], luck[:, 1])
    chips = random.choice(stakes, (pairs, 2), p=odds) * np.where(luck < (1 + edge) / 2, 1, -1)
    counted = Counter(map(tuple, chips.tolist()))
    return Counter(
        {tuple(Outcome(float(c > 0), (c, -c)) for c in pair): n for pair, n in counted.items()}
    )


def covers(random, kind, pairs, declared):
    """The interval is the plausible means, and asking about one spares finding its ends."""
    score_range = (-max(kind[0]), max(kind[0])) if declared else None
    results = drawn(random, kind, EDGE, pairs)
    duel = Duel((), Seed.of(0), pairs, "score", score_range, results=results)
    low, high = duel.bounds
    truth = (EDGE * np.dot(*kind[:2]) - low) / (high - low)
    return is_plausible(as_shares(duel.tally(lambda match: match.scores[0]), low, high), truth)


def sequential_duel(random, kind, edge):
    duel = Duel((), Seed.of(0), MAX_PAIRS, "score", test=SequentialTest(MARGIN))
    for size in rounds(MAX_PAIRS, BATCH, sequential=True):
        duel.results += drawn(random, kind, edge, size)
        if (found := duel.test.decide(duel.evidence())) is not None:
            break
    return found, 2 * duel.results.total()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=1000, help="duels for each coverage")
    trials, random, sizes = parser.parse_args().trials, np.random.default_rng(0), (20, 100, 1000)
    print("| Game | Range |", *(f"{games:,} matches |" for games in sizes))
    for name, kind in KINDS.items():
        for declared in (False, True):
            held = (
                np.mean([covers(random, kind, games // 2, declared) for _ in range(trials)])
                for games in sizes
            )
            cells = (f"{share:.1%} |" for share in held)
            print(f"| {name} | {'declared' if declared else 'seen'} |", *cells, flush=True)
    print(f"\n--sprt --by score --margin {MARGIN}, in {trials // 4:,} duels each\n")
    print("| Game | Wrong with no lead | Wrong at the margin | Mean matches |")
    for name, kind in KINDS.items():
        stakes, odds = np.array(kind[0]), kind[1]
        at_margin = (2 * score_of(MARGIN) - 1) * np.sqrt(stakes**2 @ odds) / (stakes @ odds)
        even, ahead = (
            [sequential_duel(random, kind, edge) for _ in range(trials // 4)]
            for edge in (0, at_margin)
        )
        wrong = np.mean([f is True for f, _ in even]), np.mean([f is False for f, _ in ahead])
        games = np.mean([games for _, games in even + ahead])
        print(f"| {name} | {wrong[0]:.1%} | {wrong[1]:.1%} | {games:,.0f} |", flush=True)


if __name__ == "__main__":
    main()
