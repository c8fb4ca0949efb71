from concurrent.futures import Future, ThreadPoolExecutor

import numpy as np
import pytest

from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.kernel import Kernel


@Kernel
def count_visit(row, visits, work, sums):
    for step in range(work[row]):
        sums[row] = sums[row] * 0.5 + step
    if work[row] < 0:
        raise ValueError("this row fails")
    visits[row] += 1


def bound(rows, threads):
    visits, work = np.zeros(rows, np.int64), np.zeros(rows, np.int64)
    return Cpu(threads).bind(count_visit, visits, work, np.zeros(rows)), visits, work


@pytest.mark.parametrize(("rows", "threads"), [(5, 2), (64, 2), (1001, 3), (1001, 16)])
def test_every_row_has_run_once_when_a_launch_returns(rows, threads):
    launch, visits, work = bound(rows, threads)
    chance = np.random.default_rng(rows)
    for number in range(1, 300):
        work[:] = 100
        work[chance.integers(rows)] = chance.choice([0, 300_000])  # longer than the others spin
        launch(np.arange(rows))
        assert (visits == number).all()


@pytest.mark.parametrize("failing", [0, 500, 999])
def test_a_fault_in_any_thread_is_raised_and_the_next_launch_is_whole(failing):
    launch, visits, work = bound(1000, 3)
    work[:], work[failing] = 2000, -1
    with pytest.raises(ValueError, match="this row fails"):
        launch(np.arange(1000))
    work[:] = visits[:] = 0
    launch(np.arange(1000))
    assert (visits == 1).all()


def test_threads_that_never_get_a_core_delay_nothing_and_are_given_no_more(monkeypatch):
    given = []

    def never_begin(*job):
        given.append(job)
        return Future()

    monkeypatch.setattr(ThreadPoolExecutor, "submit", never_begin)
    launch, visits, _ = bound(200, 3)
    for _ in range(50):
        launch(np.arange(200))
    assert (visits == 50).all()
    assert len(given) == 2
