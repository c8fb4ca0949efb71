"""Stage's learner steps a second, with masks, for each observation layout.

    python -m benchmarks.engines.stage_batch [--games 1024] [--opponent heuristic] [--device cuda]

The learner plays at random. Its actions are recorded first and replayed under the clock, so a
figure holds the step alone: the opponent's moves, resets, the observation and the mask. On the CPU
the clock is one core's CPU time. This needs only NumPy and Numba, and CuPy for the GPU.
"""

import argparse
import time
from collections.abc import Callable
from typing import Any

from fogline_engines import DeviceUnavailable, make_batch
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Launch, Records, map_arguments
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.stage.bots.choices import BOT_NAMES
from fogline_engines.stage.training.features import LAYOUTS

REPEATS = 5
#: Episodes start in step with each other, and take about this long to spread over all rounds.
SETTLING_STEPS = 100
UNCOMPILED_EPISODES = 8


class Uncompiled(Cpu):
    """Runs the same source as plain Python."""

    def bind(self, kernel: Kernel, *arguments: Any) -> Launch:
        given = map_arguments(arguments, Records.read, lambda array: array)

        def launch(rows: Any) -> None:
            for row in rows:
                kernel.body(row, *given)

        return launch


def seconds(batch: Any, work: Callable[[], object]) -> float:
    on_gpu = batch.device.name == "cuda"
    clock = time.perf_counter if on_gpu else time.process_time
    wait = batch.device.xp.cuda.get_current_stream().synchronize if on_gpu else lambda: None
    wait()
    began = clock()
    work()
    wait()
    return clock() - began


def step_rate(batch: Any, steps: int, repeats: int = REPEATS) -> float:
    batch.reset()
    for _ in range(SETTLING_STEPS):
        batch.step(batch.house_actions("random"))
    start, script = batch.snapshot(), []
    for _ in range(steps):
        script.append(batch.house_actions("random"))
        batch.step(script[-1])
    times = []
    for _ in range(repeats):
        batch.restore(start)
        times.append(seconds(batch, lambda: [batch.step(actions) for actions in script]))
    return batch.n * steps / min(times)


def fill_rate(batch: Any, steps: int) -> float:
    """Steps a second, if a step did nothing but write zeros over its observation and mask."""
    arrays = [batch.device.zeros((each.nbytes,), "u1") for each in (batch.obs, batch.masks)]

    def fill() -> None:
        for _ in range(steps):
            for array in arrays:
                array.fill(0)

    return batch.n * steps / min(seconds(batch, fill) for _ in range(REPEATS))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, help="by default 1,024, or 65,536 on a GPU")
    parser.add_argument("--steps", type=int, default=200)
    parser.add_argument("--opponent", choices=BOT_NAMES, default="heuristic")
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    arguments = parser.parse_args()
    games = arguments.games or (65_536 if arguments.device == "cuda" else 1024)

    print(f"{games:,} episodes on the {arguments.device}, against {arguments.opponent}\n")
    print("| Layout | Steps/s | Uncompiled | Ratio | Filling the arrays | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for layout in LAYOUTS:
        options = {"layout": layout, "opponent": arguments.opponent}
        try:
            batch = make_batch("stage", games, device=arguments.device, **options)
        except DeviceUnavailable as missing:
            parser.exit(1, f"{missing}\n")
        ours, fill = step_rate(batch, arguments.steps), fill_rate(batch, arguments.steps)
        slow = make_batch("stage", UNCOMPILED_EPISODES, device=Uncompiled(), **options)
        plain = step_rate(slow, arguments.steps, repeats=1)
        print(
            f"| `{layout}` | {ours:,.0f} | {plain:,.0f} | {ours / plain:,.0f}× "
            f"| {fill:,.0f} | {ours / fill:.2f}× |"
        )


if __name__ == "__main__":
    main()
