"""The engine against episodes recorded from the official one."""

import numpy as np

from fogline_engines.lux.kernels import phases
from fogline_engines.lux.kernels.layout import SCRATCH
from fogline_engines.lux.rules import draws
from fogline_engines.lux.state import LuxState
from tests.engines.lux.traces import (
    ROW,
    assert_equals_trace,
    load_chance,
    load_first_state,
    open_trace,
)
from tests.vectors import each_vector


@each_vector("lux")
def test_episode_equals_trace(path):
    """Once with the actions as recorded, and once with them in their stored form."""
    for stored in (False, True):
        trace, episodes = open_trace(path)
        load_first_state(trace, episodes)
        state = LuxState(episodes, 0)
        assert_equals_trace(episodes, trace, 0)
        for step, actions in enumerate(trace["actions"]):
            load_chance(trace, episodes, step)
            state.apply(
                {
                    seat: state.check(seat, action) if stored else action
                    for seat, action in enumerate(actions)
                }
            )
            assert_equals_trace(episodes, trace, step + 1)
            assert list(state.standing().scores) == trace["reward"][step].tolist()
            # An episode only ever ends by running out of steps.
            assert not trace["terminated"][step]
            assert (not state.to_act) == trace["truncated"][step]
        assert not state.to_act


@each_vector("lux")
def test_the_traces_noise_draws_give_the_traces_map(path):
    trace, episodes = open_trace(path)
    episode, scratch = episodes.records[0], np.zeros(1, SCRATCH)[0]
    words = scratch["words"]
    layers = ("gen_nebula", "gen_asteroid", "gen_relic", "gen_energy")
    for name, first in zip(layers, draws.NOISE_WORDS, strict=True):
        words[first : first + trace[name].size] = trace[name].ravel().astype(float) * 2**32
    words[draws.PATTERN_WORDS :][:75] = np.where(trace["relic_configs"][:3].ravel(), 0, 2**31)
    for phase in (phases.START_EPISODE, *phases.LAYER_PHASES):
        phases.reset_phase(phase, episode, scratch, 0, 1)
    episode["relic_schedule"] = trace["relic_schedule"][:3]
    episodes.run((phases.FINISH_MAP, *phases.SHOW), ROW)

    assert_equals_trace(episodes, trace, 0)
    assert np.array_equal([episode["relic_x"], episode["relic_y"]], trace["relic_nodes"].T)
    assert np.array_equal(episode["relic_configs"], trace["relic_configs"].ravel())
    assert np.array_equal(episode["relic_weights"], trace["relic_weights"].ravel())
