"""Stored replays rest on these hashes. If one changes, so must `rules_version`."""

import hashlib
import json

import numpy as np
import pytest

from fogline_engines import Chance, Seed, get_game
from fogline_engines.core.views import plain

#: For rules version 1: the rule set, the seed and the start of the episode's SHA-256.
GOLDEN = [
    ("final", 0, "24ff0dc1b283d4bf"),
    ("final", 1, "5e636fd65f89ab68"),
    ("final", 2**128 - 1, "9100b549c919aa06"),
    ("launch", 0, "e0839de4a5c25c2f"),
    ("launch", 1, "74e16ee2871f8804"),
    ("launch", 2**127 + 12345, "389c7e912a640464"),
]
#: Kinds that lean towards the other corner, so that the fleets meet.
KINDS = ((0, 1, 2, 2, 2, 3, 3, 3, 4, 5), (0, 1, 1, 1, 2, 3, 4, 4, 4, 5))
HIDDEN = ("units", "map_features", "energy_nodes", "energy_node_mask", "point_tiles", "params")


def episode_hash(rules, seed):
    """Scripted play, not house bots, which may improve without a new rules version."""
    game, chance, digest = get_game("lux", 1), Chance(Seed.of(7)), hashlib.sha256()
    state = game.start(game.read_config({"rules": rules}), Seed.of(seed), [None, None])
    for step in range(505):
        words = np.array([chance.word() for _ in range(32)]).reshape(2, 16)
        kinds = np.take_along_axis(np.array(KINDS), words % 10, axis=1)
        actions = np.stack([kinds, words // 10 % 9 - 4, words // 90 % 9 - 4], axis=-1)
        actions *= step < 404  # an idle last match is left to the coin
        state.apply({seat: state.check(seat, actions[seat]) for seat in (0, 1)})
        full = state.view("full")
        shown = [state.view(0), state.view(1), [full[key] for key in HIDDEN]]
        digest.update(json.dumps(plain(shown), sort_keys=True).encode())
    return digest.hexdigest()[:16]


@pytest.mark.parametrize(("rules", "seed", "sha256"), GOLDEN)
def test_seeded_episode_is_unchanged(rules, seed, sha256):
    assert episode_hash(rules, seed) == sha256
