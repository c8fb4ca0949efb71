"""States go on in a batch as they would alone, and misuse of any of this is explained."""

import copy
import pickle
from itertools import islice

import numpy as np
import pytest

from fogline_engines import BadConfig, EngineError, Seed, get_game, make_batch
from tests.engines.search.support import followed
from tests.engines.stage.support import TESTER, starter_with

OPTIONS = {"doudizhu": {}, "stage": {"opponent": None}, "pennies": {}}


def midway(name, steps=9, **options):
    return next(islice(followed(name, **options), steps, None))


@pytest.mark.parametrize("name", OPTIONS)
def test_a_loaded_state_is_observed_as_the_row_that_played_up_to_it(name):
    played, loaded = (make_batch(name, 1, seed, **OPTIONS[name]) for seed in (1, 2))
    game = get_game(name)
    played.reset()
    state = game.start(game.config_model(), played.seeds()[0], [None] * played.seats)
    for _ in range(7):
        played.step(actions := played.house_actions("random"))
        state.apply(dict(zip(state.to_act, np.ravel(actions).tolist(), strict=True)))
    np.testing.assert_equal(loaded.load(state), played.obs)
    done = False
    while not done:
        actions = played.house_actions("random")
        expected, step = played.step(actions), loaded.step(actions)
        np.testing.assert_equal([step.scores, step.rewards], [expected.scores, expected.rewards])
        done = expected.done[0]
    assert step.done[0]


@pytest.mark.parametrize("name", OPTIONS)
def test_only_the_named_rows_change_and_copies_roll_out_differently(name):
    batch, twin = (make_batch(name, 40, auto_reset=False, **OPTIONS[name]) for _ in range(2))
    batch.reset(), twin.reset()
    state, _ = midway(name)
    before = state.view("full")
    batch.load(state, range(1, 40))
    for each in (batch, twin):
        while not (step := each.step(each.house_actions("random"))).done.all():
            pass
        each.scores = step.scores
    assert batch.scores[0].tolist() == twin.scores[0].tolist()
    assert len(np.unique(batch.scores[1:], axis=0)) > 1
    assert state.view("full") == before


@pytest.mark.parametrize(
    ("name", "options"), [*OPTIONS.items(), ("hexwar", {"max_episode_steps": 6})]
)
def test_samples_are_played_out_in_a_batch(name, options):
    config = options if name == "hexwar" else {}
    _, determinizer = midway(name, 3, **config)
    batch = make_batch(name, 2, auto_reset=False, **options)
    batch.load(map(determinizer.sample, range(2)))
    assert any(batch.step(batch.house_actions("random")).done.all() for _ in range(1000))


@pytest.mark.parametrize("name", [*OPTIONS, "hexwar"])
def test_a_pickled_or_copied_sample_goes_on_as_a_clone(name):
    sample = midway(name)[1].sample(0)
    copies = sample.clone(), copy.deepcopy(sample), pickle.loads(pickle.dumps(sample))
    for state in copies * 4:
        state.apply({seat: state.legal(seat)[-1] for seat in state.to_act})
    clone, *others = (state.view("full") for state in copies)
    assert others == [clone, clone] and clone != sample.view("full")


def test_dou_dizhus_landlord_is_put_in_seat_0():
    state, _ = midway("doudizhu", 12, seed=1, bidding=True, bomb_quota=True)
    landlord = state.view(0)["landlord"]
    assert landlord
    batch = make_batch("doudizhu", 1, encoding=None, auto_reset=False)
    obs = batch.load([state])
    while state.to_act:
        [seat], [action] = state.to_act, batch.house_actions("greedy")
        assert (obs["seat"][0] + landlord) % 4 == seat and obs["legal"].tolist() == state.legal(
            seat
        )
        state.apply({seat: action})
        step = batch.step([action])
    assert (
        np.sign(np.roll(step.scores[0], landlord)).tolist()
        == np.sign(state.standing().scores).tolist()
    )


def test_stages_next_episode_has_the_batchs_own_decks():
    batch, twin = (make_batch("stage", 1, opponent=None) for _ in range(2))
    batch.load(midway("stage", setups=("Rivals", "Chorus"))[0])
    twin.reset()
    np.testing.assert_equal(batch.reset(), twin.reset())


def over(name):
    return list(followed(name))[-1][0]


@pytest.mark.parametrize(
    ("name", "states", "cause"),
    [
        ("pennies", lambda: [midway("pennies")[0]] * 2, "2 states do not fit 3 rows"),
        ("pennies", lambda: over("pennies"), "state 0 cannot be loaded: its match is over"),
        ("pennies", lambda: midway("pennies", rounds=20)[0], "seats=5 and rounds=20"),
        ("pennies", lambda: {"round": 1}, "not a state of Pennies"),
        ("doudizhu", lambda: midway("pennies")[0], "not a state of Dou Dizhu"),
        ("doudizhu", lambda: midway("doudizhu", 0, bidding=True)[0], "bidding is not over"),
        ("doudizhu", lambda: midway("doudizhu", face_up=3)[0], "face_up=3"),
        ("stage", lambda: None, "not a state of Stage"),
        ("stage", lambda: midway("stage", 0, force_start_order=1)[0], "opponent=None"),
        ("stage", lambda: midway("stage", 0, turn_limit=5)[0], "turn_limit=5"),
        ("stage", lambda: midway("stage", 0, cards=starter_with())[0], "other cards"),
    ],
)
def test_a_state_that_does_not_fit_is_refused_and_no_row_changes(name, states, cause):
    batch = make_batch(name, 3)
    batch.reset()
    seeds = batch.seeds()
    with pytest.raises(BadConfig, match=cause):
        batch.load(states())
    assert batch.seeds() == seeds


@pytest.mark.parametrize("name", [*OPTIONS, "hexwar"])
def test_misuse_of_a_determinizer_is_explained(name):
    game = get_game(name)
    config = game.public_config(game.config_model())
    state, determinizer = midway(name, 12)
    with pytest.raises(EngineError, match=r"call observe\(view\) first"):
        game.determinizer(config, 0).sample(0)
    for viewer in (1, "public", "full"):
        with pytest.raises(EngineError, match="not seat 0's view"):
            determinizer.observe(state.view(viewer))
    with pytest.raises(EngineError, match="make a determinizer for each match"):
        determinizer.observe(midway(name, 0)[0].view(0))
    for junk in (None, {}, state):
        with pytest.raises(EngineError, match=r"this is not .*view"):
            determinizer.observe(junk)
    with pytest.raises(BadConfig, match="seat must be a whole number"):
        game.determinizer(config, 64)
    with pytest.raises(BadConfig, match="a seed is"):
        determinizer.sample(-1)
    assert determinizer.sample(Seed.of(5)).view("full") == determinizer.sample(5).view("full")


def test_a_determinizer_explains_a_config_that_is_not_the_matchs():
    hexwar, stage = get_game("hexwar"), get_game("stage")
    for config in ({}, hexwar.config_model()):
        with pytest.raises(BadConfig, match="takes the public config"):
            hexwar.determinizer(config, 0)
    state, _ = midway("stage", 0, cards=starter_with(), pool=True, pool_members=[TESTER])
    with pytest.raises(BadConfig, match="cards that the config lacks"):
        stage.determinizer({}, 0).observe(state.view(0))
