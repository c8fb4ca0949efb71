"""Holds what seats know against the true state. A benchmark does so at length."""

import numpy as np

from fogline_engines import make_batch
from fogline_engines.kernels.device import Records
from fogline_engines.lux.inference.kernel import bind_inference
from fogline_engines.lux.inference.records import (
    CERTAIN,
    KNOWLEDGE,
    NO_POINTS,
    NODE_SPEEDS,
    TILE_SPEEDS,
    UNKNOWN,
)
from fogline_engines.lux.kernels.observations import for_kernels
from fogline_engines.lux.kernels.tables import energy_fields
from fogline_engines.lux.rules.parameters import NODE_DRIFT_SPEED, PARAMETERS, TILE_DRIFT_SPEED


def odd_config(rng):
    """Parameters fixed at anything that a config allows, and often at the ends of that."""
    config = {"rules": str(rng.choice(["final", "launch"]))}
    for each in PARAMETERS:
        if each.scale == 16:
            config[each.name] = int(rng.integers(17)) / 16
        elif each.scale == 1 and rng.random() < 0.7:
            low = int(rng.integers(min(each.maximum, 12) + 1))
            config[each.name] = int(rng.choice([0, 1, each.maximum, *[low] * 7]))
    return config


def watched_episodes(n, seed, noise=0.0, skipped=0.0, **config):
    """`greedy` plays itself, with a share of random orders. Gives (truth, [knowledge by seat]).

    Each seat misses the `skipped` share of its views, and nothing is given for those.
    """
    rng = np.random.default_rng(seed)
    batch = make_batch("lux", n, seed, auto_reset=False, **config)
    obs, rows = batch.reset(), np.arange(n)
    known = [Records(batch.device, n, KNOWLEDGE) for _ in range(2)]
    final = config.get("rules", "final") == "final"
    launches = [
        bind_inference(batch.device, known[team], for_kernels(obs), obs["params"], team, final)
        for team in range(2)
    ]
    for _ in range(506):
        if rng.random() >= skipped:
            for launch in launches:
                launch(rows)
            yield batch._episodes.read(), [records.read() for records in known]
        actions = batch.house_actions("greedy")
        if noise:
            wild = rng.random((n, 2, 16, 1)) < noise
            actions = np.where(wild, batch.house_actions("random"), actions)
        batch.step(actions)


def true_point_tiles(truth):
    heaviest = np.where(truth["final_rules"], truth["pairs_present"], 6).astype(np.int8)
    return (truth["relic_weights"] > 0) & (truth["relic_weights"] <= heaviest[:, None])


def true_energy(truth):
    return energy_fields().reshape(-1, 576)[truth["energy_field"]]


def false_certainties(truth, known):
    """The names of all that is given as certain and is wrong in some episode."""
    rows, points = np.arange(len(truth))[:, None], true_point_tiles(truth)
    pair_bits = 1 << np.arange(6) % 3
    found = known["pairs_found"][:, None] & pair_bits != 0
    present = truth["relic_mask"] != 0
    relic_cells = 24 * truth["relic_x"].astype(int) + truth["relic_y"]
    comes = np.tile(truth["relic_schedule"], 2) >= 0
    params = truth["params"]
    wrong = {
        "terrain": (known["tile_type"] != UNKNOWN) & (known["tile_type"] != truth["tile_type"]),
        "energy": (known["field_count"] == 1) & (known["energy"] != true_energy(truth)).any(axis=1),
        "no field left": known["field_count"] == 0,
        "point tile": (known["point_chance"] == CERTAIN) & ~points,
        "blank tile": (known["point_chance"] == NO_POINTS) & points,
        "relic": found & ~(present & (known["relic_x"] == truth["relic_x"])),
        "relic's y": found & (known["relic_y"] != truth["relic_y"]),
        "hiding": present & ~found & (known["hiding"][rows, relic_cells] & pair_bits == 0),
        "pair ruled out": comes & ~found & (known["pairs_possible"][:, None] & pair_bits == 0),
    }
    for index, each in enumerate(PARAMETERS):
        low, high = known["params_low"][:, index], known["params_high"][:, index]
        wrong[each.name] = (params[:, index] < low) | (params[:, index] > high)
    for name, speeds, index in (
        ("tile_speeds", TILE_SPEEDS, TILE_DRIFT_SPEED),
        ("node_speeds", NODE_SPEEDS, NODE_DRIFT_SPEED),
    ):
        wrong[name] = known[name] >> np.searchsorted(speeds, params[:, index]) & 1 == 0
    return [name for name, mistakes in wrong.items() if mistakes.any()]
