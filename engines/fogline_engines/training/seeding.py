"""Each row's chain of seeds: from the batch's seed and the row, then each from the one before."""

import struct
from collections.abc import Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Seed
from fogline_engines.errors import BadConfig
from fogline_engines.kernels.jit import Record, rule
from fogline_engines.kernels.threefry import WORD, Block, Key, threefry

#: One seed for a whole batch, or one for each episode.
Seeds: TypeAlias = Seed | int | str | Sequence[Seed | int | str]

#: The keys of a row's episode, and of its next one.
SEED_CHAIN = np.dtype([("key", "i8", 4), ("next_key", "i8", 4)], align=True)

# These counters end in two full words, which no game's own draws reach.
_ROW, _NEXT_EPISODE, _HOUSE_BOT = range(3)


@rule
def begin_episode(chain: Record) -> None:
    """Move a row on to its next seed. Every reset calls this once, then reads `chain["key"]`."""
    following = threefry(chain["next_key"], 0, _NEXT_EPISODE, WORD, WORD)
    for index in range(4):
        chain["key"][index] = chain["next_key"][index]
        chain["next_key"][index] = following[index]


@rule
def house_bot_key(key: Key, seat: int) -> Block:
    """What a batch's house bot draws from in the episode of `key`, which it does not reveal."""
    return threefry(key, seat, _HOUSE_BOT, WORD, WORD)


def first_keys(seed: Seeds, rows: NDArray[np.int64]) -> NDArray[np.int64]:
    if isinstance(seed, Sequence | np.ndarray) and not isinstance(seed, str | bytes):
        if len(seed) != len(rows):
            raise BadConfig(f"{len(rows)} episodes take one seed or {len(rows)}, not {len(seed)}")
        return np.array([Seed.of(each).key for each in seed], dtype=np.int64).reshape(-1, 4)
    # In plain Python the generator takes a whole array of counters.
    words = threefry(Seed.of(seed).key, rows, _ROW, WORD, WORD)  # type: ignore[arg-type]
    return np.array(words, dtype=np.int64).T


def seed_of(key: Key) -> Seed:
    return Seed(struct.pack(">4I", *key))
