"""Threefry-4x32-20 (Salmon et al., "Parallel Random Numbers: As Easy as 1, 2, 3", 2011).

It maps a 128-bit key and a 128-bit counter to four 32-bit words, so a draw needs no state.
Words travel as signed 64-bit integers and are masked by hand: that is the one arithmetic on which
Python, Numba and the CUDA simulator agree. Keep keys in `int64` fields.
"""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines.kernels.jit import cpu_kernel, rule

#: Four 32-bit words, as a tuple or an int64 array.
Key: TypeAlias = Any
Block: TypeAlias = tuple[int, int, int, int]

WORD = 0xFFFF_FFFF
_KEY_PARITY = 0x1BD1_1BDA


@rule
def _mix(a: int, b: int, rotation: int) -> tuple[int, int]:
    a = (a + b) & WORD
    return a, (((b << rotation) | (b >> (32 - rotation))) & WORD) ^ a


@rule
def _two_rounds(x: Block, rotations: Block) -> Block:
    a, b = _mix(x[0], x[1], rotations[0])
    c, d = _mix(x[2], x[3], rotations[1])
    a, d = _mix(a, d, rotations[2])
    c, b = _mix(c, b, rotations[3])
    return a, b, c, d


@rule
def _add(x: Block, y: Block) -> Block:
    return (x[0] + y[0]) & WORD, (x[1] + y[1]) & WORD, (x[2] + y[2]) & WORD, (x[3] + y[3]) & WORD


@rule
def threefry(key: Key, c0: int, c1: int, c2: int, c3: int) -> Block:
    """The four words at counter (c0, c1, c2, c3) under `key`."""
    k0, k1, k2, k3 = key[0], key[1], key[2], key[3]
    k4 = _KEY_PARITY ^ k0 ^ k1 ^ k2 ^ k3
    x = _add((c0, c1, c2, c3), (k0, k1, k2, k3))
    for group in range(1, 6):
        if group % 2 == 1:
            x = _two_rounds(_two_rounds(x, (10, 26, 11, 21)), (13, 27, 23, 5))
        else:
            x = _two_rounds(_two_rounds(x, (6, 20, 17, 11)), (25, 10, 18, 20))
        k0, k1, k2, k3, k4 = k1, k2, k3, k4, k0
        x = _add(x, (k0, k1, k2, k3 + group))
    return x


@rule
def below(word: int, bound: int) -> int:
    """Turn a word into 0..bound-1, for bounds under 2**31. Each chance is within 2**-32 of even."""
    return (word * bound) >> 32


@cpu_kernel
def fill_words(key: Key, stream: int, first_block: int, words: NDArray[np.int64]) -> None:
    """Fill `words` from consecutive blocks of one stream."""
    for index in range(len(words) // 4):
        block = first_block + index
        drawn = threefry(key, block & WORD, block >> 32, 0, stream)
        for offset in range(4):
            words[4 * index + offset] = drawn[offset]
