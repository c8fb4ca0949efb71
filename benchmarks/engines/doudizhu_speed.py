"""Dou Dizhu moves per CPU-second in random play: `python -m benchmarks.engines.doudizhu_speed`."""

import argparse
import random
import time
from collections import Counter
from collections.abc import Iterator

from fogline_engines import Seed, make_batch
from fogline_engines.doudizhu import GAME, Env
from tests.engines.doudizhu import obvious

#: The original Python environment's moves per CPU-second, by encoding. They were recorded on
#: another machine, and are not measured here.
RECORDED = {None: 3290, "general": 1450}
TABLES = 256


def plain_python() -> Iterator[int]:
    """The tests' obvious enumeration. Like the others, it yields the moves that it has played."""
    draws = random.Random(0)
    while True:
        deck = draws.sample(obvious.DECK, 108)
        hands = [Counter(deck[:33]), *(Counter(deck[start:][:25]) for start in (33, 58, 83))]
        history: list[str] = []
        while all(hands):
            hand = hands[len(history) % 4]
            to_beat = next((move for move in history[:-4:-1] if move != "pass"), None)
            history.append(draws.choice(sorted(obvious.legal(hand, to_beat))))
            hand -= Counter(history[-1])
        yield len(history)


def environment(encoding: str | None) -> Iterator[int]:
    env, draws = Env(encoding=encoding, seed=0), random.Random(0)
    while True:
        obs, moves = env.reset(), 0
        while obs:
            obs, *_ = env.step(draws.choice(obs["legal"]))
            moves += 1
        yield moves


def batch(encoding: str | None, expand: bool = True) -> Iterator[int]:
    tables = make_batch("doudizhu", TABLES, encoding=encoding, expand=expand)
    tables.reset()
    while True:
        # About an episode's length, so that openings, with their long lists, get their share.
        for _ in range(110):
            tables.step(tables.house_actions("random"))
        yield 110 * TABLES


def hosted() -> Iterator[int]:
    """What a server does for a move: check it, apply it, and make five views."""
    draws = random.Random(0)
    while True:
        state = GAME.start(GAME.config_model(), Seed.of(draws.getrandbits(64)), [None] * 4)
        moves = 0
        while state.to_act:
            [seat] = state.to_act
            state.apply({seat: state.check(seat, draws.choice(state.legal(seat)))})
            for viewer in (0, 1, 2, 3, "public"):
                state.view(viewer)
            moves += 1
        yield moves


def rate(play: Iterator[int], seconds: float) -> float:
    next(play)  # compiles
    moves, start = 0, time.process_time()
    while (spent := time.process_time() - start) < seconds:
        moves += next(play)
    return moves / spent


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=2, help="of CPU time for each row")
    seconds = parser.parse_args().seconds
    peer = rate(plain_python(), seconds)
    print("| | Encoding | Moves per CPU-second | × plain Python | × the original, as recorded |")
    print("|---|---|--:|--:|--:|")
    print(f"| Plain Python | none | {peer:,.0f} | 1 | |")
    for name, encoding, play, is_comparable in (
        ("`Env`", None, environment(None), True),
        ("`Env`", "general", environment("general"), True),
        ("Batch", None, batch(None), True),
        ("Batch", "general", batch("general"), True),
        ("Batch, `expand=False`", "general", batch("general", expand=False), False),
        ("Hosted, with five views", None, hosted(), False),
    ):
        speed = rate(play, seconds)
        to_peer = "" if encoding else f"{speed / peer:.1f}"
        to_recorded = f"{speed / RECORDED[encoding]:.0f}" if is_comparable else ""
        print(f"| {name} | {encoding or 'none'} | {speed:,.0f} | {to_peer} | {to_recorded} |")


if __name__ == "__main__":
    main()
