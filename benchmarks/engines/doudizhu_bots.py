"""How often each side wins between house bots: `python -m benchmarks.engines.doudizhu_bots`."""

import argparse

from fogline_engines import make_batch


def landlord_wins(landlord: str, farmers: str, games: int) -> float:
    batch = make_batch("doudizhu", games, encoding=None, auto_reset=False)
    batch.reset()
    turn = 0
    while not (
        step := batch.step(batch.house_actions(farmers if turn % 4 else landlord))
    ).done.all():
        turn += 1
    return float((step.scores[:, 0] > 0).mean())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000, help="for each row")
    games = parser.parse_args().games
    print("| Landlord | Farmers | Landlord wins |")
    print("|---|---|--:|")
    for landlord in ("greedy", "random"):
        for farmers in ("random", "greedy"):
            share = landlord_wins(landlord, farmers, games)
            print(f"| `{landlord}` | `{farmers}` | {share:.1%} |")


if __name__ == "__main__":
    main()
