"""Kernels: a rule for one row of a batch, which a device runs on many rows.

A kernel's arguments are arrays, `Records`, numbers and tuples of those. It may not allocate.
"""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from fogline_engines.kernels.jit import compile_for_cpu, rule, wide
from fogline_engines.kernels.work_stealing import (
    announce_launch,
    claim,
    finish_and_claim,
    spin_wait,
)

#: What the last phase of a lane kernel returns.
DONE = -1
#: The lanes that share a row on a GPU: one warp.
LANES = 32


class Kernel:
    """Decorates `body(row, *arguments)`. A GPU gives each row one thread."""

    scratch = np.dtype([("unused", "u1")])

    def __init__(self, body: Callable[..., Any]) -> None:
        self.body = rule(body)

    @cached_property
    def on_cpu(self) -> Any:
        """Runs one thread's share of `rows`. In thread 0 it returns whether all are then done."""
        run_row = rule(self._cpu_body())

        def loop(
            rows: Any, scratch: Any, arguments: Any, latest_launch: Any, parts: Any, thread: int
        ) -> bool:
            announce_launch(parts, thread, latest_launch)
            part, first, stop = claim(parts, thread, len(rows))
            while first < stop:
                for index in range(first, stop):
                    run_row(rows, index, scratch, arguments)
                part, first, stop = finish_and_claim(parts, thread, part, stop - first)
            return spin_wait(parts, thread, latest_launch)

        # Without Numba's runtime no reference is counted, which threads would contend over.
        return compile_for_cpu(loop, self.body, _nrt=False)

    def _cpu_body(self) -> Callable[..., None]:
        body = self.body

        def run_row(rows: Any, index: int, scratch: Any, arguments: Any) -> None:
            body(rows[index], *arguments)

        return run_row


@rule
def _no_prefetch(phase: int, row: int, arguments: Any) -> None:
    pass


class LaneKernel(Kernel):
    """A kernel whose rows are each shared among lanes: one on the CPU, a warp on a GPU.

    `body(phase, row, lane, lanes, scratch, arguments)` does one lane's part of one phase, and
    returns the next phase, or `DONE`. It starts at phase 0. Within a phase no lane touches what
    another writes, and all return the same. `scratch` is a record that is uninitialised at phase 0.

    Before each phase the CPU calls the rule `prefetch_next(phase, next_row, arguments)`, which may
    `prefetch` some of the next row's memory.
    """

    def __init__(
        self,
        body: Callable[..., int],
        scratch: np.dtype[np.void] | None = None,
        prefetch_next: Callable[[int, int, Any], None] = _no_prefetch,
    ) -> None:
        super().__init__(body)
        self._prefetch_next = prefetch_next
        if scratch is not None:
            self.scratch = scratch

    def _cpu_body(self) -> Callable[..., None]:
        body, prefetch_next = self.body, self._prefetch_next

        def run_row(rows: Any, index: int, scratch: Any, arguments: Any) -> None:
            phase = wide(0)
            while phase != DONE:
                # The row is read anew for each phase. If it were read once, the compiler would
                # work out every phase's addresses first, those of rare phases too.
                prefetch_next(phase, rows[min(index + 1, len(rows) - 1)], arguments)
                phase = body(phase, rows[index], 0, 1, scratch[0], arguments)

        return run_row
