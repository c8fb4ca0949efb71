"""Uploaded bots on one runner with one slot: the wait for a verdict, matches an hour, and memory.

python -m benchmarks.runners.uploads_speed [--seconds 30]
python -m benchmarks.runners.uploads_speed --memory 1000
"""

import argparse
import statistics
import time
from contextlib import contextmanager, suppress

import numpy as np
import psutil

from benchmarks.server.soak import SETTLING, own_megabytes
from benchmarks.server.support import cpu_seconds, fresh_server
from tests.harness import ADMIN_TOKEN, ROOT
from tests.server.submissions.support import Author, set_policy, start_runner, zipped

BOTS = 4
SAMPLE_INTERVAL_S = 0.02


@contextmanager
def site_with_runner(game, slots=1):
    with fresh_server(games=game) as server, start_runner(server, slots) as runner:
        set_policy(server, ladder_pace=0)
        server.wait_until_over(server.start_match(game, ["house:random"] * 2))  # so it is warm
        yield server, runner


def hand_in(server, game, contents, filename):
    """An author, and the seconds from the start of its upload to its verdict."""
    author, began = Author(server), time.monotonic()
    checked = author.checked(author.submit(contents, game=game, filename=filename))
    assert checked["status"] == "passed", checked
    return author, time.monotonic() - began


def ended(server):
    return len(server.get("/matches", status="finished", limit=200)["matches"])


def with_workers(server):
    process = psutil.Process(server.process.popen.pid)
    return [process, *process.children(recursive=True)]


def foglines_cpu(server, runner):
    servers = sum(cpu_seconds(process.pid) for process in with_workers(server))
    return np.array([servers, cpu_seconds(runner.popen.pid)])


def watch_bots(runner, seconds):
    """Their processes' CPU time. They are killed, so it is sampled, and is a little too low."""
    spent, parent, until = {}, psutil.Process(runner.popen.pid), time.monotonic() + seconds
    while time.monotonic() < until:
        for process in parent.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                spent[process] = cpu_seconds(process.pid)
        time.sleep(SAMPLE_INTERVAL_S)
    return sum(spent.values())


def speed(game, seconds):
    source = (ROOT / f"examples/{game}_bot.py").read_bytes()
    with site_with_runner(game) as (server, runner):
        # Each file differs, so that the runner has built none of them before.
        waits = [hand_in(server, game, source + b"#" * n, "bot.py")[1] for n in range(BOTS)]
        before = foglines_cpu(server, runner)
        set_policy(server, ladder_pace=None)
        bots = watch_bots(runner, seconds)
        own = foglines_cpu(server, runner) - before
        matches = ended(server) - BOTS - 1
        assert all(
            not m["result"]["forfeits"][0]
            for m in server.get("/matches", status="finished")["matches"]
        )
    print(f"{game}: verdict after {statistics.median(waits):.1f} s, at worst {max(waits):.1f} s")
    print(f"  {3600 * matches / seconds:,.0f} matches an hour, from {matches} in {seconds} s")
    each = 1000 * np.array([*own, bots]) / matches
    print("  ms of CPU a match: server {:.0f}, runner {:.0f}, bots {:.0f}".format(*each))
    print(f"  Fogline's share: {own.sum() / (own.sum() + bots):.0%}")


def memory(matches):
    """The bots are in C, since starting Python would take most of the time."""
    files = {
        path.name: path.read_bytes()
        for path in (ROOT / "examples/pennies_c").iterdir()
        if path.suffix
    }
    with site_with_runner("pennies", slots=4) as (server, runner):
        authors = [hand_in(server, "pennies", zipped(files), "bot.zip")[0] for _ in range(BOTS)]
        settings = {"game": "pennies", "seats": 2, "config": {"rounds": 2}, "matches_at_once": 4}
        settings["games"] = -(-matches // (BOTS * (BOTS - 1) // 2))
        entrants = [{"name": author.name, "kind": "uploaded"} for author in authors]
        cup = server.post("/tournaments", ADMIN_TOKEN, name="Cup", entrants=entrants, **settings)
        processes = {"server": server.process.popen.pid, "runner": runner.popen.pid}
        samples, began = {name: [] for name in processes}, time.monotonic()
        while not cup["ended_at"]:
            time.sleep(1)
            cup = server.get(f"/tournaments/{cup['id']}")
            for name, pid in processes.items():
                process = psutil.Process(pid)
                samples[name].append((cup["decided"], own_megabytes(process), process.num_fds()))
    print(f"{cup['decided']:,} matches in {time.monotonic() - began:.0f} s. After the first third:")
    for name, own in samples.items():
        played, megabytes, files = np.array([s for s in own if s[0] > SETTLING * matches]).T
        trend = 1000 * np.polyfit(played, megabytes, 1)[0]
        print(f"  {name}: {megabytes.min():.1f} to {megabytes.max():.1f} MB,", end=" ")
        print(
            f"{trend:+.1f} MB in 1,000 matches; {files.min():.0f} to {files.max():.0f} open files"
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=int, default=30, help="of ladder play in each game")
    parser.add_argument("--memory", type=int, metavar="MATCHES")
    arguments = parser.parse_args()
    if arguments.memory:
        memory(arguments.memory)
    else:
        for game in ("lux", "stage"):
            speed(game, arguments.seconds)


if __name__ == "__main__":
    main()
