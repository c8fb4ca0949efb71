"""Lux's kernels as a GPU runs them. Tests marked `gpu` need one; the others show what they can."""

import numpy as np
import pytest

from fogline_engines import Seed, make_batch
from fogline_engines.core.views import same
from fogline_engines.kernels.selection import open_device
from fogline_engines.lux.episodes import Episodes
from fogline_engines.lux.kernels import phases
from fogline_engines.lux.rules.parameters import EpisodeConfig
from fogline_engines.lux.views import full_view, seat_view
from tests.engines.lux import traces
from tests.gpu.support import (
    ShuffledLanes,
    assert_same_bytes,
    assert_same_games,
    compile_for_sm_90,
    needs_gpu,
    simulate,
)
from tests.vectors import each_vector, vector_files

RULE_SETS = ("final", "launch")
FEATURES = {"features": True, "rewards": {"match_result": 1, "point_lead": 0.01}}


def mixed_actions(batch, step):
    """Greedy against greedy, so that fleets meet and score, with spells of random play."""
    return batch.house_actions("random" if step % 10 == 3 else "greedy")


def play_beside_the_cpu(device, n, rules, steps, skipped=0, **options):
    """Compare every step, after `skipped` that only the CPU takes."""
    cpu, other = (make_batch("lux", n, 5, each, rules=rules, **options) for each in ("cpu", device))
    assert_same_bytes(cpu.reset(), other.reset(), "the first observations")
    if skipped:
        for step in range(skipped):
            cpu.step(mixed_actions(cpu, step))
        other.restore(cpu.snapshot())
    for step in range(skipped, skipped + steps):
        actions = mixed_actions(cpu, step), mixed_actions(other, step)
        assert_same_bytes(*actions, f"actions {step}")
        assert_same_bytes(cpu.action_masks(), other.action_masks(), f"masks {step}")
        assert_same_bytes(cpu.step(actions[0]), other.step(actions[1]), f"step {step}")
    assert_same_bytes(cpu.house_actions("expert"), other.house_actions("expert"), "the expert's")
    for batch in (cpu, other):
        batch.restore(batch.snapshot(0), [n - 1])
        batch.reset([0])
    assert_same_games(cpu, other)
    assert same(cpu.seat_views(1), other.seat_views(1))
    assert same(cpu.parameters(), other.parameters())
    assert (cpu.seeds(), cpu.public_configs()) == (other.seeds(), other.public_configs())
    wild = np.full((n, 16, 3), 5)
    assert_same_bytes(cpu.check(0, wild), other.check(0, wild))


def follow_trace(path, steps=505):
    trace, episodes = traces.open_trace(path, "cuda")
    traces.load_first_state(trace, episodes)
    for step in range(steps):
        traces.load_chance(trace, episodes, step)
        episodes.actions[0] = trace["actions"][step]
        episodes.run(phases.STEP, traces.ROW)
        traces.assert_equals_trace(episodes, trace, step + 1)


def host_beside_the_cpu(steps):
    """An arena's rows: some step while others wait, and there come to be more."""
    both, rng = (
        [Episodes(2, open_device(name)) for name in ("cpu", "cuda")],
        np.random.default_rng(0),
    )
    for episodes in both:
        episodes.reset(1, EpisodeConfig.checked("final", {}), Seed.of(1))
        episodes.grow(4)
        episodes.reset(3, EpisodeConfig.checked("launch", {}), Seed.of(3))
    for step in range(steps):
        actions = rng.integers([0, -3, -3], [6, 4, 4], (4, 2, 16, 3))
        for episodes in both:
            episodes.actions[:] = actions
            episodes.run(phases.STEP, np.array([[3, 1], [], [1]][step % 3], np.int64))
        for row in (1, 3):
            assert same(*(full_view(episodes, row) for episodes in both))
            assert same(*(seat_view(episodes, row, 1) for episodes in both))


@pytest.mark.gpu
@pytest.mark.parametrize("rules", RULE_SETS)
def test_whole_episodes_on_the_gpu_equal_the_cpus(rules):
    needs_gpu()
    play_beside_the_cpu("cuda", 300, rules, 2 * 505 + 5)
    play_beside_the_cpu("cuda", 300, rules, 2 * 505 + 5, **FEATURES)


@pytest.mark.gpu
@each_vector("lux")
def test_the_gpu_follows_the_trace(path):
    needs_gpu()
    follow_trace(path)


@pytest.mark.gpu
def test_hosted_rows_on_the_gpu_equal_the_cpus():
    needs_gpu()
    host_beside_the_cpu(750)


@pytest.mark.gpu
def test_a_step_is_queued_on_the_current_stream_and_never_waits():
    """CUDA refuses to capture a graph from work that waits, or that goes to another stream."""
    needs_gpu()
    import cupy

    cpu, gpu = (make_batch("lux", 256, device=device) for device in ("cpu", "cuda"))
    cpu.reset()
    actions = cpu.house_actions("random")
    gpu.reset()
    on_gpu = cupy.asarray(actions)
    cpu.step(actions), gpu.step(on_gpu)
    cupy.cuda.Device().synchronize()
    with cupy.cuda.Stream() as stream:
        stream.begin_capture()
        result = gpu.step(on_gpu)
        graph = stream.end_capture()
        for _ in range(510):
            graph.launch(stream)
            expected = cpu.step(actions)
        stream.synchronize()
    assert_same_bytes(expected, result)


@pytest.mark.gpu
@pytest.mark.parametrize("library", ["cupy", "torch", "jax.numpy"])
def test_other_libraries_share_the_arrays(library):
    needs_gpu()
    other, batch = pytest.importorskip(library), make_batch("lux", 8, device="cuda")
    import cupy

    batch.reset()
    step = batch.step(other.from_dlpack(batch.house_actions("random")))
    for array in (*step.obs.values(), step.rewards, step.done):
        assert cupy.from_dlpack(other.from_dlpack(array)).data.ptr == array.data.ptr


@pytest.mark.slow
@pytest.mark.parametrize("rules", RULE_SETS)
def test_whole_episodes_in_shuffled_lanes_equal_one_lanes(rules):
    play_beside_the_cpu(ShuffledLanes(), 6, rules, 505 + 105, **FEATURES)


@pytest.mark.slow
def test_the_kernels_compile_for_an_h100():
    def use(device):
        batch = make_batch("lux", 1, device=device, **FEATURES)
        batch.reset()
        batch.action_masks(), batch.house_actions("random"), batch.house_actions("greedy")

    built = compile_for_sm_90(use)
    assert built.keys() == {
        "run_schedule",
        "mask_actions",
        "init_memory",
        "infer",
        "draw_features",
        "turn_actions",
        "play_randomly",
        "play_greedily",
    }
    step = built["run_schedule"]
    assert step.local_bytes <= 512, "a step's variables no longer fit in registers"
    assert ".shared .align 16 .b8 _cudapy_smem" in step.ptx


def in_the_simulator():
    import cupy

    play_beside_the_cpu("cuda", 2, "final", steps=3, skipped=503, **FEATURES)
    host_beside_the_cpu(3)
    follow_trace(vector_files("lux")[0], steps=3)

    batch = make_batch("lux", 1, device="cuda")
    batch.reset()
    copies = cupy.copies_to_host
    batch.action_masks(), batch.step(batch.house_actions("random").astype(np.int64))
    assert cupy.copies_to_host == copies


@pytest.mark.slow
def test_the_launch_path_in_the_simulator_equals_the_cpu():
    simulate(in_the_simulator)
