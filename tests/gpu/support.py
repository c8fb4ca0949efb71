"""Checks of any game's kernels. Like all of tests/gpu, it needs only NumPy, Numba and pytest.

With no GPU: `compile_for_sm_90`, `ShuffledLanes` and `simulate`. With one: `needs_gpu`.
"""

import dataclasses
import inspect
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import numpy as np
import pytest

from fogline_engines import DeviceUnavailable
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Records, map_arguments
from fogline_engines.kernels.jit import compile_for_cpu
from fogline_engines.kernels.kernel import DONE, LANES, LaneKernel
from fogline_engines.kernels.selection import open_device

ROOT = Path(__file__).parents[2]


def needs_gpu():
    """Skip, saying what is missing. FOGLINE_REQUIRE_GPU=1 makes that a failure."""
    try:
        open_device("cuda")
    except DeviceUnavailable as missing:
        (pytest.fail if os.environ.get("FOGLINE_REQUIRE_GPU") else pytest.skip)(str(missing))


def needs_cuda_compiler():
    if find_spec("numba_cuda") is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs the cuda-check extra")


def on_host(value):
    """A copy of an array, a dict of them or a `Step`, from either device."""
    if dataclasses.is_dataclass(value):
        value = vars(value)
    if isinstance(value, dict):
        return {key: on_host(item) for key, item in value.items()}
    return value.get() if hasattr(value, "get") else np.array(value)


def assert_same_bytes(first, second, where="the result"):
    """Compare arrays, dicts of them, or `Step`s."""
    first, second = on_host(first), on_host(second)
    if isinstance(first, dict):
        assert first.keys() == second.keys()
        for key in first:
            assert_same_bytes(first[key], second[key], f"{where}: {key}")
    else:
        assert (first.dtype, first.shape) == (second.dtype, second.shape), where
        assert first.tobytes() == second.tobytes(), where


def assert_same_games(first, second, where="the batches"):
    """Compare all that two batches hold."""
    assert_same_bytes(first.snapshot().arrays, second.snapshot().arrays, where)


class _Recorder(Cpu):
    def __init__(self):
        super().__init__()
        self.bound = {}

    def bind(self, kernel, *arguments):
        self.bound[kernel] = map_arguments(arguments, Records.read, lambda array: array)
        return super().bind(kernel, *arguments)


@contextmanager
def _as_if_on_an_h100():
    """All of numba-cuda runs as it would there, up to loading the cubin into the driver."""
    from numba.cuda.cudadrv import driver

    h100 = SimpleNamespace(compute_capability=(9, 0))
    with (
        mock.patch("numba.cuda.dispatcher.get_current_device", return_value=h100),
        mock.patch("numba.cuda.codegen.devices.get_context", lambda: SimpleNamespace(device=h100)),
        mock.patch("numba.cuda.dispatcher._Kernel.bind"),
        mock.patch.object(driver, "LinkerOptions", partial(driver.LinkerOptions, verbose=True)),
    ):
        yield


def compile_for_sm_90(use):
    """Compile and link each kernel that `use(device)` binds, through the product's `cuda.jit`.

    Gives `{name: (ptx, cubin, registers, local_bytes)}`, with those as attributes.
    """
    needs_cuda_compiler()
    from fogline_engines.kernels import gpu

    # isort: split
    from numba.cuda.typing.typeof import typeof

    recorder, built = _Recorder(), {}
    use(recorder)
    for kernel, arguments in recorder.bound.items():
        types = typeof(np.zeros(1, np.int64)), typeof(arguments)
        with _as_if_on_an_h100():
            dispatcher = gpu.jitted(kernel)
            library = dispatcher.compile(types).library
            # With link-time optimisation, the linker writes the PTX that runs.
            is_optimised = dispatcher.targetoptions["lto"]
            ptx = library.get_lto_ptx() if is_optimised else library.get_asm_str()
            cubin, log = bytes(library.get_cubin().code), library.get_linkerinfo((9, 0, "a"))
        # The CPU does not fuse a multiply with an add, and doubles are slow on most GPUs.
        assert not re.search(r"fma\.|\.f64", ptx), f"{kernel.body.__name__} may differ from the CPU"
        assert cubin.startswith(b"\x7fELF")
        built[kernel.body.__name__] = SimpleNamespace(
            ptx=ptx,
            cubin=cubin,
            log=log,
            registers=int(re.search(r"[Uu]sed (\d+) registers", log)[1]),
            local_bytes=int(re.search(r"(\d+) bytes stack frame", log)[1]),
        )
    return built


class ShuffledLanes(Cpu):
    """A device that runs each phase's 32 lanes one by one in random order, on junk scratch."""

    def bind(self, kernel, *arguments):
        if not isinstance(kernel, LaneKernel):
            return super().bind(kernel, *arguments)
        body, rng = kernel.body, np.random.default_rng(0)
        given = map_arguments(arguments, Records.read, lambda array: array)

        def shuffled(rows, scratches, orders, arguments):
            turn = disagreements = 0
            for index, row in enumerate(rows):
                phase = np.int64(0)
                while phase != DONE:
                    following, turn = phase, (turn + 1) % len(orders)
                    for place, lane in enumerate(orders[turn]):
                        answer = body(phase, row, lane, LANES, scratches[index], arguments)
                        disagreements += place > 0 and answer != following
                        following = answer
                    phase = following
            return disagreements

        compiled = compile_for_cpu(shuffled, body, _nrt=False, boundscheck=True)

        def launch(rows):
            junk = np.frombuffer(rng.bytes(len(rows) * kernel.scratch.itemsize), np.uint8)
            orders = rng.permuted(np.tile(np.arange(LANES), (37, 1)), axis=1)
            disagreements = compiled(rows, junk.copy().view(kernel.scratch), orders, given)
            assert not disagreements, "lanes chose different phases"

        return launch


def simulator_environment():
    paths = [Path(__file__).with_name("simulator"), ROOT / "engines", ROOT]
    return os.environ | {
        "NUMBA_ENABLE_CUDASIM": "1",
        "PYTHONPATH": os.pathsep.join(map(str, paths)),
    }


def simulate(function, *arguments):
    """Call a module's `function` in a process whose device "cuda" is the CUDA simulator."""
    needs_cuda_compiler()
    file, name = inspect.getfile(function), function.__name__
    code = f"import runpy; runpy.run_path({file!r})[{name!r}](*{arguments!r})"
    done = subprocess.run(
        [sys.executable, "-W", "error::RuntimeWarning", "-c", code],
        env=simulator_environment(),
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stderr
