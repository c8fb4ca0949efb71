"""A copy or a pickle goes on exactly as the original, and leaves it alone."""

import copy
import pickle
import subprocess
import sys
from functools import partial

import cloudpickle
import numpy as np
import pytest

from fogline_client import Bot
from fogline_engines import EngineError, make_batch
from fogline_engines.adapters import AECEnv, GymEnv, OpponentPool, ParallelEnv, make_vector_env
from tests.engines.adapters.environments import GAMES, alike, fixed_policy
from tests.harness import ROOT


def unpickled(thing):
    return pickle.loads(pickle.dumps(thing))


def seated(make, game, **extra):
    env = make(game, **GAMES[game] | extra)
    return env, env.reset(seed=1)[0]


def unseated(make, game):
    env = make(game, **{k: v for k, v in GAMES[game].items() if k not in ("seat", "opponents")})
    return env, (env.reset(seed=1) or [None])[0]


def started_batch(game):
    batch = make_batch(game, 2, seed=1, threads=2, **GAMES[game].get("config", {}))
    return batch, batch.reset()


def step_single(env, observation):
    answer = env.step(fixed_policy(observation))
    return (env.reset()[0], answer) if answer[2] or answer[3] else answer


def step_vector(envs, observations):
    return envs.step(fixed_policy(observations))


def step_parallel(env, observations):
    answer = env.step({agent: fixed_policy(each) for agent, each in observations.items()})
    return answer if env.agents else (env.reset()[0], answer)


def step_in_turns(env, _):
    observation, _, terminated, truncated, _ = answer = env.last()
    env.step(None if terminated or truncated else fixed_policy(observation))
    if not env.agents:
        env.reset()
    return answer


def step_batch(batch, _):
    name = "greedy" if "greedy" in batch.house_bots else batch.house_bots[0]
    step = vars(batch.step(batch.house_actions(name)))
    return None, copy.deepcopy(step), tuple(seed.hex for seed in batch.seeds())


KINDS = {
    "single": (partial(seated, GymEnv), step_single),
    "vector": (partial(seated, partial(make_vector_env, n=2)), step_vector),
    "parallel": (partial(unseated, ParallelEnv), step_parallel),
    "turns": (partial(unseated, AECEnv), step_in_turns),
    "batch": (started_batch, step_batch),
}


def play(step, env, observation, steps=12):
    answers = [(observation,)]
    for _ in range(steps):
        answers.append(step(env, answers[-1][0]))
    return tuple(answers[1:])


def under_way(kind, game):
    start, step = KINDS[kind]
    env, observation = start(game)
    return step, env, play(step, env, observation, 3)[-1][0]


@pytest.mark.slow_except("single-doudizhu", "single-lux", "batch-lux", "vector-stage")
@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize("kind", KINDS)
def test_a_copy_goes_on_as_the_original(kind, game):
    step, env, observation = under_way(kind, game)
    deep = copy.deepcopy(env)
    twins = deep, unpickled(env), copy.deepcopy(unpickled(deep))
    futures = [play(step, twin, observation) for twin in twins]
    expected = play(step, *under_way(kind, game)[1:])
    assert all(alike(future, expected) for future in (*futures, play(step, env, observation)))


@pytest.mark.slow
def test_a_pickle_goes_on_in_another_process():
    cases = [under_way(kind, game) for kind in ("single", "vector", "batch") for game in GAMES]
    code = f"""
import pickle, sys
from {__name__} import play
sys.stdout.buffer.write(pickle.dumps([play(*case) for case in pickle.load(sys.stdin.buffer)]))
"""
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, input=pickle.dumps(cases), capture_output=True, cwd=ROOT)
    assert done.returncode == 0, done.stderr.decode()
    assert alike(tuple(pickle.loads(done.stdout)), tuple(play(*case) for case in cases))


@pytest.mark.parametrize("make", [GymEnv, partial(make_vector_env, n=3)])
def test_opponents_are_copied_with_their_memories_and_their_pool(make):
    class Alternates(Bot):
        def start(self, match):
            self.memory = np.zeros(4, int)
            self.count = self.memory[2:3]

        def act(self, turn):
            self.count += 1
            return int(self.memory.sum()) // 2 % 2

    pool = OpponentPool({"random": 1})
    pool.add("bot", Alternates, 4)
    pool.add("function", lambda observations: fixed_policy(observations))
    step = step_single if make is GymEnv else step_vector
    env, observation = seated(make, "pennies", opponents=pool, seats=3)
    observation = step(env, observation)[0]
    (deep, own_pool), pickled = copy.deepcopy((env, pool)), pickle.loads(cloudpickle.dumps(env))
    expected = play(step, env, observation, 30)
    assert alike(play(step, deep, observation, 30), expected)
    assert alike(play(step, pickled, observation, 30), expected)
    own_pool.weights.clear()
    env.reset()
    with pytest.raises(EngineError, match="no member"):
        deep.reset()


@pytest.mark.parametrize("game", GAMES)
def test_a_copy_of_a_batch_that_has_not_started_has_not_either(game):
    batch = make_batch(game, 2, seed=3)
    twin = unpickled(batch)
    with pytest.raises(EngineError, match="call reset"):
        twin.seeds()
    assert alike(twin.reset(), batch.reset())


def test_a_copy_draws_the_same_pictures():
    env, _ = seated(GymEnv, "stage", render_mode="rgb_array")
    assert np.array_equal(unpickled(env).render(), env.render())
