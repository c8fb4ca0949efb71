"""What a machine needs, and what it is told when that is missing."""

import subprocess
import sys

import pytest

from tests.gpu.support import needs_cuda_compiler, simulator_environment

SERVER_PACKAGES = ("pydantic", "orjson", "httpx", "fastapi", "msgpack", "sqlalchemy")


def run_without(modules, code, **changes):
    """Gives the last line of errors."""
    hide = f"import sys; sys.modules.update(dict.fromkeys({modules!r}))"
    done = subprocess.run(
        [sys.executable, "-c", f"{hide}\nfrom fogline_engines import make_batch\n{code}"],
        env=simulator_environment() | changes,
        capture_output=True,
        text=True,
        check=False,
    )
    return done.stderr.strip().rpartition("\n")[2] if done.returncode else None


def test_batches_need_none_of_the_servers_packages():
    code = "make_batch('pennies', 1).reset(), make_batch('lux', 1, unit_move_cost=3)"
    assert run_without(SERVER_PACKAGES, code) is None


@pytest.mark.slow
@pytest.mark.parametrize(
    ("missing", "named"),
    [
        (("cupy", "numba_cuda"), "CuPy and numba-cuda"),
        (("numba_cuda",), "numba-cuda"),
        (("cupy",), "CuPy"),
    ],
)
def test_a_missing_package_is_named(missing, named):
    if "numba_cuda" not in missing:
        needs_cuda_compiler()
    error = run_without(missing, "make_batch('lux', 1, device='cuda')")
    assert error.endswith(f"needs {named}; install the extra with: pip install 'fogline[gpu]'")


@pytest.mark.slow
def test_a_missing_gpu_is_named():
    needs_cuda_compiler()
    code = """
import cupy
def count(): raise RuntimeError("cudaErrorNoDevice")
cupy.cuda.runtime.getDeviceCount = count
make_batch('lux', 1, device='cuda')
"""
    error = run_without((), code)
    assert "DeviceUnavailable" in error and "needs an NVIDIA GPU" in error
    assert error.endswith("CuPy says: cudaErrorNoDevice")
