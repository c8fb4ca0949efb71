"""The environment, the batch, the adapter and a bot's encoder all give the same arrays."""

import json
import random

import numpy as np
import pytest

from fogline_engines import BadConfig, EngineError, IllegalAction, make_batch
from fogline_engines.adapters import AECEnv
from fogline_engines.core.views import same
from fogline_engines.doudizhu import ENCODINGS, Encoder, Env
from fogline_engines.doudizhu.bots.greedy import ranked
from fogline_engines.doudizhu.rules.play import POSITIONS
from tests.engines.doudizhu.support import play, start

ARRAYS = ("x_no_action", "z", "x_batch", "z_batch")


def over_the_wire(state):
    return json.loads(json.dumps(state.view(state.to_act[0])))


def table_of(obs, row):
    span = slice(*obs["offsets"][row : row + 2])
    return {
        name: array[row if name in ("seat", "x_no_action", "z") else span]
        for name, array in obs.items()
        if name != "offsets"
    }


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_remote_bot_builds_the_arrays_of_the_environment_and_the_batch(encoding):
    options = {"encoding": encoding, "face_up": 21, "objective": "logadp"}
    state, encoder = start(7, face_up=21), Encoder(encoding, seed=7)
    env, batch = Env(seed=7, **options), make_batch("doudizhu", 2, [1, 7], **options)
    obs, batch_obs = env.reset(), batch.reset()
    while state.to_act:
        assert same(obs, encoder.encode(over_the_wire(state)))
        row = table_of(batch_obs, 1)
        assert (POSITIONS[row["seat"]], row["legal"].tolist()) == (obs["position"], obs["legal"])
        for name in ARRAYS:
            ours, padding = np.split(row[name], [obs[name].shape[-1]], axis=-1)
            np.testing.assert_array_equal(ours, obs[name], strict=True)
            assert not padding.any()
        actions = batch.house_actions("random")
        play(state, actions[1])
        obs, rewards, done, _ = env.step(obs["legal_actions"][obs["legal"].index(actions[1])])
        step = batch.step(actions)
        assert step.rewards[1].tolist() == pytest.approx(list(rewards.values()))
        assert step.done[1] == done == (not state.to_act)
    assert tuple(step.scores[1]) == state.standing().scores


def test_the_adapter_gives_the_environments_arrays_and_rewards():
    options = {"encoding": "unified", "objective": "adp", "hidden_fill": "zeros"}
    env, adapter, draws = Env(seed=4, **options), AECEnv("doudizhu", **options), random.Random(0)
    obs, done = env.reset(), False
    adapter.reset(seed=4)
    while not done:
        seen, *_, info = adapter.last()
        assert all(same((seen["observation"] | info)[name], obs[name]) for name in ARRAYS)
        assert np.flatnonzero(seen["action_mask"]).tolist() == obs["legal"] == info["legal"]
        action = draws.choice(obs["legal"])
        adapter.step(action)
        obs, rewards, done, _ = env.step(action)
    assert list(adapter.rewards.values()) == list(rewards.values())


def test_after_bidding_the_landlord_is_encoded_as_seat_0_is_without():
    state = play(start(2, bidding=True, face_up=6), "pass", "bid 3")
    landlord = state.view(0)["landlord"]
    assert landlord != 0
    for _ in range(9):
        play(state, state.legal(state.to_act[0])[-1])
        view = over_the_wire(state)
        turned = view | {"landlord": 0, "to_act": (view["to_act"] - landlord) % 4}
        for field in ("hands", "sizes"):
            turned[field] = view[field][landlord:] + view[field][:landlord]
        for name in ("position", "unified"):
            encoder = Encoder(name, hidden_fill="zeros")
            assert same(encoder.encode(view), encoder.encode(turned))


def test_hidden_rows_are_fresh_fair_noise_that_leaves_the_deals_alone():
    view, encoder = start(face_up=2).view(0), Encoder("unified", seed=0)
    first, second = encoder.encode(view), encoder.encode(view)
    zeros = Encoder("unified", hidden_fill="zeros").encode(view)["z"]
    assert same(first["z"][:9], zeros[:9]) and not zeros[9:].any()
    rows = [*first["z"][9:], *second["z"][9:]]
    assert len({row.tobytes() for row in rows}) == 10
    assert np.mean(rows) == pytest.approx(0.5, abs=0.05)
    assert (first["z_batch"][:, 1:] == first["z"]).all()
    noisy, bare = Env(encoding="unified", seed=1), Env(encoding=None, seed=1)
    deals = [(noisy.reset()["legal"], bare.reset()["legal"]) for _ in range(3)]
    assert all(one == other for one, other in deals) and deals[0] != deals[1]


