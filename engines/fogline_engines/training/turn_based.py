"""Batches whose actions are ids that can be illegal, and the one way in which they report that."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias, get_args

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.guards import one_of
from fogline_engines.errors import IllegalAction
from fogline_engines.kernels.device import Array
from fogline_engines.training.batch import Batch, Step

OnIllegal: TypeAlias = Literal["raise", "flag", "auto"]


@dataclass(frozen=True)
class TurnBasedStep(Step):
    #: (n,) bool: the row's action was illegal, so it was not played.
    illegal: Array


class IllegalRow(NamedTuple):
    row: int
    cause: str


class TurnBasedBatch(Batch):
    """`on_illegal` says what a step does with an illegal action.

    - "raise": it raises IllegalAction, which names the first such row, and no row moves.
    - "flag": the other rows move, and `step.illegal` marks those that did not.
    - "auto": it raises, unless the actions are on a GPU already, which a check would stall.

    A subclass's `_step` plays no illegal action, and marks those rows in `_illegal`.
    """

    default_on_illegal: ClassVar[OnIllegal] = "auto"

    def __init__(self, *args: Any, on_illegal: OnIllegal | None = None, **common: Any) -> None:
        chosen = self.default_on_illegal if on_illegal is None else on_illegal
        self.on_illegal = one_of("on_illegal", chosen, get_args(OnIllegal))
        super().__init__(*args, **common)
        self._illegal = self._array("illegal", np.bool_)

    def step(self, actions: Any) -> Step:
        self._require_start()
        self._take(actions, self._actions)
        raises = self.on_illegal == "raise" or (
            self.on_illegal == "auto" and not self._is_on_gpu(actions)
        )
        if raises and (found := self._find_illegal(self.device.get(actions))):
            raise IllegalAction(f"row {found.row}: {found.cause}")
        return self._step()

    def _is_on_gpu(self, actions: Any) -> bool:
        return self.device.name != "cpu" and hasattr(actions, "__cuda_array_interface__")

    def _find_illegal(self, given: NDArray[Any]) -> IllegalRow | None:
        """The first illegal one of `_actions`. `given` is the same in host memory, unclipped."""
        raise NotImplementedError
