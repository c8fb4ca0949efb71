"""Are a duel's intervals and its SPRT as often right as they claim? Simulated pairs say.

python -m benchmarks.server.duel_error_rates
"""

import argparse
from collections import Counter

import numpy as np

from fogline_server.duels.statistics import SequentialTest, is_plausible, rounds, score_of

PAIR_SCORES = (0, 0.25, 0.5, 0.75, 1)
MARGIN, BATCH, MAX_PAIRS = 20, 512, 10_000
#: Each has a share of drawn matches, and a share of seeds that the better seat wins whoever has it.
KINDS = {"no draws": (0, 0), "a third drawn": (1 / 3, 0), "70% of seeds one-sided": (0, 0.7)}


def pair_odds(elo, drawn, one_sided):
    """The chance of each pair score, or None where this kind of game allows no such Elo."""
    open_score = 0.5 + (score_of(elo) - 0.5) / (1 - one_sided)
    game = np.array([1 - open_score - drawn / 2, drawn, open_score - drawn / 2])
    odds = (1 - one_sided) * np.convolve(game, game) + one_sided * np.eye(5)[2]
    return odds if game.min() >= 0 else None


def played(random, odds, pairs):
    return Counter(dict(zip(PAIR_SCORES, random.multinomial(pairs, odds).tolist(), strict=True)))


def covers(tally, elo):
    """The interval is the plausible scores, and asking about one spares finding its ends."""
    return is_plausible(tally, score_of(elo))


def coverage(random, odds, elo, pairs, trials):
    return np.mean([covers(played(random, odds, pairs), elo) for _ in range(trials)])


def sequential_duel(random, odds):
    test, tally = SequentialTest(MARGIN), Counter()
    for size in rounds(MAX_PAIRS, BATCH, sequential=True):
        tally += played(random, odds, size)
        if (found := test.finds_stronger(tally)) is not None:
            break
    return found, tally


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=10_000, help="duels for each figure")
    trials, random, sizes = parser.parse_args().trials, np.random.default_rng(0), (20, 100, 1000)
    print(f"How often the 95% interval holds the true Elo, in {trials:,} duels each\n")
    print("| Game | True Elo |", *(f"{games:,} matches |" for games in sizes))
    print("|---|--:|" + "--:|" * len(sizes))
    for kind, shape in KINDS.items():
        for elo in (0, 100, 500):
            if (odds := pair_odds(elo, *shape)) is not None:
                held = (coverage(random, odds, elo, games // 2, trials) for games in sizes)
                print(f"| {kind} | {elo} |", *(f"{share:.1%} |" for share in held), flush=True)
    print(f"\n--sprt with a margin of {MARGIN}\n")
    print("| Game | True Elo | Wrong verdicts | No verdict | Mean matches | Interval holds |")
    print("|---|--:|--:|--:|--:|--:|")
    for kind, shape in KINDS.items():
        for elo in (0, MARGIN, 100):
            duels = [sequential_duel(random, pair_odds(elo, *shape)) for _ in range(trials)]
            wrong = np.mean([found == (elo == 0) for found, _ in duels])
            unclear = np.mean([found is None for found, _ in duels])
            games = np.mean([2 * tally.total() for _, tally in duels])
            held = np.mean([covers(tally, elo) for _, tally in duels])
            figures = f"{wrong:.1%} | {unclear:.1%} | {games:,.0f} | {held:.1%}"
            print(f"| {kind} | {elo} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
