"""A stored series of Lux between two bot processes, beside the luxai-s3 runner.

python -m benchmarks.server.series_speed

All bots play uniformly at random, and compiling is left out on both sides. The first run installs
luxai-s3 as `lux_speed.py` does.
"""

import argparse
import json
import os
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from benchmarks.engines.lux_speed import EPISODE_STEPS, peer_python
from benchmarks.server.support import cpu_seconds, fresh_server
from tests.harness import FOGLINE, Process

HERE = Path(__file__).resolve().parent
PEER_EPISODES = 3
POLL_INTERVAL_S = 0.1


def peer_seconds():
    python = peer_python()
    path = f"{python.parent}{os.pathsep}{os.environ['PATH']}"  # it starts its bots with `python`
    command = [python, "-Wignore", HERE / "series_reference.py", str(PEER_EPISODES)]
    environment = os.environ | {"JAX_PLATFORMS": "cpu", "PATH": path}
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(output.splitlines()[-1])


def play_series(server, bots, games):
    """Gives the server's peak memory. The bots' own output tells of the end, at no cost to it."""
    series = server.start_match("lux", list(bots), games=games)
    host, peak = psutil.Process(server.process.popen.pid), 0
    while not all(f"/matches/{series}" in bot.output for bot in bots.values()):
        assert all(bot.popen.poll() is None for bot in bots.values())
        peak = max(peak, host.memory_info().rss)
        time.sleep(POLL_INTERVAL_S)
    result = server.get(f"/matches/{series}")["result"]
    assert (result["reason"], len(result["games"])) == ("played_out", games)
    return peak


def measure(games):
    with fresh_server() as server, ExitStack() as running:
        bots = {}
        for name, token in (server.register(), server.register()):
            command = [*FOGLINE, "bot", HERE / "random_lux" / "bot.py", "--server", server.url]
            bots[name] = running.enter_context(Process(command, server.folder / name, token=token))
            bots[name].wait_for("(Connected)")
        idle = play_series(server, bots, 2)
        pids = [process.popen.pid for process in (server.process, *bots.values())]
        started, before = time.perf_counter(), list(map(cpu_seconds, pids))
        peak = play_series(server, bots, games)
        wall = time.perf_counter() - started
        cpu = [cpu_seconds(pid) - earlier for pid, earlier in zip(pids, before, strict=True)]
        stored = sum(file.stat().st_size for file in (server.folder / "data").glob("*.db"))
    return wall, cpu, peak - idle, stored


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1024)
    parser.add_argument("--no-peer", action="store_true")
    options = parser.parse_args()
    games = options.games
    wall, cpu, memory, stored = measure(games)
    print(f"{games:,} episodes in {wall:.1f} s, and {sum(cpu):.1f} s of CPU in server and bots")
    print(f"Server CPU for each move: {1e6 * cpu[0] / (2 * games * EPISODE_STEPS):.1f} µs")
    print(f"Server memory: {memory / 1e6:.0f} MB more. Stored: {stored / 1e6:.0f} MB")
    if not options.no_peer:
        peer = peer_seconds()
        for clock, own in (("wall", wall / games), ("cpu", sum(cpu) / games)):
            print(
                f"An episode by {clock} time: luxai-s3 {1000 * peer[clock]:,.0f} ms, "
                f"Fogline {1000 * own:.1f} ms, {peer[clock] / own:.0f} times faster"
            )


if __name__ == "__main__":
    main()
