"""These run among the slow tests, so that no core waits for the image to be compiled."""

import os

import pytest

from tests.harness import ROOT


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.slow)


@pytest.fixture(autouse=True)
def tools_on_path(monkeypatch):
    for folder in (".venv/bin", ".tools/bin"):
        monkeypatch.setenv("PATH", str(ROOT / folder), prepend=os.pathsep)
