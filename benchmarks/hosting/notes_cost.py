"""What notes cost a Python bot's turn, in its own process, beside a turn that has none.

python -m benchmarks.hosting.notes_cost
"""

import time
import timeit
from collections.abc import Callable

import numpy as np

from fogline_client import Bot, Turn
from fogline_client.hooks import HookDriver
from fogline_client.process.callers import BlockingCaller, run_blocking
from fogline_client.wire import from_msgpack
from fogline_server.notes.turns import checked

TURNS, ROUNDS = 500, 21
START = {"match": "m", "game": "lux", "seat": 0, "players": [], "config": {}, "clock": {}}
GRID, PROMPT = np.random.default_rng(0).random((24, 24)), "word " * 1600


def a_little(turn: Turn) -> None:
    turn.log("heading for", (3, 4))
    turn.plot("units", 16)


def everything(turn: Turn) -> None:
    a_little(turn)
    turn.heat("danger", GRID)
    for unit in range(16):
        turn.mark(unit=unit, colour="red", label="scout", to=(3, 4))


CASES: dict[str, Callable[[Turn], None]] = {
    "no notes": lambda turn: None,
    "a line and a plot": a_little,
    "8 KB of text": lambda turn: turn.log(PROMPT),
    "a line, a plot, 16 marks and a heat map": everything,
}


def microseconds(note: Callable[[Turn], None]) -> tuple[float, float]:
    """Of CPU time for a turn: in the bot's process, and to check its notes on the server."""

    class Noting(Bot):
        def act(self, turn: Turn) -> None:
            note(turn)

    driver, notes = HookDriver(START | {"seed_hash": ""}, Noting, BlockingCaller()), []
    run_blocking(driver.start())
    began = time.process_time()
    for number in range(TURNS):
        run_blocking(driver.act({"turn": number, "view": {}, "move_ms": 1, "bank_ms": 1}))
        notes += driver.take_notes()
    played = time.process_time()
    for noted in notes:
        checked([from_msgpack(noted.packed)])
    return 1e6 * (played - began) / TURNS, 1e6 * (time.process_time() - played) / TURNS


def unused_microseconds() -> float:
    """All that notes add to a turn that has none: it gets a collector, which is then asked."""
    driver = HookDriver(START | {"seed_hash": ""}, Bot, BlockingCaller())
    turn = Turn(driver._match, 0, {}, None, 1, 1)

    def added() -> None:
        driver._played = 0
        turn._collected_by(driver.collector)
        driver.take_notes()

    return min(timeit.repeat(added, timer=time.process_time, number=100_000, repeat=5)) * 10


def main() -> None:
    print(f"added to a turn that has none: {unused_microseconds():.2f} µs")
    rounds = [[microseconds(note) for note in CASES.values()] for _ in range(ROUNDS)]
    for name, (bot, server) in zip(CASES, np.median(rounds, axis=0), strict=True):
        print(f"{name}: {bot:.1f} µs in the bot's process, {server:.1f} µs to check")


if __name__ == "__main__":
    main()
