"""One table's record, with the rules' kernels as its methods."""

import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.doudizhu.rules import play as rules
from fogline_engines.doudizhu.rules.moves import MOVES
from fogline_engines.doudizhu.rules.play import NOBODY, TABLE, Ids, Tables
from fogline_engines.kernels.jit import Record, cpu_kernel
from fogline_engines.kernels.threefry import Key


@cpu_kernel
def _deal(tables: Tables, key: Key, number: int) -> None:
    rules.deal(tables[0], key, number)


@cpu_kernel
def _list_legal(tables: Tables, ids: Ids) -> int:
    return rules.list_legal(tables[0], ids)


@cpu_kernel
def _play(tables: Tables, move: int, ids: Ids) -> int:
    rules.play(tables[0], move)
    return rules.list_legal(tables[0], ids)


@cpu_kernel
def _record_moves(tables: Tables, moves: NDArray[np.int64]) -> None:
    for move in moves:
        rules.record_move(tables[0], move)


class Table:
    """A table's record, and the mover's legal ids, which are none before and after card play."""

    def __init__(self, face_up: int = 0) -> None:
        self.array = np.zeros(1, dtype=TABLE)
        self.record: Record = self.array[0]
        self.record["face_up"] = face_up
        rules.clear(self.record)
        self.legal: list[int] = []
        #: Starts with `legal`, for kernels.
        self.legal_array = np.empty(len(MOVES), dtype=np.int32)

    def deal(self, seed: Seed, number: int = 0) -> None:
        _deal(self.array, np.array(seed.key, dtype=np.int64), number)
        self.legal = []

    def begin(self, landlord: int) -> None:
        rules.make_landlord(self.record, landlord)
        self.list_legal()

    def play(self, move: int) -> None:
        self.legal = self.legal_array[: _play(self.array, move, self.legal_array)].tolist()

    def record_moves(self, moves: list[int]) -> None:
        """Follow moves without touching the hands."""
        _record_moves(self.array, np.array(moves, dtype=np.int64))

    def list_legal(self) -> None:
        """Bring `legal` up to date after the record was written to."""
        if self.record["landlord"] != NOBODY:
            self.legal = self.legal_array[: _list_legal(self.array, self.legal_array)].tolist()

    def __setstate__(self, fields: dict[str, Any]) -> None:
        """A pickled or deep-copied record is no longer part of its array."""
        vars(self).update(fields, record=fields["array"][0])

    def copy(self) -> Self:
        twin = copy.copy(self)
        twin.array, twin.legal_array = self.array.copy(), self.legal_array.copy()
        twin.record = twin.array[0]
        return twin
