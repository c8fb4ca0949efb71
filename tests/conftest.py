from contextlib import ExitStack
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import pytest

GPU_TESTS = Path(__file__).parent / "gpu"
#: A GPU machine may have only a checkout, NumPy, Numba, numba-cuda, CuPy and pytest.
BARE_CHECKOUT = find_spec("fogline_server") is None

pytest_plugins = ["tests.budget"]

if not BARE_CHECKOUT:
    import tests.fuzzing  # noqa: F401 (it registers the long profile)
    from tests.forking import Forker
    from tests.harness import Process, Server


def pytest_ignore_collect(collection_path, config):
    """There, `pytest -m gpu` must not import the other tests."""
    if BARE_CHECKOUT and config.option.markexpr == "gpu":
        wanted = collection_path.is_relative_to(GPU_TESTS) or collection_path in GPU_TESTS.parents
        return None if wanted else True
    return None


def pytest_collection_finish():
    """Not sooner: importing PettingZoo changes the environment, and nothing would be forked."""
    if not BARE_CHECKOUT:
        Process.forker = Forker()


@pytest.fixture
def cold_starts(monkeypatch):
    """Commands start in a new interpreter, with nothing imported or loaded."""
    monkeypatch.setattr(Process, "forker", None)


@pytest.fixture(scope="session")
def session_stack():
    """Stops what was started on demand, the latest first."""
    with ExitStack() as stack:
        yield stack


@pytest.fixture(scope="session")
def postgres(session_stack):
    from tests.services import Postgres

    return session_stack.enter_context(Postgres())


@pytest.fixture(scope="session")
def shared_servers(request, tmp_path_factory, session_stack):
    """Gives the one server of each kind, for all the tests that leave it running."""

    @cache
    def server_on(kind):
        folder = tmp_path_factory.mktemp(kind)
        if kind != "cluster":
            return session_stack.enter_context(Server(folder, **storage(request, kind)))
        from tests.services import cluster

        # The node that tests talk to hosts nothing, so that every message crosses NATS.
        site = cluster(folder, request.getfixturevalue("postgres"), 0, 2000)
        return session_stack.enter_context(site)[0][0]

    return server_on


def storage(request, kind):
    if kind == "sqlite":
        return {}
    return {"database_url": request.getfixturevalue("postgres").new_database()}


@pytest.fixture
def server(request, shared_servers):
    return shared_servers(getattr(request, "param", "sqlite"))


@pytest.fixture
def own_server(request, tmp_path):
    """An empty server that the test may stop, kill and start again."""
    with Server(tmp_path, **storage(request, getattr(request, "param", "sqlite"))) as running:
        yield running


def pytest_itemcollected(item):
    """Marks `slow` all that uses PostgreSQL or a cluster, and the cases `slow_except` leaves."""
    case = getattr(item, "callspec", None)
    servers = {case.params.get(name) for name in ("server", "own_server")} if case else set()
    needs_services = "postgres" in item.fixturenames or servers & {"postgres", "cluster"}
    sample = item.get_closest_marker("slow_except")
    if needs_services or (sample and not any(text in case.id for text in sample.args)):
        item.add_marker(pytest.mark.slow)


def pytest_generate_tests(metafunc):
    """Tests marked `every_site` run on each kind of deployment, unless also marked `one_site`."""
    node = metafunc.definition
    if not node.get_closest_marker("every_site") or node.get_closest_marker("one_site"):
        return
    if "server" in metafunc.fixturenames:
        metafunc.parametrize("server", ["sqlite", "postgres", "cluster"], indirect=True)
    if "own_server" in metafunc.fixturenames:
        metafunc.parametrize("own_server", ["sqlite", "postgres"], indirect=True)
