import numpy as np
import pytest

from fogline_engines import IllegalAction, make_batch
from tests.gpu.support import (
    assert_same_bytes,
    assert_same_games,
    compile_for_sm_90,
    needs_gpu,
    simulate,
)

SETTINGS = [
    {"opponent": "greedy", "decks": ("Chorus", "Rivals")},
    {"opponent": "random", "layout": "attention", "pool": True},
    {"opponent": None, "layout": "standard_512", "turn_limit": 4},
    {"opponent": "heuristic", "layout": "standard_8192", "step_limit": 9, "auto_reset": False},
]


def play_beside_the_cpu(n, steps, settings):
    for options in settings:
        cpu, gpu = (make_batch("stage", n, 7, device, **options) for device in ("cpu", "cuda"))
        assert_same_bytes(cpu.reset(), gpu.reset())
        finished = 0
        for number in range(steps):
            bot = "greedy" if number % 4 else "random"
            expected, got = (batch.step(batch.house_actions(bot)) for batch in (cpu, gpu))
            assert_same_bytes(expected, got, f"step {number} of {options}")
            finished += expected.done.sum()
        assert finished >= n
        for batch in (cpu, gpu):
            batch.restore(batch.snapshot(0), [1])
            batch.reset([0])
            batch.step(np.full(n, 1999))
        assert_same_bytes(cpu.observe(1), gpu.observe(1))
        assert_same_games(cpu, gpu)

    strict = make_batch("stage", n, 7, "cuda", on_illegal="raise")
    strict.reset()
    with pytest.raises(IllegalAction, match="row 1: no action has this id"):
        strict.step(strict.device.put(np.arange(n) % 2 * 1999))


@pytest.mark.gpu
@pytest.mark.parametrize("options", SETTINGS)
def test_the_gpu_plays_as_the_cpu_does(options):
    needs_gpu()
    play_beside_the_cpu(200, 400, [options])


@pytest.mark.slow
def test_the_simulator_plays_as_the_cpu_does():
    simulate(play_beside_the_cpu, 2, 60, SETTINGS)


@pytest.mark.slow
def test_the_kernels_compile_for_an_h100():
    def use(device):
        batch = make_batch("stage", 1, device=device, on_illegal="raise")
        batch.reset(), batch.house_actions("greedy"), batch.observe(0)

    assert compile_for_sm_90(use).keys() == {
        "advance",
        "choose_house_action",
        "observe_rows",
        "mark_illegal",
        "show_turn",
    }
