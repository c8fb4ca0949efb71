"""Views, arenas and redraws, beyond what the conformance suite asks of every game."""

import numpy as np
import pytest

from fogline_engines import BadConfig, Chance, IllegalAction, Seed
from fogline_engines.core.views import same
from fogline_engines.lux import GAME
from tests.engines.lux.support import RULE_SETS, played, start

PUBLIC = {"team_points": "int32 2", "team_wins": "int32 2", "steps": "int", "match_steps": "int"}
BOARD = {
    "units": {"position": "int16 2 16 2", "energy": "int16 2 16"},
    "units_mask": "bool 2 16",
    "map_features": {"energy": "int8 24 24", "tile_type": "int8 24 24"},
    "relic_nodes": "int16 6 2",
    "relic_nodes_mask": "bool 6",
}
RIGHT_AND_UP = {0: np.tile([2, 0, 0], (16, 1)), 1: np.tile([1, 0, 0], (16, 1))}


def form(value):
    if isinstance(value, dict):
        return {key: form(item) for key, item in value.items()}
    if isinstance(value, np.ndarray):
        assert value.flags.c_contiguous
        return " ".join(map(str, (value.dtype, *value.shape)))
    return type(value).__name__


def test_views_have_their_documented_keys_types_and_shapes():
    state = played(30)
    assert form(state.view("public")) == PUBLIC
    assert form(state.view(1)) == PUBLIC | BOARD | {"sensor_mask": "bool 24 24"}
    full = form(state.view("full"))
    assert set(full.pop("params").values()) == {"int", "float"}
    assert full == PUBLIC | BOARD | {
        "sensor_masks": "bool 2 24 24",
        "vision_power": "int16 2 24 24",
        "point_tiles": "bool 24 24",
        "relic_configs": "bool 6 5 5",
        "energy_nodes": "int16 6 2",
        "energy_node_mask": "bool 6",
        "match_number": "int",
        "actions": "int16 2 16 3",
        "saps": "bool 2 16",
    }


@pytest.mark.parametrize("viewer", [-1, 2, "all"])
def test_there_is_no_other_viewer(viewer):
    with pytest.raises(ValueError, match="a viewer is"):
        start().view(viewer)


@pytest.mark.parametrize(("steps", "number"), [(0, 1), (101, 1), (102, 2), (505, 5)])
def test_a_match_keeps_its_number_while_its_units_are_shown(steps, number):
    assert played(steps).view("full")["match_number"] == number


def test_the_full_view_shows_the_last_actions_and_the_tiles_that_score():
    assert not start().view("full")["actions"].any()
    assert not start().view("full")["point_tiles"].any()
    state = played(190)
    before = state.view("full")
    state.apply(RIGHT_AND_UP)
    after = state.view("full")
    assert np.array_equal(after["actions"], list(RIGHT_AND_UP.values()))
    places = after["units"]["position"][0][after["units"]["energy"][0] >= 0]
    held = sum(after["point_tiles"][x, y] for x, y in np.unique(places, axis=0))
    assert after["team_points"][0] - before["team_points"][0] == held > 0


def test_standing_counts_the_matches_won_so_far():
    assert start().standing().ranks == (1, 1)
    standing = played(250, bots=["random", "greedy"]).standing()
    assert (standing.ranks, standing.scores) == ((2, 1), (0, 2))


def test_a_step_needs_both_seats_and_a_live_episode():
    with pytest.raises(IllegalAction, match=r"seats to act are \[0, 1\]"):
        start().apply({0: RIGHT_AND_UP[0]})
    with pytest.raises(IllegalAction, match="over"):
        played(505).apply(RIGHT_AND_UP)


def test_an_arena_grows_and_reuses_rows_without_mixing_episodes():
    arena, pairs = GAME.arena(), []
    for seed in range(60):
        rules = RULE_SETS[seed % 2]
        hosted = arena.start(GAME.read_config({"rules": rules}), Seed.of(seed), [None, None])
        pairs.append((hosted, start(seed, rules=rules)))
        assert same(hosted.view("full"), pairs[-1][1].view("full"))
        if seed % 4 == 3:
            arena.release(pairs.pop(1)[0])
        ready = pairs[seed % 2 :]
        assert not arena.apply([(hosted, RIGHT_AND_UP) for hosted, _ in ready])
        for _, alone in ready:
            alone.apply(RIGHT_AND_UP)
    for hosted, alone in pairs:
        assert all(same(hosted.view(viewer), alone.view(viewer)) for viewer in (0, 1, "full"))


def test_one_episodes_fault_spares_the_others():
    arena, config = GAME.arena(), GAME.read_config({})
    sound, broken, released = (arena.start(config, Seed.of(n), [None, None]) for n in range(3))
    arena.release(released)
    foreign = start()
    steps = [(broken, {0: [1], 1: []}), *((s, RIGHT_AND_UP) for s in (released, foreign, sound))]
    assert arena.apply(steps).keys() == {broken, released, foreign}
    assert [state.view("public")["steps"] for state in (sound, broken, foreign)] == [1, 0, 0]
    with pytest.raises(AttributeError):
        released.view(0)
    with pytest.raises(ValueError, match="not live"):
        arena.release(released)


def test_an_arena_never_falls_back_to_another_device():
    with pytest.raises(BadConfig, match="not 'tpu'"):
        GAME.arena("tpu")


@pytest.mark.parametrize("rules", RULE_SETS)
def test_a_redraw_changes_every_hidden_thing(rules):
    def hidden(state):
        full = state.view("full")
        params = {k: v for k, v in full.pop("params").items() if k not in told}
        return {
            **params,
            **full["map_features"],
            **{key: full[key] for key in ("relic_nodes", "relic_configs", "point_tiles")},
            **{key: full[key] for key in ("energy_nodes", "energy_node_mask")},
            **{key: full[key][1] for key in ("units_mask", "sensor_masks", "actions")},
            **{f"enemy {key}": value[1] for key, value in full["units"].items()},
        }

    told, chance = GAME.public_config(GAME.read_config({}), Seed.of(0)), Chance(Seed.of(1))
    # One unit, which sees only its own tile. As few as four tiles can give the energy field away.
    state = played(102, rules=rules, unit_sensor_range=0)
    real, others = hidden(state), [state.redraw_hidden(0, chance) for _ in range(12)]
    assert all(same(other.view(0), state.view(0)) for other in others)
    redrawn = [hidden(other) for other in others]
    assert [key for key in real if all(same(real[key], each[key]) for each in redrawn)] == []
