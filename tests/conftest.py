import gc
import os
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path

import pytest

GPU_TESTS = Path(__file__).parent / "gpu"
#: A GPU machine may have only a checkout, NumPy, Numba, numba-cuda, CuPy and pytest.
BARE_CHECKOUT = find_spec("fogline_server") is None

pytest_plugins = ["tests.budget"]

if not BARE_CHECKOUT:
    import tests.fuzzing  # noqa: F401 (it registers the long profile)
    from fogline_server.runtime import tune_collector
    from tests.forking import Forker
    from tests.harness import ADMIN_TOKEN, Process, Server

    tune_collector()


def pytest_configure():
    """The other cores have other workers, and PyTorch's threads spin while they wait for one."""
    os.environ.setdefault("OMP_NUM_THREADS", "1")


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
    gc.freeze()  # or each full collection walks all that the tests have imported


@pytest.fixture(autouse=True)
def environment_restored():
    """Libraries add variables as they load, after which every later command would start cold."""
    before = set(os.environ)
    yield
    for name in os.environ.keys() - before:
        del os.environ[name]


@pytest.fixture
def cold_starts(monkeypatch):
    """Commands start in a new interpreter, with nothing imported or loaded."""
    monkeypatch.setattr(Process, "forker", None)


@pytest.fixture(scope="session")
def postgres():
    from tests.services import Postgres

    # Only the machine's crash could lose what is not flushed, and its databases are short-lived.
    with Postgres("fsync=off", "autovacuum=off") as running:
        yield running


@pytest.fixture(scope="session")
def running_servers():
    """By kind, each shared server and the `ExitStack` that stops it."""
    running = {}
    yield running
    with ExitStack() as stopping:
        for _, stack in running.values():
            stopping.push(stack)


@pytest.fixture(scope="module")
def shared_servers(request, tmp_path_factory, running_servers):
    """Gives the one server of each kind, for all the tests that leave it running."""

    def start(kind, stack):
        folder = tmp_path_factory.mktemp(kind)
        if kind != "cluster":
            return stack.enter_context(Server(folder, **storage(request, kind)))
        from tests.services import cluster

        # The node that tests talk to hosts nothing, so that every message crosses NATS.
        site = cluster(folder, request.getfixturevalue("postgres"), 0, 2000)
        return stack.enter_context(site)[0][0]

    def server_on(kind):
        if kind not in running_servers:
            with ExitStack() as stack:
                running_servers[kind] = start(kind, stack), stack.pop_all()
        return running_servers[kind][0]

    yield server_on
    # The others would take some of a core from every later test.
    with ExitStack() as stopping:
        for kind, (server, _) in list(running_servers.items()):
            if kind != "sqlite" or server.get("/matches", ADMIN_TOKEN, status="live")["matches"]:
                stopping.push(running_servers.pop(kind)[1])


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
        # A cluster runs on PostgreSQL too.
        alone = ["postgres"] if node.get_closest_marker("postgres_alone") else []
        metafunc.parametrize("server", ["sqlite", *alone, "cluster"], indirect=True)
    if "own_server" in metafunc.fixturenames:
        metafunc.parametrize("own_server", ["sqlite", "postgres"], indirect=True)
