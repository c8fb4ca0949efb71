import resource

import psutil
import pytest

from tests.harness import Server, skip_unless

#: What one test may make the server use. Past the first it gets MemoryError, past the second
#: SIGXCPU.
SPARE_BYTES, SPARE_CPU_S = 512 * 2**20, 15


@pytest.fixture(scope="module")
def server_to_cap(tmp_path_factory):
    skip_unless(hasattr(resource, "prlimit"), "only Linux can cap another process")
    with Server(tmp_path_factory.mktemp("capped")) as server:
        yield server


@pytest.fixture
def capped(server_to_cap):
    """A server that dies, or fails its request, if the test costs it much memory or time."""
    process = psutil.Process(server_to_cap.process.popen.pid)
    caps = {
        resource.RLIMIT_DATA: process.memory_info().data + SPARE_BYTES,
        resource.RLIMIT_CPU: int(sum(process.cpu_times()[:2])) + SPARE_CPU_S,
    }
    for kind, cap in caps.items():
        resource.prlimit(process.pid, kind, (cap, resource.prlimit(process.pid, kind)[1]))
    yield server_to_cap
    assert server_to_cap.get("/session")
    assert "MemoryError" not in server_to_cap.process.output
