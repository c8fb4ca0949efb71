import hashlib
from collections import Counter

import numpy as np
import pytest
from numba import njit

from fogline_engines import BadConfig, Chance, Seed
from fogline_engines.kernels.threefry import threefry

ONES = (0xFFFFFFFF,) * 4
# The known answers that the algorithm's authors publish with Random123: counter, key, output.
PUBLISHED = [
    ((0, 0, 0, 0), (0, 0, 0, 0), (0x9C6CA96A, 0xE17EAE66, 0xFC10ECD4, 0x5256A7D8)),
    (ONES, ONES, (0x2A881696, 0x57012287, 0xF6C7446E, 0xA16A6732)),
    (
        (0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344),
        (0xA4093822, 0x299F31D0, 0x082EFA98, 0xEC4E6C89),
        (0x59CD1DBB, 0xB8879579, 0x86B5D00C, 0xAC8B6D84),
    ),
]


@njit
def compiled(key, c0, c1, c2, c3):
    return threefry(key, c0, c1, c2, c3)


@pytest.mark.parametrize(("counter", "key", "expected"), PUBLISHED)
def test_threefry_gives_the_published_answers_in_python_and_in_a_kernel(counter, key, expected):
    assert threefry(key, *counter) == expected
    assert compiled(np.array(key, dtype=np.int64), *counter) == expected


def test_a_stream_is_the_blocks_of_its_counter_in_order():
    seed = Seed.of("000102030405060708090a0b0c0d0e0f")
    assert seed.key == (0x00010203, 0x04050607, 0x08090A0B, 0x0C0D0E0F)
    chance = Chance(seed, stream=7)
    expected = [word for block in range(100) for word in threefry(seed.key, block, 0, 0, 7)]
    assert [chance.word() for _ in expected] == expected


def test_every_bit_of_the_seed_counts():
    assert len({Chance(Seed.of(1 << bit)).word() for bit in range(128)}) == 128


def test_shuffles_are_even():
    chance, seen = Chance(Seed.of(5)), Counter()
    for _ in range(6000):
        cards = [0, 1, 2]
        chance.shuffle(cards)
        seen[tuple(cards)] += 1
    assert len(seen) == 6
    assert all(880 < count < 1120 for count in seen.values())


def test_the_published_hash_covers_the_sixteen_bytes():
    seed = Seed.fresh()
    assert seed.sha256 == hashlib.sha256(bytes.fromhex(seed.hex)).hexdigest()
    assert Seed.of(seed.hex.upper()) == seed
    assert seed.derive("a") not in (seed, seed.derive("b"))
    assert repr(seed) == "Seed()"


@pytest.mark.parametrize("bad", ["abc", "g" * 32, "0" * 33, "0" * 32 + "\n", -1, 2**128, 1.5, None])
def test_bad_seeds_are_refused(bad):
    with pytest.raises(BadConfig, match="32 hex digits"):
        Seed.of(bad)
