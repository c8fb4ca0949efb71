import sys

import pytest

from tests.harness import Process
from tests.web.support import Browsers, chromium


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="module")
def browser():
    """For a module only: Playwright holds the thread's event loop, which async tests need."""
    with chromium() as running:
        yield running


@pytest.fixture
def browsers(request, browser):
    """Opens pages that share no cookies. Any error in a page's console fails the test."""
    # Set up first, so stopped last: a page that outlives its server logs failed connections.
    for name in ("own_server", "served"):
        if name in request.fixturenames:
            request.getfixturevalue(name)
    opened = Browsers(browser)
    yield opened
    opened.close()
    assert opened.errors == []


@pytest.fixture
def page(browsers):
    return browsers.open()


@pytest.fixture
def served(tmp_path):
    """A folder, and its address, which is not at the file server's root."""
    python = [sys.executable, "-u", "-m", "http.server", "--bind", "127.0.0.1"]
    with Process([*python, "--directory", tmp_path, 0], tmp_path / "files.log") as files:
        port = files.wait_for(r"port (\d+)")
        yield tmp_path / "past" / "spring cup", f"http://127.0.0.1:{port}/past/spring%20cup/"
