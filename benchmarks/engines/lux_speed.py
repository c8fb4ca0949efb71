"""Lux steps a second on one core, ours and luxai-s3's: python -m benchmarks.engines.lux_speed

A step is one episode's, with both observations and its share of a reset. The first run installs
luxai-s3 into .venv-luxai-s3, which needs Python 3.11 to 3.13.
"""

import argparse
import json
import os
import subprocess
import sys
import time
import venv
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from fogline_engines import make_batch

HERE = Path(__file__).resolve().parent
PEER = HERE.parents[1] / ".venv-luxai-s3"
PINS = (
    "luxai-s3==0.2.1 jax==0.4.35 jaxlib==0.4.35 flax==0.10.2 gymnax==0.0.8 numpy==2.1.3 "
    "chex==0.1.90 optax==0.2.5 orbax-checkpoint==0.11.5 scipy==1.17.1 gymnasium==1.4.0 "
    "tyro==1.0.17 six==1.17.0"
)
EPISODE_STEPS = 505
SECONDS = 2
USUAL_SIZE = 1024
#: In which the two things that are compared take turns.
ROUNDS = 5


def peer_python():
    python, installed = PEER / ("Scripts" if os.name == "nt" else "bin") / "python", PEER / "pins"
    if not installed.exists() or installed.read_text() != PINS:
        print(f"Installing luxai-s3 into {PEER.name}", file=sys.stderr)
        venv.create(PEER, clear=True, with_pip=True, symlinks=os.name != "nt")
        subprocess.run([python, "-m", "pip", "install", "--quiet", *PINS.split()], check=True)
        installed.write_text(PINS)
    return python


def measure_peer(python, n):
    command = [python, "-Wignore::FutureWarning", HERE / "lux_reference.py", str(n)]
    # XLA's older CPU runtime runs luxai-s3 about half as fast again as its default one.
    faster = {"XLA_FLAGS": "--xla_cpu_use_thunk_runtime=false"}
    environment = os.environ | {"JAX_PLATFORMS": "cpu"} | faster
    output = subprocess.run(command, env=environment, stdout=subprocess.PIPE, check=True).stdout
    return json.loads(output.splitlines()[-1])


@contextmanager
def on_one_core():
    """Child processes inherit this. Where it is not to be had, CPU time still counts all cores."""
    if not hasattr(os, "sched_setaffinity"):
        yield
        return
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


def random_play(n):
    pool = np.random.default_rng(0).integers([0, -7, -7], [6, 8, 8], (16, n, 2, 16, 3), np.int16)
    return lambda batch, step: pool[step % len(pool)]


def house_play(name):
    return lambda batch, step: batch.house_actions(name)


def rate(batch, play, clock=time.process_time, *, with_play=True):
    """The median over whole episodes, each of which ends in an automatic reset."""
    batch.reset()
    batch.step(play(batch, 0))  # compiles
    batch.reset()
    taken = []
    while len(taken) < 3 or sum(taken) < SECONDS:
        started, choosing = clock(), 0.0
        for step in range(EPISODE_STEPS):
            if with_play:
                result = batch.step(play(batch, step))
            else:
                before = clock()
                actions = play(batch, step)
                choosing += clock() - before
                result = batch.step(actions)
        taken.append(clock() - started - choosing)
        assert result.done.all()
    return len(batch) * EPISODE_STEPS / float(np.median(taken))


def compare(sizes):
    python = peer_python()
    print("| Episodes | Fogline, steps/s | luxai-s3, steps/s | Ratio | Its range | Fogline, kB an episode | luxai-s3, kB an episode |")  # fmt: skip  # noqa: E501
    print("|--:|--:|--:|--:|--:|--:|--:|")
    for n in sizes:
        batch = make_batch("lux", n)
        with on_one_core():
            rounds = [(rate(batch, random_play(n)), measure_peer(python, n)) for _ in range(ROUNDS)]
        ours, theirs = np.transpose([(speed, peer["rate"]) for speed, peer in rounds])
        least, ratio, most = np.percentile(ours / theirs, [0, 50, 100])
        print(
            f"| {n:,} | {np.median(ours):,.0f} | {np.median(theirs):,.0f} "
            f"| {ratio:.0f} | {least:.0f} to {most:.0f} "
            f"| {batch.nbytes / n / 1000:.1f} | {rounds[0][1]['bytes'] / 1000:.1f} |",
            flush=True,
        )


def other_uses():
    n = USUAL_SIZE
    print(f"\n| {n:,} episodes | Steps/s |\n|---|--:|")
    with on_one_core():
        for label, name, with_play in [
            ("`greedy`'s episodes, without its thinking", "greedy", False),
            ("With `random` choosing for both seats", "random", True),
            ("With `greedy` choosing for both seats", "greedy", True),
        ]:
            speed = rate(make_batch("lux", n), house_play(name), with_play=with_play)
            print(f"| {label} | {speed:,.0f} |", flush=True)


def two_threads():
    print("\n| Episodes | One thread, steps/s | Two threads, steps/s | Ratio | Its range |")
    print("|--:|--:|--:|--:|--:|")
    for n in (USUAL_SIZE, 4096):
        batches, play = [make_batch("lux", n, threads=count) for count in (1, 2)], random_play(n)
        one, two = np.transpose(
            [[rate(batch, play, time.perf_counter) for batch in batches] for _ in range(ROUNDS)]
        )
        least, ratio, most = np.percentile(two / one, [0, 50, 100])
        print(
            f"| {n:,} | {np.median(one):,.0f} | {np.median(two):,.0f} | {ratio:.2f} "
            f"| {least:.2f} to {most:.2f} |",
            flush=True,
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="*", default=[1, 64, USUAL_SIZE, 16_384])
    if sizes := parser.parse_args().sizes:
        compare(sizes)
    other_uses()
    two_threads()
