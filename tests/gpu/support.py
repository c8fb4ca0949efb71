"""Checks of any game's kernels. Like all of tests/gpu, it needs only NumPy, Numba and pytest.

With no GPU: `compile_for_sm_90`, `ShuffledLanes` and `simulate`. With one: `needs_gpu`.
"""

import dataclasses
import inspect
import os
import re
import subprocess
import sys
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


def compile_for_sm_90(use):
    """Compile each kernel that `use(device)` binds to an H100's cubin.

    Gives `{name: (ptx, cubin, registers, local_bytes)}`, with those as attributes.
    """
    needs_cuda_compiler()
    from fogline_engines.kernels import gpu

    # isort: split
    from cuda.bindings import nvjitlink
    from numba.cuda.typing.typeof import typeof

    recorder, built = _Recorder(), {}
    use(recorder)
    h100 = SimpleNamespace(compute_capability=(9, 0))
    for kernel, arguments in recorder.bound.items():
        types = typeof(np.zeros(1, np.int64)), typeof(arguments)
        with mock.patch("numba.cuda.dispatcher.get_current_device", return_value=h100):
            options = {"cc": (9, 0), **gpu.compiler_options(kernel)}
            ptx, _ = gpu.cuda.compile_ptx(gpu.entry_point(kernel), types, **options)
        # The CPU does not fuse a multiply with an add, and doubles are slow on most GPUs.
        assert not re.search(r"fma\.|\.f64", ptx), f"{kernel.body.__name__} may differ from the CPU"
        linker = nvjitlink.create(2, ["-arch=sm_90", "-verbose"])
        nvjitlink.add_data(linker, nvjitlink.InputType.PTX, ptx.encode(), len(ptx), "kernel")
        nvjitlink.complete(linker)
        cubin = bytearray(nvjitlink.get_linked_cubin_size(linker))
        nvjitlink.get_linked_cubin(linker, cubin)
        log = bytearray(nvjitlink.get_info_log_size(linker))
        nvjitlink.get_info_log(linker, log)
        nvjitlink.destroy(linker)
        assert cubin.startswith(b"\x7fELF")
        built[kernel.body.__name__] = SimpleNamespace(
            ptx=ptx,
            cubin=bytes(cubin),
            log=log.decode(),
            registers=int(re.search(rb"[Uu]sed (\d+) registers", log)[1]),
            local_bytes=int(re.search(rb"(\d+) bytes stack frame", log)[1]),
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