def test_the_full_view_encodes_as_the_movers_own():
    state, encoder = start(), Encoder("unified", hidden_fill="zeros")
    play(state, state.default_action(0))
    assert same(encoder.encode(state.view("full")), encoder.encode(state.view(1)))
    for view in (state.view(0), state.view("public"), start(bidding=True).view(0)):
        with pytest.raises(EngineError, match=r"to play|card play only"):
            encoder.encode(view)


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ({"objective": "WP"}, "wp, adp, logadp"),
        ({"encoding": "general_legacy"}, "encoding must be one of"),
        ({"face_up": 32}, "31"),
        ({"hidden_fill": "ones"}, "one of noise, zeros"),
    ],
)
def test_bad_options_are_refused_everywhere(option, cause):
    with pytest.raises(BadConfig, match=cause):
        Env(**option)
    with pytest.raises(BadConfig, match=cause):
        make_batch("doudizhu", 1, **option)
    with pytest.raises(BadConfig, match=cause):
        AECEnv("doudizhu", **({"config": option} if "face_up" in option else option))


def test_the_adapter_refuses_bidding():
    with pytest.raises(BadConfig, match="bidding must be off"):
        AECEnv("doudizhu", config={"bidding": True})


def test_the_environment_refuses_cleanly():
    env = Env(encoding=None, seed=0)
    with pytest.raises(IllegalAction, match="call reset"):
        env.step(1)
    obs = env.reset()
    with pytest.raises(IllegalAction, match="cannot pass"):
        env.step([])
    while obs:
        obs, *_ = env.step(list(reversed(obs["legal_actions"][-1])))
    with pytest.raises(IllegalAction, match="call reset"):
        env.step(0)


def test_a_batch_goes_on_to_episodes_that_a_host_would_deal_and_its_greedy_is_the_hosts():
    batch = make_batch("doudizhu", 3, encoding="general_compressed", expand=False)
    obs, ended = batch.reset(), 0
    states = [start(seed) for seed in batch.seeds()]
    encoder = Encoder("general_compressed")
    while ended < 4:
        actions = batch.house_actions("greedy")
        for row, state in enumerate(states):
            view, table = over_the_wire(state), table_of(obs, row)
            expected = encoder.encode(view)
            assert same(table["z"], expected["z"])
            assert same(table["action"], expected["z_batch"][:, 0])
            assert actions[row] == ranked(view, expected["legal"])[0]
            play(state, actions[row])
        step = batch.step(actions)
        for row in np.flatnonzero(step.done):
            assert step.final_obs["seat"][row] == len(states[row].view(0)["history"]) % 4
            assert step.final_obs["z"][row, 3:7].any() and not obs["z"][row, 3:7].any()
            states[row], ended = start(batch.seeds()[row]), ended + 1


def test_one_bad_action_stops_the_whole_step():
    batch = make_batch("doudizhu", 4, encoding=None)
    legal = batch.reset()["legal"].copy()
    for bad, cause in ((0, "you lead"), (9079, "not in your hand"), (-1, "not -1"), (2**40, "id")):
        actions = batch.house_actions("random").astype(np.int64)
        actions[2] = bad
        with pytest.raises(IllegalAction, match=f"row 2: .*{cause}"):
            batch.step(actions)
    assert same(batch.restore(batch.snapshot())["legal"], legal)


def test_threads_and_snapshots_change_nothing():
    def run(batch, steps):
        for _ in range(steps):
            step = batch.step(batch.house_actions("random"))
        return {name: array.copy() for name, array in step.obs.items()}

    options = {"encoding": "unified_compressed", "expand": False}
    alone, threaded = (make_batch("doudizhu", 70, threads=n, **options) for n in (1, 2))
    alone.reset(), threaded.reset()
    assert same(run(alone, 100), run(threaded, 100))
    snapshot = alone.snapshot()
    expected = run(alone, 40)
    alone.restore(snapshot)
    assert same(run(alone, 40), expected)


def test_without_auto_reset_a_finished_table_waits():
    batch = make_batch("doudizhu", 8, encoding="position", auto_reset=False)
    obs, total = batch.reset(), np.zeros((8, 4))
    assert not batch.house_actions("random", seat=1).any()
    while len(obs["legal"]):
        step = batch.step(batch.house_actions("random"))
        total += step.rewards
    assert step.done.all() and (np.sign(total) == np.sign(step.scores)).all()
    assert 0.79 < abs(total).min() <= abs(total).max() < 1
    assert np.flatnonzero(np.diff(batch.reset([5])["offsets"])).tolist() == [5]
