"""`kill -9` again and again, for the tests and for the longer run in benchmarks/."""

import asyncio
import random
import time

from tests.guarantees.recording_bots import recording_bots

CONCURRENT_MATCHES = 12


async def kill_rounds(server, rounds, seed):
    """Returns how many acknowledged moves were found in the log, which is all of them."""
    chance, took_to_start = random.Random(seed), 0
    async with recording_bots(server) as pair:
        for _ in range(rounds):
            while len(pair.live) < CONCURRENT_MATCHES:
                pair.start_match(server, chance.randint(10, 100))
            await pair.until_all_advance(frames=1)
            await asyncio.sleep(chance.uniform(0, 0.5))
            server.kill()
            assert "Traceback" not in server.process.output, server.process.output
            server.launch()
            if took_to_start and chance.random() < 0.1:  # and sometimes while it starts or recovers
                await asyncio.sleep(chance.uniform(0, 1) * took_to_start)
                server.kill()
                server.launch()
            launched_at = time.monotonic()
            await asyncio.to_thread(server.await_ready)
            took_to_start = time.monotonic() - launched_at
        return await pair.verify(server)
