"""OpenSpiel's tensors in the adapters, and its policies and bots in a seat."""

import copy
import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python import policy as policies

from fogline_client import Match, Turn
from fogline_client.openspiel import PolicyBot, SeatState, SpielBot
from fogline_engines import BadConfig, Seed, get_game, make_batch
from fogline_engines.adapters import AECEnv, GymEnv, make_vector_env
from fogline_engines.core.views import same
from fogline_engines.training.episodes import Episodes


@pytest.mark.parametrize(
    ("name", "options", "theirs"),
    [
        ("leduc_poker", {}, "information_state_tensor"),
        ("leduc_poker", {"tensor": "observation"}, "observation_tensor"),
        ("hanabi", {}, "observation_tensor"),
        ("goofspiel", {}, "information_state_tensor"),
    ],
)
def test_observations_are_openspiels_tensors_and_rewards_add_up_to_its_returns(
    name, options, theirs
):
    episodes, earned = Episodes(f"openspiel.{name}", **options), np.zeros(2)
    episodes.reset(5)
    while not episodes.over:
        for seat in episodes.undecided:
            seen, state = episodes.observation(seat), episodes.state.spiel
            assert seen["observation"].tolist() == getattr(state, theirs)(seat)
            assert seen["action_mask"].tolist() == state.legal_actions_mask(seat)
            episodes.choose(seat, episodes.legal(seat)[-1 - seat])
        earned += episodes.step()
    assert earned.tolist() == episodes.state.spiel.returns()


def test_a_missing_tensor_is_refused():
    with pytest.raises(BadConfig, match="no information_state tensor; it has observation"):
        Episodes("openspiel.hanabi", tensor="information_state")
    with pytest.raises(BadConfig, match="has no tensors"):
        GymEnv("openspiel.cribbage")


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda it: pickle.loads(pickle.dumps(it))])
@pytest.mark.parametrize("name", ["leduc_poker", "goofspiel"])
def test_a_copy_of_an_environment_goes_on_as_the_original(name, copied):
    def rest_of(env, seen):
        steps = []
        while not steps or not steps[-1][2]:
            seen, *told, _ = env.step(np.flatnonzero(seen["action_mask"])[-1])
            steps.append((seen["observation"].tolist(), *told))
        return steps

    env = GymEnv(f"openspiel.{name}", seat=1, config={"players": 3})
    first, _ = env.reset(seed=3)
    assert rest_of(copied(env), first) == rest_of(env, first)


def test_a_batch_and_a_vector_play_as_single_environments_do():
    batch = make_batch("openspiel.kuhn_poker", 4, players=3)
    assert batch.obs["observation"].shape == (4, 3, 17)
    batch.reset()
    for _ in range(3):
        step = batch.step(np.ones((4, 3), np.int64))
    assert step.done.all() and np.sort(step.rewards).tolist() == [[-2, -2, 4]] * 4
    seen, _ = make_vector_env("openspiel.hanabi", 2).reset(seed=5)
    alone, _ = GymEnv("openspiel.hanabi").reset(seed=6)
    assert seen["observation"][1].tolist() == alone["observation"].tolist()


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_adapters_pass_their_libraries_own_tests():
    from gymnasium.utils.env_checker import check_env
    from pettingzoo.test import api_test

    api_test(AECEnv("openspiel.holdem", seats=3), num_cycles=30)
    check_env(GymEnv("openspiel.liars_dice"), skip_render_check=True)


def play(name, bots, seed=0, **options):
    """As the SDK drives them. Gives the final state."""
    game = get_game(f"openspiel.{name}")
    state = game.start(game.read_config(options), Seed.of(seed), [None] * len(bots))
    matches = [Match("m", game.name, seat, [], {}, {}, "") for seat in range(len(bots))]
    seen = [None] * len(bots)
    for bot, match in zip(bots, matches, strict=True):
        bot.seed = seed
        bot.start(match)
    while to_act := state.to_act:
        for seat, bot in enumerate(bots):
            if not same(view := state.view(seat), seen[seat]):
                bot.observe(view)
            seen[seat] = view
        turns = {s: Turn(matches[s], 0, seen[s], [*state.legal(s)], 0, 0) for s in to_act}
        for seat in to_act if "state" in seen[0] else ():
            assert bots[seat].state(turns[seat]).history() == state.spiel.history()
        state.apply({seat: state.check(seat, bots[seat].act(turns[seat])) for seat in to_act})
    return state


class Uniform(PolicyBot):
    def policy(self, game):
        return policies.UniformRandomPolicy(game)


class Tabular(PolicyBot):
    def policy(self, game):
        return policies.TabularPolicy(game)


class Searcher(SpielBot):
    def bot(self, game, seat):
        evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
        return pyspiel.MCTSBot(game, evaluator, 2.0, 500, 10, True, 0, False)


class Resampler(SpielBot):
    needs_real_state = True

    def bot(self, game, seat):
        evaluator = pyspiel.RandomRolloutEvaluator(1, 0)
        return pyspiel.ISMCTSBot(0, evaluator, 4.0, 100)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("hearts", {}),
        ("goofspiel", {}),
        ("goofspiel", {"imp_info": True}),
        ("pig", {"winscore": 9}),
    ],
)
def test_a_policy_plays_from_its_views_alone(name, options):
    seats = get_game(f"openspiel.{name}").seats.default
    assert play(name, [Uniform() for _ in range(seats)], **options).spiel.is_terminal()


def test_tabular_policies_and_searching_bots_play():
    assert play("kuhn_poker", [Tabular(), Tabular()]).spiel.is_terminal()
    assert play("leduc_poker", [Resampler(), Resampler()]).spiel.is_terminal()
    results = [play("tic_tac_toe", [Searcher(), Uniform()], seed) for seed in range(4)]
    assert sum(state.standing().scores[0] for state in results) >= 3


def test_a_stand_in_tells_nothing_of_another_seat():
    game = get_game("openspiel.kuhn_poker")
    view = game.start(game.config_model(), Seed.of(0), [None] * 2).view(0)
    with pytest.raises(LookupError, match="seat 0 is not told what seat 1 sees"):
        SeatState(pyspiel.load_game(view["game"]), 0, view).information_state_string(1)
