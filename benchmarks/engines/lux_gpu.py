"""Lux steps a second on a GPU, beside one CPU core: python -m benchmarks.engines.lux_gpu

It runs from a bare checkout, with NumPy, Numba, numba-cuda and CuPy. A step is one episode's, with
both observations and its share of a reset. Actions are random, and already on the device.
"""

import argparse
import sys
import time
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[2] / "engines"))

from fogline_engines import DeviceUnavailable, make_batch

EPISODE_STEPS = 505
CPU_SIZE = 1024


def play(batch, steps):
    """Gives the steps a second, by the wall clock, and the first episodes' last observations."""
    device, rng = batch.device, np.random.default_rng(0)
    pool = rng.integers([0, -7, -7], [6, 8, 8], (8, CPU_SIZE, 2, 16, 3), np.int16)
    repeating = device.put(np.arange(len(batch)) % CPU_SIZE)
    pool = [device.put(actions)[repeating] for actions in pool]
    batch.reset()
    batch.step(pool[0])  # compiles
    device.get(batch.reset(seed=0)["steps"])  # a copy to the host waits for the work before it
    started = time.perf_counter()
    for step in range(steps):
        result = batch.step(pool[step % len(pool)])
    device.get(result.done)
    rate = len(batch) * steps / (time.perf_counter() - started)
    shown = [*result.obs.values(), *result.final_obs.values()]
    return rate, [device.get(array[:CPU_SIZE]) for array in shown]


def main(sizes, steps):
    make_batch("lux", 1, device="cuda")
    cpu_rate, expected = play(make_batch("lux", CPU_SIZE), steps)
    print(f"One CPU core, {CPU_SIZE:,} episodes: {cpu_rate:,.0f} steps/s\n")
    print("| Episodes | GPU, steps/s | Times one core | MB |\n|--:|--:|--:|--:|")
    for n in sizes:
        batch = make_batch("lux", n, device="cuda")
        rate, shown = play(batch, steps)
        if not all(
            np.array_equal(got, want[:n]) for got, want in zip(shown, expected, strict=True)
        ):
            sys.exit(f"With {n:,} episodes the GPU's observations differ from the CPU's.")
        print(f"| {n:,} | {rate:,.0f} | {rate / cpu_rate:.1f} | {batch.nbytes / 1e6:,.0f} |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1024, 16_384, 65_536, 262_144])
    parser.add_argument("--steps", type=int, default=EPISODE_STEPS)
    try:
        main(**vars(parser.parse_args()))
    except DeviceUnavailable as missing:
        sys.exit(str(missing))
