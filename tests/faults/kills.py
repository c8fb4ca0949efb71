"""`kill -9` again and again, for the tests and for the longer run in benchmarks/."""

import asyncio
import random

from tests.witness import hearing

MATCHES_AT_ONCE = 12


async def kill_rounds(server, rounds, seed):
    """Returns how many acknowledged moves were found in the record, which is all of them."""
    chance = random.Random(seed)
    async with hearing(server) as trial:
        for _ in range(rounds):
            while len(trial.live) < MATCHES_AT_ONCE:
                trial.start_match(server, chance.randint(10, 100))
            await trial.until_all_advance(frames=1)
            await asyncio.sleep(chance.uniform(0, 0.5))
            server.kill()
            assert "Traceback" not in server.process.output, server.process.output
            server.launch()
            if chance.random() < 0.1:  # and sometimes while it starts or recovers
                await asyncio.sleep(chance.uniform(0, 4))
                server.kill()
                server.launch()
            await asyncio.to_thread(server.await_ready)
        return await trial.verify(server)
