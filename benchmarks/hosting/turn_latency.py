"""A turn between two quick bots: alone, beside idle matches, and beside one user's heavy ones.

python -m benchmarks.hosting.turn_latency [--idle 1000]

Its floor, measured in the same run, is one fsync on the server's disk and one WebSocket round trip
to a bare echo server in another process.
"""

import argparse
import asyncio
import multiprocessing
import os
import time

import numpy as np
import psutil
import uvloop
from websockets.asyncio.client import connect
from websockets.asyncio.server import serve

from benchmarks.server.support import connected_pairs, cpu_seconds, fresh_server, seat_pairs
from tests.guarantees.faults.large_scenario import large_scenario
from tests.harness import ADMIN_TOKEN
from tests.ports import free_port

TURNS, ROUNDS = 200, 7
DAY_LONG = {"move_ms": 86_400_000, "first_move_ms": 86_400_000}


def fsync_ms(folder):
    """Of a page written in place, as in a log that is reused."""
    times = []
    with (folder / "floor").open("wb", buffering=0) as file:
        file.write(bytes(4096 * TURNS))
        os.fsync(file.fileno())
        for page in range(TURNS):
            began = time.perf_counter()
            os.pwrite(file.fileno(), b"x" * 4096, 4096 * page)
            os.fsync(file.fileno())
            times.append(time.perf_counter() - began)
    return 1000 * np.median(times)


def echo_server(port, listening):
    async def echo(socket):
        async for message in socket:
            await socket.send(message)

    async def run():
        async with serve(echo, "127.0.0.1", port, compression=None) as server:
            listening.set()
            await server.serve_forever()

    uvloop.run(run())


async def round_trip_ms(port):
    times = []
    async with connect(f"ws://127.0.0.1:{port}", compression=None, proxy=None) as socket:
        for _ in range(TURNS):
            began = time.perf_counter()
            await socket.send(bytes(100))
            await socket.recv()
            times.append(time.perf_counter() - began)
    return 1000 * np.median(times)


async def turn_times(organizer, pairs):
    seats, turns = zip(
        *await seat_pairs(organizer, "pennies", pairs, config={"rounds": TURNS}), strict=True
    )
    times = []
    for _ in range(TURNS):
        began = time.perf_counter()
        for seat, turn in zip(seats, turns, strict=True):
            await seat.answer(turn)
        turns = [await seat.next() for seat in seats]
        times.append(1000 * (time.perf_counter() - began))
    return times


async def measure(server, port, idle):
    pid = server.process.popen.pid
    async with connected_pairs([server.url], 1) as (organizer, pairs):

        async def report(label):
            times, floors, spent = [], [], 0
            for _ in range(ROUNDS):
                floors.append((fsync_ms(server.folder), await round_trip_ms(port)))
                before = cpu_seconds(pid)
                times += await turn_times(organizer, pairs)
                spent += cpu_seconds(pid) - before
            (median, high), floor = np.percentile(times, [50, 99]), np.median(floors, axis=0)
            print(
                f"{label:44}{median:7.2f}{high:8.2f}{floor[0]:7.2f}{floor[1]:7.2f}"
                f"{median / floor.sum():9.2f}{1000 * spent / len(times):8.2f}"
                f"{psutil.Process(pid).memory_info().rss / 1e6:6.0f}"
            )
            return median

        async def beside_heavy(label, config):
            name, token = server.register()
            lobby = {"game": "hexwar", "seats": ["house:commander"] * 2, "config": config}
            opened = 0
            while opened < 200:
                response = server.request("POST", "/lobbies", token, json=lobby)
                if "too many requests" in response.text:
                    await asyncio.sleep(1)
                elif response.is_success:
                    opened += 1
                else:
                    break
            await report(f"beside {opened} {label}")
            server.post(f"/players/{name}/abort", ADMIN_TOKEN, reason="measured")

        await turn_times(organizer, pairs)
        print(f"{'ms for a turn':44} median     p99  fsync socket  x floor     CPU    MB")
        alone = await report("alone")
        absent = [server.register()[0] for _ in range(2)]
        for _ in range(idle):
            await organizer.create_lobby("pennies", absent, clock=DAY_LONG)
        beside = await report(f"beside {idle} idle matches")
        print(f"  which is {beside / alone:.2f} times as long as alone")
        endless = {"max_episode_steps": 100_000}
        await beside_heavy("house-only Hexwar matches", endless)
        await beside_heavy("such matches on 128 x 128", endless | {"scenario": large_scenario(128)})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--idle", type=int, default=1000)
    options, port, listening = parser.parse_args(), free_port(), multiprocessing.Event()
    multiprocessing.Process(target=echo_server, args=(port, listening), daemon=True).start()
    listening.wait()
    with fresh_server(games="pennies,hexwar") as server:
        uvloop.run(measure(server, port, options.idle))


if __name__ == "__main__":
    main()
