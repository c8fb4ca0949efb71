"""The luxai-s3 half of `lux_speed.py`, which runs it in luxai-s3's own environment.

It gives the reference its fastest form that still returns observations: one compiled call for a
whole batch, and a separate reset once an episode. (Its `auto_reset` makes a new map every step.)
"""

import json
import sys
import time

import jax
import numpy as np
from luxai_s3.env import LuxAIS3Env
from luxai_s3.params import EnvParams, env_params_ranges

EPISODE_STEPS = 505
SECONDS = 2


def cpu_seconds(call):
    """The median over repeated calls. JAX does the same work whatever an episode's state."""
    taken = []
    while len(taken) < 3 or sum(taken) < SECONDS:
        started = time.process_time()
        jax.block_until_ready(call())
        taken.append(time.process_time() - started)
    return float(np.median(taken))


def measure(n):
    env, rng = LuxAIS3Env(auto_reset=False), np.random.default_rng(0)
    drawn = {name: rng.choice(values, n) for name, values in env_params_ranges.items()}
    params = jax.vmap(lambda each: EnvParams(**each))(drawn)
    keys = jax.random.split(jax.random.key(0), n)
    orders = rng.integers([0, -7, -7], [6, 8, 8], (2, n, 16, 3)).astype(np.int16)
    actions = jax.device_put({"player_0": orders[0], "player_1": orders[1]})
    spread = jax.vmap
    if n == 1:  # one episode is faster without a batch axis
        params, keys, actions = jax.tree.map(lambda array: array[0], (params, keys, actions))
        spread = lambda function: function  # noqa: E731

    reset = jax.jit(spread(env.reset)).lower(keys, params).compile()
    _, state = reset(keys, params)
    play = jax.jit(spread(lambda *arguments: env.step(*arguments)[:5]))
    state = play(keys, state, actions, params)[1]
    step = play.lower(keys, state, actions, params).compile()

    seconds = cpu_seconds(lambda: step(keys, state, actions, params))
    seconds += cpu_seconds(lambda: reset(keys, params)) / EPISODE_STEPS
    memory = step.memory_analysis()
    held = memory.argument_size_in_bytes + memory.output_size_in_bytes + memory.temp_size_in_bytes
    return {"rate": n / seconds, "bytes": held / n}


if __name__ == "__main__":
    print(json.dumps(measure(int(sys.argv[1]))))
