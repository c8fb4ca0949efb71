"""How long `fogline duel` takes between two Python bots, from the command's start to its end.

python -m benchmarks.server.duel_speed [--peer ANOTHER_VERSIONS_COMMAND]
"""

import argparse
import json
import statistics
import subprocess
import time
from pathlib import Path

from tests.harness import FOGLINE, environment

HERE = Path(__file__).resolve().parent
#: Lux is played in series, and Pennies a match at a time.
DUELS = {
    "lux": (HERE / "random_lux" / "bot.py", 1000),
    "pennies": (HERE.parent / "runners" / "pennies_bots" / "small.py", 100),
}


def seconds(fogline, game, bot, games):
    options = ["--games", str(games), "--seed", "1", "--losses", "0", "--json"]
    began = time.perf_counter()
    output = subprocess.check_output(
        [*fogline, "duel", game, bot, bot, *options], env=environment()
    )
    report = json.loads(output)
    assert (report["games"], report["forfeits"]) == (games, [0, 0]), report
    return time.perf_counter() - began


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3, help="in which the versions take turns")
    parser.add_argument("--peer", help="the `fogline` of another installation")
    options = parser.parse_args()
    commands = [FOGLINE, *([[options.peer]] if options.peer else [])]
    for game, (bot, games) in DUELS.items():
        rounds = [
            [seconds(command, game, bot, games) for command in commands]
            for _ in range(options.rounds)
        ]
        own, *peer = map(statistics.median, zip(*rounds, strict=True))
        beside = f", {own / peer[0]:.2f} of the peer's {peer[0]:.1f} s" if peer else ""
        print(f"{games:,} matches of {game}: {own:.1f} s{beside}", flush=True)


if __name__ == "__main__":
    main()
