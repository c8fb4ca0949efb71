"""Lux matches at one turn a second, spread evenly over the second, with the server on one core.

python -m benchmarks.server.thousand_matches [--matches 100 1000] [--seconds 40]

Each seat has its own socket. The wait is from sending a turn's last action to having read the next
turn in both seats, so it includes the bots' own process, which runs on another core.
"""

import argparse
import asyncio
import gc
import os
import resource
import time

import numpy as np
import psutil
import uvloop

from benchmarks.server.support import connected_pairs, cpu_seconds, fresh_server, seat_pairs

WARM_UP_S = 5
#: A bot that is wrongly charged a second runs out of time.
CLOCK = {"move_ms": 2000, "bank_ms": 0, "first_move_ms": 600_000}


async def play_paced(seated, first_at, turns):
    """The seconds that each turn was waited for."""
    seats, messages = zip(*seated, strict=True)
    waits = []
    for turn in range(turns):
        await asyncio.sleep(first_at + turn - time.monotonic())
        for seat, message in zip(seats, messages, strict=True):
            sent_at = time.monotonic()
            await seat.answer(message)
        messages = [await seat.next() for seat in seats]
        waits.append(time.monotonic() - sent_at)
    return waits[WARM_UP_S:]


async def measure(server, matches, seconds):
    process = psutil.Process(server.process.popen.pid)
    empty = process.memory_info().rss
    async with connected_pairs([server.url], matches) as (organizer, pairs):
        connected = process.memory_info().rss
        seated = await seat_pairs(organizer, "lux", pairs, clock=CLOCK)
        gc.collect()
        gc.disable()  # a pause of the bots' would count against the server
        began = time.monotonic() + 1
        playing = asyncio.gather(
            *(
                play_paced(seated[2 * n : 2 * n + 2], began + n / matches, WARM_UP_S + seconds)
                for n in range(matches)
            )
        )
        await asyncio.sleep(began + WARM_UP_S - time.monotonic())
        before = cpu_seconds(process.pid)
        waits = 1000 * np.ravel(await playing)
        spent = cpu_seconds(process.pid) - before
        timeouts, hosting = server.metric("timeouts_total"), process.memory_info().rss
        gc.enable()
    median, high = np.percentile(waits, [50, 99])
    print(
        f"{matches:7}  {median:9.1f}  {high:6.1f}  {timeouts:9.0f}  {spent / seconds:7.0%}"
        f"  {1e6 * spent / (2 * waits.size):9.0f}  {(hosting - connected) / matches / 1000:10.0f}"
        f"  {(connected - empty) / (2 * matches) / 1000:11.0f}"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, nargs="+", default=[100, 1000])
    parser.add_argument("--seconds", type=int, default=40)
    options = parser.parse_args()
    max_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (max_files, max_files))
    own_core, *other_cores = os.sched_getaffinity(0)
    print("matches  median ms  p99 ms  time-outs  of core  µs a move  kB a match  kB a socket")
    for matches in options.matches:
        os.sched_setaffinity(0, [own_core])  # the server inherits it
        with fresh_server() as server:
            os.sched_setaffinity(0, other_cores)
            uvloop.run(measure(server, matches, options.seconds))


if __name__ == "__main__":
    main()
