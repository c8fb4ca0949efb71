import numpy as np
import pytest

from fogline_engines import Seed, make_batch
from fogline_engines.core.selfplay import joint_actions
from fogline_engines.core.views import plain, same
from fogline_engines.lux import GAME
from fogline_engines.lux.inference.records import CERTAIN
from fogline_engines.training.seeding import house_bot_key
from tests.engines.lux.support import RULE_SETS, play_batch, seat_bot, start


@pytest.mark.slow_except("final-0")
@pytest.mark.parametrize("seat", [0, 1])
@pytest.mark.parametrize("rules", RULE_SETS)
def test_greedy_beats_random_and_finds_the_point_tiles(rules, seat):
    bots = ["random", "greedy"] if seat else ["greedy", "random"]
    batch, step = play_batch(200, bots, rules=rules)
    assert (step.scores[:, seat] >= 3).sum() >= 190
    believed = batch._bots["greedy", seat].knowledge.field("point_chance") == CERTAIN
    real = batch._episodes.field("relic_weights") > 0
    assert real[believed].all()
    assert believed[real].mean() > 0.9


@pytest.mark.parametrize("name", GAME.house_bots)
def test_a_hosted_bot_plays_as_it_does_in_a_batch(name):
    """So a batch's bot uses nothing but its seat's views."""
    batch, state, hosted = make_batch("lux", 3, range(3)), start(2), seat_bot(name, 1, 2)
    batch.reset()
    hosted._memories.field("key")[:] = house_bot_key(Seed.of(2).key, 1)
    for _ in range(150):
        actions = batch.house_actions(name)
        hosted.observe(state.view(1))
        assert same(hosted.act(state.view(1), None), actions[2, 1])
        assert same(batch.house_actions(name, 1), actions[:, 1]), "asking twice changed its mind"
        batch.step(actions)
        state.apply(dict(enumerate(actions[2])))


def read_only(view):
    if isinstance(view, dict):
        return {key: read_only(value) for key, value in view.items()}
    if isinstance(view, np.ndarray):
        view.flags.writeable = False
    return view


@pytest.mark.parametrize("arrives", [read_only, plain])
@pytest.mark.parametrize("name", GAME.house_bots)
def test_a_bot_that_only_observed_acts_as_one_that_played(name, arrives):
    state, restarted = start(3), seat_bot(name, 1, 3)
    bots = [seat_bot("greedy", 0, 3), seat_bot(name, 1, 3)]
    for step, actions in enumerate(joint_actions(state, bots)):
        view = arrives(state.view(1))
        restarted.observe(view)
        if step > 250:
            assert same(state.check(1, restarted.act(view, None)), actions[1])
        state.apply(actions)


def test_greedy_saps_only_enemies_that_it_sees_and_can_afford():
    state, saps = start(1), 0
    params = state.view("full")["params"]
    for actions in joint_actions(state, [seat_bot("greedy", seat, 1) for seat in (0, 1)]):
        units = state.view(0)["units"]
        for slot in np.flatnonzero(actions[0][:, 0] == 5):
            offset = actions[0][slot, 1:]
            assert (units["position"][0, slot] + offset).tolist() in units["position"][1].tolist()
            assert abs(offset).max() <= params["unit_sap_range"]
            assert units["energy"][0, slot] >= params["unit_sap_cost"]
            saps += 1
        state.apply(actions)
    assert saps > 20


def test_random_uses_every_kind_and_every_sap_in_range():
    bot, view = seat_bot("random", 0, unit_sap_range=3), start().view(0)
    rows = np.concatenate([bot.act(view | {"steps": step}, None) for step in range(505)])
    assert abs(np.bincount(rows[:, 0]) / len(rows) - 1 / 6).max() < 0.02
    offsets = {(dx, dy) for kind, dx, dy in rows.tolist() if kind == 5}
    assert offsets == {(dx, dy) for dx in range(-3, 4) for dy in range(-3, 4)}
