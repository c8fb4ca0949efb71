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


def play_beside_the_cpu(n):
    cpu, gpu = (make_batch("pennies", n, 7, device, rounds=3) for device in ("cpu", "cuda"))
    assert_same_bytes(cpu.reset(), gpu.reset())
    for _ in range(7):
        assert_same_bytes(*(batch.step(batch.house_actions("random")) for batch in (cpu, gpu)))
    for batch in (cpu, gpu):
        batch.restore(batch.snapshot(0), [1, 2])
        batch.reset([2])
    assert_same_games(cpu, gpu)

    picks = np.ones(gpu.action_shape, np.int64)
    picks[1, 0] = 2
    with pytest.raises(IllegalAction, match="row 1: seat 0"):
        gpu.step(picks)
    step = gpu.step(gpu.device.put(picks))
    assert np.flatnonzero(step.illegal.get()).tolist() == [1]
    assert step.rewards.get()[:2, 0].tolist() == [1, 0]


@pytest.mark.gpu
def test_the_gpu_plays_as_the_cpu_does():
    needs_gpu()
    play_beside_the_cpu(70)


def test_the_simulator_plays_as_the_cpu_does():
    simulate(play_beside_the_cpu, 3)


@pytest.mark.slow
def test_the_kernels_compile_for_an_h100():
    built = compile_for_sm_90(lambda device: make_batch("pennies", 1, device=device))
    assert built.keys() == {"start_episode", "play_round", "pick_randomly"}
