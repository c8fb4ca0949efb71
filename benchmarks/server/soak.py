"""The server's memory while players of every game come, play, watch, abandon and leave.

python -m benchmarks.server.soak [--minutes 30]
"""

import argparse
import asyncio
import logging
import random
import time
from collections import Counter

import numpy as np
import psutil

from benchmarks.server.support import fresh_server
from fogline_client import Bot, Client, Player
from tests.harness import ADMIN_TOKEN

CONCURRENT_VISITORS = 12
#: Caches and the allocator's pools fill in the first part of the run.
SETTLING = 1 / 3


class SlowRandomBot(Bot):
    async def act(self, turn):
        await asyncio.sleep(0.02)
        return random.choice(turn.legal) if turn.legal else None


async def visit(server, organizer, game):
    """A new bot plays the house before a spectator, fetches the record, and leaves a lobby open."""
    name = f"b{random.getrandbits(48)}"
    token = (await organizer.request("POST", "/bots", {"name": name}))["token"]
    async with Client(server.url, token) as client, Player(client, SlowRandomBot) as player:
        seats = [name] + ["house:random"] * (game["seats"]["default"] - 1)
        lobby = await client.create_lobby(game["name"], seats, rated=random.random() < 0.5)
        async with server.socket() as spectator:
            await spectator.send("watch", match=lobby["match"])
            await spectator.send("no such type")
            last = random.choice(["error", "end"])
            while (await spectator.receive())["type"] != last:  # a match may take minutes
                pass
        await player.play_lobby(lobby)
        await client.frames(lobby["match"], 0, stop=50)
        await client.replay(lobby["match"])
        await client.create_lobby(game["name"])


def own_megabytes(process):
    """Without the libraries' mapped files, which the system drops and reloads as it likes."""
    memory = process.memory_info()
    return (memory.rss - getattr(memory, "shared", 0)) / 1e6


def workers_megabytes(process):
    return sum(map(own_megabytes, process.children(recursive=True)))


async def soak(server, minutes):
    process, games, played = (
        psutil.Process(server.process.popen.pid),
        server.get("/games"),
        Counter(),
    )
    began, samples = time.monotonic(), []

    async def keep_visiting():
        while time.monotonic() < began + 60 * minutes:
            await visit(server, organizer, game := random.choice(games))
            played[game["name"]] += 1

    async with Client(server.url, ADMIN_TOKEN) as organizer:
        visits = asyncio.gather(*(keep_visiting() for _ in range(CONCURRENT_VISITORS)))
        while not visits.done():
            await asyncio.wait([visits], timeout=10)
            minute = (time.monotonic() - began) / 60
            samples.append((minute, own_megabytes(process), workers_megabytes(process)))
            if len(samples) % 18 == 0:
                print("{:3.0f} min {:6.1f} MB, workers {:6.1f} MB".format(*samples[-1]), flush=True)
        await visits
    times, *settled = np.array(samples[int(len(samples) * SETTLING) :]).T
    print(f"{played.total():,} matches ({dict(played)}), {server.metric('moves_total'):,.0f} moves")
    for label, sizes in zip(("The server", "Its workers"), settled, strict=True):
        print(f"{label}, once settled: {sizes.min():.1f} to {sizes.max():.1f} MB,", end=" ")
        print(f"and a trend of {np.polyfit(times, sizes, 1)[0]:+.2f} MB a minute")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=30)
    logging.basicConfig(level=logging.WARNING)
    with fresh_server() as server:
        asyncio.run(soak(server, parser.parse_args().minutes))


if __name__ == "__main__":
    main()
