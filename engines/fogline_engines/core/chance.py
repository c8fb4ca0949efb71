"""Seeds, and the stream of draws that Python code takes from one.

NumPy's and Python's generators may change between releases, which would break stored replays.
Everything here is fixed for good.
"""

import hashlib
import re
import secrets
import struct
from collections.abc import MutableSequence, Sequence
from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

import numpy as np

from fogline_engines.errors import BadConfig
from fogline_engines.kernels.threefry import Block, below, fill_words

Item = TypeVar("Item")

_SEED_BYTES = 16
_BLOCKS_PER_REFILL = 32


@dataclass(frozen=True, slots=True)
class Seed:
    """The 128 bits that all chance in a match comes from."""

    raw: bytes = field(repr=False)  # a live seed must not reach a log by way of a repr

    @classmethod
    def fresh(cls) -> Self:
        return cls(secrets.token_bytes(_SEED_BYTES))

    @classmethod
    def of(cls, value: "Seed | int | str") -> "Seed":
        """Read a seed given as 32 hex digits or as a whole number below 2**128."""
        if isinstance(value, Seed):
            return value
        if isinstance(value, str) and re.fullmatch("[0-9a-fA-F]{32}", value):
            return cls(bytes.fromhex(value))
        if isinstance(value, int | np.integer) and 0 <= value < 2**128:
            return cls(int(value).to_bytes(_SEED_BYTES))
        raise BadConfig("a seed is 32 hex digits, or a whole number from 0 to 2**128 - 1")

    @property
    def hex(self) -> str:
        return self.raw.hex()

    @property
    def sha256(self) -> str:
        """What is published before play, so that the revealed seed can be checked after."""
        return hashlib.sha256(self.raw).hexdigest()

    @property
    def key(self) -> Block:
        return struct.unpack(">4I", self.raw)

    def derive(self, purpose: str) -> "Seed":
        """A seed for another purpose, which tells nothing about this one."""
        return Seed(hashlib.sha256(self.raw + b"/" + purpose.encode()).digest()[:_SEED_BYTES])


class Chance:
    """Draws in sequence from one numbered stream of a seed. Streams are independent."""

    def __init__(self, seed: Seed, stream: int = 0) -> None:
        self._key = np.array(seed.key, dtype=np.int64)
        self._stream = stream
        self._next_block = 0
        self._words: list[int] = []

    def word(self) -> int:
        """A uniform 32-bit word."""
        if not self._words:
            words = np.empty(4 * _BLOCKS_PER_REFILL, dtype=np.int64)
            fill_words(self._key, self._stream, self._next_block, words)
            self._next_block += _BLOCKS_PER_REFILL
            self._words = words[::-1].tolist()
        return self._words.pop()

    def below(self, bound: int) -> int:
        return below(self.word(), bound)

    def choice(self, items: Sequence[Item]) -> Item:
        return items[self.below(len(items))]

    def shuffle(self, items: MutableSequence[Any]) -> None:
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]

    def seed(self) -> Seed:
        return Seed(struct.pack(">4I", *(self.word() for _ in range(4))))
