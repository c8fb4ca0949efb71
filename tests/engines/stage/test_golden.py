"""Stored replays rest on these hashes. If one changes, so must `rules_version`."""

import hashlib
import json

import pytest

from tests.engines.stage.support import random_walk, start, starter

#: For rules version 1: the seed, the decks or pool mode, and the start of the game's SHA-256.
GOLDEN = [
    (0, (None, None), "81cfb3c2e8869220"),
    (1, ("Chorus", "Rivals"), "213cbf44b734b86d"),
    (2**128 - 1, ("Rivals", "Classic"), "0266a7dd9a133f86"),
    (2, "pool", "1dd86d52cc573d49"),
]


def digest(data):
    return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()[:16]


def game_hash(seed, decks):
    state = start(seed, pool=True) if decks == "pool" else start(seed, decks)
    return digest([each.view("full") for each in random_walk(state, seed=7)])


def test_the_starter_set_is_unchanged():
    assert digest([starter(), list(starter()["decks"])]) == "27305b210be398ea"


@pytest.mark.parametrize(("seed", "decks", "sha256"), GOLDEN)
def test_a_seeded_match_is_unchanged(seed, decks, sha256):
    assert game_hash(seed, decks) == sha256
