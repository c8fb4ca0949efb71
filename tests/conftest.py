import pytest

from tests.harness import Server


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One server for all the tests that leave it running."""
    with Server(tmp_path_factory.mktemp("server")) as running:
        yield running


@pytest.fixture
def own_server(tmp_path):
    """An empty server that the test may stop, kill and start again."""
    with Server(tmp_path) as running:
        yield running
