"""Random SDK bots play a Lux round robin on a server of their own.

python -m benchmarks.server.tournament_round_robin [--local]

They connect by themselves, from several processes. With --local, `fogline tournament run` runs
them in the sandbox.
"""

import argparse
import asyncio
import multiprocessing
import os
import time
from contextlib import AsyncExitStack
from pathlib import Path

from benchmarks.runners.local_bots import assert_no_fault, play_tournament
from benchmarks.server.random_lux.single import RandomBot
from benchmarks.server.support import cpu_seconds, fresh_server
from fogline_client import Client, Player
from fogline_server.cli.tournament.show import progress
from tests.harness import ADMIN_TOKEN

EPISODE_STEPS = 505
REPORT_INTERVAL_S = 30
LOCAL_BOT = Path(__file__).resolve().parent / "random_lux" / "single.py"


def run_bots(url, tokens):
    async def stay_connected():
        async with AsyncExitStack() as stack:
            for token in tokens:
                client = await stack.enter_async_context(Client(url, token))
                await stack.enter_async_context(Player(client, RandomBot))
            await asyncio.Event().wait()

    asyncio.run(stay_connected())


def follow(server, path, workers):
    """Asks for the standings too, as a page that shows them live would."""
    reported_at = time.monotonic()
    while not (tournament := server.get(path))["ended_at"]:
        assert all(worker.is_alive() for worker in workers), "a process of bots has exited"
        server.get(f"{path}/standings")
        if time.monotonic() > reported_at + REPORT_INTERVAL_S:
            print(f"  {progress(tournament)}", flush=True)
            reported_at = time.monotonic()
        time.sleep(2)


def play_connected(server, bots, processes, at_once):
    """Gives the pairings, the seconds, and the bots' CPU seconds."""
    began = time.monotonic()
    tournament = server.post(
        "/tournaments",
        ADMIN_TOKEN,
        name="Benchmark",
        game="lux",
        matches_at_once=at_once,
        entrants=[f"bot {number}" for number in range(bots)],
    )
    tokens = [admission["token"] for admission in tournament["admissions"]]
    path = f"/tournaments/{tournament['id']}"
    workers = [
        multiprocessing.get_context("spawn").Process(
            target=run_bots, args=(server.url, tokens[first::processes]), daemon=True
        )
        for first in range(processes)
    ]
    for worker in workers:
        worker.start()
    follow(server, path, workers)
    seconds, bots_cpu = time.monotonic() - began, sum(cpu_seconds(each.pid) for each in workers)
    for worker in workers:
        worker.kill()
    return server.get(f"{path}/pairings")["pairings"], seconds, bots_cpu


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=60)
    parser.add_argument("--processes", type=int, default=6)
    parser.add_argument("--at-once", type=int, default=8, help="matches for each bot")
    parser.add_argument("--local", action="store_true")
    parser.add_argument("--slots", type=int, default=os.cpu_count(), help="with --local")
    options = parser.parse_args()
    bots, at_once = options.bots, options.at_once
    with fresh_server(games="lux") as server:
        pid = server.process.popen.pid
        cpu_before = cpu_seconds(pid)
        if options.local:
            settings = f'game = "lux"\nsandbox = true\nmatches_at_once = {at_once}'
            flags = ("--slots", str(options.slots))
            pairings, seconds, cpu = play_tournament(server, [LOCAL_BOT] * bots, settings, *flags)
        else:
            pairings, seconds, cpu = play_connected(server, bots, options.processes, at_once)
        server_cpu = cpu_seconds(pid) - cpu_before

    matches = bots * (bots - 1) // 2
    assert len({frozenset(each["seats"]) for each in pairings}) == len(pairings) == matches
    assert all(each["status"] == "played" for each in pairings)
    assert_no_fault(pairings)
    where = f"{options.slots} slots" if options.local else f"{options.processes} processes"
    print(f"{bots} bots in {where}, on {os.cpu_count()} cores")
    print(f"{matches} matches, all played out, and {bots} entry checks: {seconds:.0f} s")
    print(f"{2 * EPISODE_STEPS * matches / seconds:,.0f} moves a second")
    whose = "the whole machine" if options.local else "the bots"
    print(f"CPU: the server {server_cpu:.0f} s, {whose} {cpu:.0f} s")


if __name__ == "__main__":
    main()
