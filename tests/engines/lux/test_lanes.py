"""The rules give the same bytes in plain Python, shared among 32 lanes in any order.

That is how a GPU may run them, and how the CUDA simulator does.
"""

import numpy as np
import pytest

from fogline_engines.lux import phases
from fogline_engines.lux.greedy_bot import PHASE_COUNT, greedy_on_cpu, greedy_phase
from fogline_engines.lux.random_bot import act_randomly, random_on_cpu
from fogline_engines.lux.tables import host_tables
from tests.engines.lux.support import RULE_SETS, play_batch

LANES = 32
ROW = np.zeros(1, dtype=np.int64)

pytestmark = pytest.mark.filterwarnings("error")  # NumPy warns when a narrow integer overflows


def shuffled_lanes(seed):
    return np.random.default_rng(seed).permutation(LANES).tolist()


def run_in_lanes(rows, program):
    game, orders, work, tables = rows.games[0], rows.orders[0], rows.works[0], host_tables()[0]
    for phase in program.tolist():
        for lane in shuffled_lanes(phase):
            if phase <= phases.OBSERVE:
                phases.step_phase(phase, game, orders, rows.sights[0], work, tables, lane, LANES)
            else:
                phases.reset_phase(phase, game, rows.drafts[0], lane, LANES)


@pytest.mark.parametrize("rules", RULE_SETS)
def test_steps_and_a_reset(rules):
    """From mid-battle, through drifts and the end of a match, with junk in the scratch records."""
    (lanes, _), (alone, _) = (play_batch(1, ["greedy"] * 2, 80, rules=rules) for _ in range(2))
    rng = np.random.default_rng(0)
    for program in [phases.STEP] * 23 + [phases.RESET, phases.STEP]:
        actions = rng.integers([0, -3, -3], [6, 4, 4], (2, 16, 3))
        lanes.actions[0] = alone.actions[0] = actions
        for scratch in (lanes.works.view(np.uint8), lanes.drafts.view(np.uint8)):
            scratch[:] = rng.integers(256, size=len(scratch))
        run_in_lanes(lanes, program)
        alone.run(program, ROW)
        assert lanes.games == alone.games
        assert (lanes.sights == alone.sights).all()


@pytest.mark.parametrize("steps", [20, 70, 170])
def test_house_bots(steps):
    rows, (greedy, random) = play_batch(1, ["greedy", "random"], steps)
    (in_lanes, alone), sights = np.zeros((2, 1, 48), np.int16), rows.sights[0]
    twin = greedy.copy()
    for phase in range(PHASE_COUNT):
        for lane in shuffled_lanes(phase):
            greedy_phase(phase, twin[0], sights[0], in_lanes[0], lane, LANES)
    greedy_on_cpu(0, PHASE_COUNT, greedy, sights[:1], alone)
    assert twin == greedy
    assert alone.any() and np.array_equal(in_lanes, alone)

    for lane in shuffled_lanes(0):
        act_randomly(random[0], sights[1], in_lanes[0], lane, LANES)
    random_on_cpu(random, sights[1:], alone)
    assert np.array_equal(in_lanes, alone)
