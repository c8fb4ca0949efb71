import asyncio
import signal

from prometheus_client import REGISTRY

from fogline_server.workers import supervision


async def run_failing(monkeypatch, failures):
    signals, runs = [], []
    monkeypatch.setattr(supervision, "RESTART_INTERVAL_S", 0)
    monkeypatch.setattr(supervision, "given_up", [])
    monkeypatch.setattr(signal, "raise_signal", signals.append)

    async def job():
        runs.append(None)
        if len(runs) <= failures:
            raise KeyError("broken")

    await supervision.supervised("the job", job)
    return len(runs), signals, supervision.given_up


async def test_a_job_that_dies_is_logged_and_started_again(monkeypatch, caplog):
    counter = "fogline_task_failures_total", {"task": "the job"}
    before = REGISTRY.get_sample_value(*counter) or 0
    assert await run_failing(monkeypatch, 2) == (3, [], [])
    assert REGISTRY.get_sample_value(*counter) == before + 2
    assert caplog.text.count("the job failed") == caplog.text.count("KeyError: 'broken'") == 2


async def test_a_job_that_keeps_dying_stops_the_server(monkeypatch):
    stopped = (supervision.MAX_DEATHS, [signal.SIGTERM], ["the job"])
    assert await run_failing(monkeypatch, 99) == stopped


async def test_a_task_that_nobody_awaits_is_logged_when_it_fails(caplog):
    async def fail():
        raise KeyError("broken")

    await asyncio.wait([supervision.Tasks("a chore").start(fail())])
    assert "a chore failed" in caplog.text
