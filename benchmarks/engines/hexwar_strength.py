"""How often `commander` beats `v0`, from each side of each built-in scenario.

python -m benchmarks.engines.hexwar_strength [--games 50] [SCENARIO...]
"""

import argparse
from collections import Counter

from fogline_engines import Seed
from fogline_engines.core.selfplay import play_out
from fogline_engines.hexwar import GAME
from fogline_engines.hexwar.formats.scenario_files import TURN_LIMITS


def tally(scenario: str, faction: int, games: int) -> Counter[str]:
    config = GAME.read_config({"scenario": scenario})
    factions = GAME.public_config(config)["factions"]
    bots = ["commander" if each == faction else "v0" for each in factions]
    outcomes: Counter[str] = Counter()
    for seed in range(games):
        ranks = play_out(GAME, config, Seed.of(seed), bots).ranks
        ours, theirs = ranks[bots.index("commander")], ranks[bots.index("v0")]
        outcomes["won" if ours < theirs else "lost" if ours > theirs else "drawn"] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=list(TURN_LIMITS))
    parser.add_argument("--games", type=int, default=50, help="from each side")
    options = parser.parse_args()
    print("| Scenario | Faction | Won | Lost | Drawn | Won, of decided |\n" + "|---" * 6 + "|")
    for scenario in options.scenarios:
        for faction in (0, 1):
            outcomes = tally(scenario, faction, options.games)
            won, lost, drawn = (outcomes[name] for name in ("won", "lost", "drawn"))
            share = f"{won / (won + lost):.0%}" if won + lost else "none decided"
            print(f"| `{scenario}` | {faction} | {won} | {lost} | {drawn} | {share} |", flush=True)


if __name__ == "__main__":
    main()
