import itertools
import os
import sys
from collections import deque

import pytest

from fogline_server.accounts.credentials import validate_name
from fogline_server.errors import Refusal
from fogline_server.workers.lanes import ProcessLane, WorkerLost
from fogline_server.workers.pools import Pool


@pytest.fixture
async def pool(monkeypatch):
    with monkeypatch.context() as elsewhere:
        elsewhere.setattr(
            sys, "platform", "darwin"
        )  # this process has threads, so it must not fork
        lane = ProcessLane()
    yield Pool("test", [lane], max_cpu_s=1)
    lane.close()


async def test_a_job_runs_apart_and_its_refusal_comes_back_whole(pool):
    assert await pool.run("ada", os.getppid) == os.getpid()
    with pytest.raises(Refusal) as refused:
        await pool.run("ada", validate_name, "")
    assert refused.value.code == "bad_request"


@pytest.mark.parametrize(
    "job", [(os._exit, 1), (deque, itertools.repeat(0), 0)], ids=["dies", "never ends"]
)
async def test_a_lost_worker_fails_its_job_alone(pool, job):
    with pytest.raises(WorkerLost):
        await pool.run("ada", *job)
    assert await pool.run("bob", abs, -1) == 1
