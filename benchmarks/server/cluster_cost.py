"""CPU for each move on one server and on several nodes, and how evenly the matches spread.

python -m benchmarks.server.cluster_cost [--game lux]        (needs PostgreSQL and nats-server)

Each bot's socket lands on a node at random, as behind a load balancer.
"""

import argparse
import asyncio
import tempfile
from contextlib import ExitStack
from pathlib import Path

import psutil
import uvloop

from benchmarks.server.support import connected_pairs, cpu_seconds, fresh_server, seat_pairs
from tests.services import Postgres, cluster


def tree_cpu_seconds(pid):
    """PostgreSQL has a process for each connection."""
    return sum(cpu_seconds(each.pid) for each in psutil.Process(pid).children()) + cpu_seconds(pid)


async def measure(label, nodes, services, game, matches):
    pids = [node.process.popen.pid for node in nodes]
    async with connected_pairs([node.url for node in nodes], matches) as (organizer, pairs):
        config = {"rounds": 100} if game == "pennies" else {}
        seated = await seat_pairs(organizer, game, pairs, config=config)
        hosted = [int(node.metric("live_matches")) for node in nodes]
        before = [tree_cpu_seconds(pid) for pid in (*pids, *services.values())]
        moves = sum(await asyncio.gather(*(seat.play_from(turn) for seat, turn in seated)))
        after = [tree_cpu_seconds(pid) for pid in (*pids, *services.values())]
    costs = [1e6 * (end - start) / moves for start, end in zip(before, after, strict=True)]
    own = costs[: len(nodes)]
    others = "".join(f", {n} {c:.0f}" for n, c in zip(services, costs[len(nodes) :], strict=True))
    print(f"{label}: Fogline {sum(own):.0f}{others}")
    if len(nodes) > 1:
        print(f"    matches {hosted}, shares of CPU {[f'{cost / sum(own):.0%}' for cost in own]}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", choices=["lux", "pennies"], default="lux")
    parser.add_argument("--matches", type=int, default=90)
    options = parser.parse_args()
    load = options.game, options.matches
    print(f"{options.matches} matches of {options.game} flat out; µs of CPU for each move")
    with fresh_server() as server:
        uvloop.run(measure("One server, SQLite", [server], {}, *load))
    with Postgres() as postgres:
        services = {"PostgreSQL": postgres.pid}
        with fresh_server(database_url=postgres.new_database()) as server:
            uvloop.run(measure("One server, PostgreSQL", [server], services, *load))
        for size in (1, 3):
            with ExitStack() as stack:
                folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
                nodes, nats = stack.enter_context(cluster(folder, postgres, *[2000] * size))
                services["NATS"] = nats.process.popen.pid
                uvloop.run(measure(f"A cluster of {size}", nodes, services, *load))


if __name__ == "__main__":
    main()
