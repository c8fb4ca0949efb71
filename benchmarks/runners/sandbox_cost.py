"""The CPU time of a sandboxed Lux match beside the luxai-s3 runner's, and of starting a bot.

python -m benchmarks.runners.sandbox_cost        (needs bubblewrap, and a quiet machine)

The first run installs luxai-s3 as `lux_speed.py` does.
"""

import argparse
import json
import subprocess
from functools import partial
from pathlib import Path

from benchmarks.runners.local_bots import assert_no_fault, machine_cpu_seconds, play_tournament
from benchmarks.server.series_speed import peer_seconds
from benchmarks.server.support import fresh_server
from tests.harness import FOGLINE, environment

HERE = Path(__file__).resolve().parent
KIT = f"kit:{HERE.parent / 'server' / 'random_lux' / 'main.py'}"
SMALL_BOT = HERE / "pennies_bots" / "small.py"
LUX, SHORTEST_PENNIES = 'game = "lux"', 'game = "pennies"\nconfig.rounds = 1'


def duel_cpu_s(matches):
    """With no server and nothing stored, as the peer plays."""
    command = [*FOGLINE, "duel", "lux", KIT, KIT, "--sandbox", "--losses", "0", "--json"]
    before = machine_cpu_seconds()
    output = subprocess.check_output([*command, "--games", str(matches)], env=environment())
    assert json.loads(output)["forfeits"] == [0, 0], output
    return machine_cpu_seconds() - before


def tournament_cpu_s(server, slots, bot, game, matches):
    settings = f'{game}\nentry_check = "off"\ngames = {matches}\nmatches_at_once = {slots}'
    played = play_tournament(server, [bot, bot], settings, "--sandbox", "--slots", str(slots))
    assert_no_fault(played.pairings)
    return played.cpu_s


def match_ms(cpu_s, matches):
    """What one more match adds, which leaves out the command's own start."""
    few = cpu_s(2)
    return 1000 * (cpu_s(2 + matches) - few) / matches


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=10, help="an even number")
    parser.add_argument("--slots", type=int, default=1, help="a tournament's matches at once")
    options = parser.parse_args()
    matches = options.matches
    peer_ms = 1000 * peer_seconds()["cpu"]
    print(f"A Lux match between two kits, in luxai-s3's runner: {peer_ms:,.0f} ms of CPU")
    with fresh_server(games="lux,pennies") as server:
        in_a_tournament = partial(tournament_cpu_s, server, options.slots)
        ways = {"duel": duel_cpu_s, "tournament": partial(in_a_tournament, KIT, LUX)}
        for way, cpu_s in ways.items():
            ms = match_ms(cpu_s, matches)
            print(f"Sandboxed in a {way}: {ms:,.0f} ms, {ms / peer_ms:.2f} of that", flush=True)
        ms = match_ms(partial(in_a_tournament, SMALL_BOT, SHORTEST_PENNIES), 3 * matches) / 2
        print(f"Starting a small Python bot in the sandbox: {ms:.0f} ms")


if __name__ == "__main__":
    main()
