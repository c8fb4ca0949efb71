"""A pytest plugin: `--budget` reports a run's time against a target, and never fails it."""

import time

import pytest

_STARTED_AT = pytest.StashKey[float]()


def pytest_addoption(parser):
    parser.addoption("--budget", type=float, help="seconds that this run should take on two cores")


def pytest_configure(config):
    config.stash[_STARTED_AT] = time.monotonic()


def pytest_terminal_summary(terminalreporter, config):
    if (budget := config.getoption("budget")) is None:
        return
    took = time.monotonic() - config.stash[_STARTED_AT]
    report = f"This run took {took:.0f} s. Its budget on two idle cores is {budget:.0f} s."
    if took > budget:
        report += " Unless it had to compile, make its slowest tests cheaper or mark them `slow`."
    terminalreporter.write_line(report, yellow=took > budget)
