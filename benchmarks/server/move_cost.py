"""Server CPU for each move: Fogline, which stores it, beside boardgame.io, which does not.

python -m benchmarks.server.move_cost        (needs Node.js and npm)
"""

import argparse
import subprocess
import tempfile
from pathlib import Path

import numpy as np
import uvloop

from benchmarks.server.support import cpu_seconds, fresh_server, microseconds_per_move
from tests.harness import Process

PEER = Path(__file__).parent / "boardgame_io"
#: Node's compiler needs a few thousand moves to reach its pace.
PEER_WARM_UP_WAVES = 3


def peer_microseconds(matches, waves):
    subprocess.run(["npm", "install", "--silent"], cwd=PEER, check=True)
    node = ["env", "NODE_ENV=production", "node"]
    with (
        tempfile.TemporaryDirectory() as folder,
        Process([*node, PEER / "server.js"], Path(folder, "log")) as server,
        subprocess.Popen(
            [*node, PEER / "bots.js", server.wait_for(r"serving at (\S+)\n"), str(matches)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        ) as bots,
    ):

        def ask(step):
            print(step, file=bots.stdin, flush=True)
            return int(bots.stdout.readline())

        spent = moves = 0
        for wave in range(-PEER_WARM_UP_WAVES, waves):
            ask("seat")
            before = cpu_seconds(server.popen.pid)
            played = ask("play")
            if wave >= 0:
                spent += cpu_seconds(server.popen.pid) - before
                moves += played
    return 1e6 * spent / moves


def own_microseconds(game, matches, waves):
    with fresh_server() as server:
        pids, urls = [server.process.popen.pid], [server.url]
        return uvloop.run(microseconds_per_move(pids, urls, game, matches, waves))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=100, help="at once")
    parser.add_argument("--waves", type=int, default=10, help="how many times Pennies is played")
    parser.add_argument("--rounds", type=int, default=5, help="in which the servers take turns")
    options = parser.parse_args()
    matches, waves = options.matches, options.waves
    peer, pennies, lux = np.transpose(
        [
            (
                peer_microseconds(matches, waves),
                own_microseconds("pennies", matches, waves),
                own_microseconds("lux", matches, 1),
            )
            for _ in range(options.rounds)
        ]
    )
    print(f"{matches} two-seat matches at once; server CPU for each move, as the rounds' median")
    print(f"boardgame.io, Pennies, in memory  {np.median(peer):4.0f} µs")
    for game, own in (("Pennies", pennies), ("Lux", lux)):
        least, ratio, most = np.percentile(own / peer, [0, 50, 100])
        print(
            f"{f'Fogline, {game}, stored':33} {np.median(own):4.0f} µs"
            f"  {ratio:.2f} of the peer ({least:.2f} to {most:.2f})"
        )


if __name__ == "__main__":
    main()
