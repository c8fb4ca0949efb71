"""Random SDK bots, in several processes, play a Lux round robin on a server of their own."""

import argparse
import asyncio
import multiprocessing
import os
import time
from contextlib import AsyncExitStack

import numpy as np

from benchmarks.server.support import cpu_seconds, fresh_server
from fogline_client import Bot, Client, Player
from fogline_server.cli.tournament.show import progress
from tests.harness import ADMIN_TOKEN

EPISODE_STEPS = 505
REPORT_INTERVAL_S = 30


class RandomBot(Bot):
    async def act(self, turn):
        actions = np.zeros((16, 3), np.int16)
        actions[:, 0] = np.random.randint(5, size=16)
        return actions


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


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=60)
    parser.add_argument("--processes", type=int, default=6)
    parser.add_argument("--at-once", type=int, default=8, help="matches for each bot")
    options = parser.parse_args()
    with fresh_server() as server:
        began, cpu_before = time.monotonic(), cpu_seconds(server.process.popen.pid)
        tournament = server.post(
            "/tournaments",
            ADMIN_TOKEN,
            name="Benchmark",
            game="lux",
            matches_at_once=options.at_once,
            entrants=[f"bot {number}" for number in range(options.bots)],
        )
        tokens = [admission["token"] for admission in tournament["admissions"]]
        path = f"/tournaments/{tournament['id']}"
        workers = [
            multiprocessing.get_context("spawn").Process(
                target=run_bots, args=(server.url, tokens[first :: options.processes]), daemon=True
            )
            for first in range(options.processes)
        ]
        for worker in workers:
            worker.start()
        follow(server, path, workers)
        seconds = time.monotonic() - began
        server_cpu = cpu_seconds(server.process.popen.pid) - cpu_before
        bots_cpu = sum(cpu_seconds(worker.pid) for worker in workers)
        for worker in workers:
            worker.kill()
        pairings = server.get(f"{path}/pairings")["pairings"]

    matches = options.bots * (options.bots - 1) // 2
    assert len({frozenset(each["seats"]) for each in pairings}) == len(pairings) == matches
    assert all(each["status"] == "played" for each in pairings)
    assert all(cause in (None, "played_out") for each in pairings for cause in each["causes"])
    print(f"{options.bots} bots in {options.processes} processes, on {os.cpu_count()} cores")
    print(f"{matches} matches, all played out, and {options.bots} entry checks: {seconds:.0f} s")
    print(f"{2 * EPISODE_STEPS * matches / seconds:,.0f} moves a second")
    print(f"CPU: the server {server_cpu:.0f} s, the bots {bots_cpu:.0f} s")


if __name__ == "__main__":
    main()
