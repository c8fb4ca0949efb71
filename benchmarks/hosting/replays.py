"""What a finished match takes in the database, and how long reading its frames takes.

python -m benchmarks.hosting.replays
"""

import asyncio
import json
import sqlite3
import tempfile
import time
from contextlib import closing, contextmanager
from pathlib import Path

import httpx

from fogline_engines import game_names, get_game
from fogline_server.matches.packing import pack_finished
from fogline_server.matches.replays.file import write_replay
from fogline_server.matches.replays.frames import frames
from fogline_server.settings import Settings
from fogline_server.store.database import open_database
from tests.harness import Server
from tests.server.matches.stored_matches import played, store

COPIES, READERS = 100, 50


@contextmanager
def stopped_server():
    with tempfile.TemporaryDirectory(dir=Path(__file__).parent, prefix=".data-") as folder:
        yield Server(Path(folder), games="lux,hexwar")


def bytes_in_use(server):
    with closing(sqlite3.connect(server.folder / "data/fogline.db")) as database:
        size, pages, free = (
            database.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_size", "page_count", "freelist_count")
        )
    return size * (pages - free)


def sizes():
    print("kB for a match, its row and indexes included: unpacked, packed, its replay file, ratio")
    for game in game_names():
        transcript = played(game, get_game(game).default_house_bot)
        with stopped_server() as server:
            store(server, [], 0)
            empty = bytes_in_use(server)
            store(server, [transcript], COPIES)
            unpacked = (bytes_in_use(server) - empty) / COPIES
            with open_database(Settings(data_dir=server.folder / "data").database) as database:
                asyncio.run(pack_finished(database))
            packed, file = (bytes_in_use(server) - empty) / COPIES, len(write_replay(transcript))
        print(
            f"{game:10}",
            *(f"{n / 1e3:7.1f}" for n in (unpacked, packed, file)),
            f"{packed / file:6.2f}",
        )


async def page_times(client, match):
    times, first = [], 0
    while first is not None:
        began = time.perf_counter()
        page = await client.get(
            f"/matches/{match}/frames", params={"viewer": "full", "from": first}
        )
        times.append(time.perf_counter() - began)
        first = json.loads(page.raise_for_status().content.rpartition(b'"next":')[2][:-1])
    return times


async def reading(server, transcripts, ids):
    async with httpx.AsyncClient(base_url=f"{server.url}/api/v1", timeout=120) as client:
        for match in ids[2:]:  # the worker loads the games
            await client.get(f"/matches/{match}/frames?limit=2")
        began = time.perf_counter()
        count = sum(1 for _ in frames(transcripts[0], "full"))
        once = time.perf_counter() - began
        times = await page_times(client, ids[0])
        print(f"Hexwar, {count} frames, played in {once:.2f} s: {sum(times):.2f} s in all;")
        print(f"  first page {1000 * times[0]:.0f} ms, last full one {1000 * times[-2]:.0f} ms")
        began = time.perf_counter()
        await asyncio.gather(*(page_times(client, ids[1]) for _ in range(READERS)))
        print(f"{READERS} readers of one Lux match: {time.perf_counter() - began:.2f} s")


def main():
    sizes()
    long_match = played("hexwar", "random", 10_000, max_episode_steps=100_000)
    long_match.match.open_view = True  # it is still live
    transcripts = [long_match, played("lux", "greedy")]
    with stopped_server() as server:
        ids = store(server, transcripts, 4)
        with server:
            asyncio.run(reading(server, transcripts, ids))


if __name__ == "__main__":
    main()
