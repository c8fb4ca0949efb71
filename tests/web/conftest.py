import pytest

from tests.web.support import Browsers, chromium


def pytest_itemcollected(item):
    item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="module")
def browser():
    """For a module only: Playwright holds the thread's event loop, which async tests need."""
    with chromium() as running:
        yield running


@pytest.fixture
def browsers(browser):
    """Opens pages that share no cookies. Any error in a page's console fails the test."""
    opened = Browsers(browser)
    yield opened
    opened.close()
    assert opened.errors == []


@pytest.fixture
def page(browsers):
    return browsers.open()
