"""The order of the rules. A reset or a step is a program: a list of phases, run in turn.

Any power of two of lanes may share a phase, since within one no lane touches what another writes.
The CPU runs one lane; a GPU runs a warp, with a barrier between phases.
"""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.jit import Record, cpu_kernel, rule, wide
from fogline_engines.lux import draws, noise, reset, units, vision, world
from fogline_engines.lux.board import TEAMS
from fogline_engines.lux.tables import field_of_nodes

Program = NDArray[np.int64]

BEGIN, MOVE, MUSTER, FIGHT, SPAWN_AND_SCORE, CAST_VISION, SENSE = range(7)
LIFT_TILES, DROP_TILES, CLOSE_STEP, OBSERVE = range(7, 11)
DRAW_WORDS, OPEN_EPISODE, FINISH_MAP = range(11, 14)
#: Each of the four noise fields then has three phases: gradients, noise, and its use.
FIRST_LAYER = 14
LAYER_PHASES = range(FIRST_LAYER, FIRST_LAYER + 3 * len(draws.NOISE_SIDES))


def program(*phases: int) -> Program:
    return np.array(phases, dtype=np.int64)


STEP = program(*range(BEGIN, OBSERVE + 1))
RESET = program(DRAW_WORDS, OPEN_EPISODE, *LAYER_PHASES, FINISH_MAP, CAST_VISION, SENSE, OBSERVE)


@rule
def step_phase(
    phase: int,
    game: Record,
    orders: Record,
    sights: Record,
    work: Record,
    tables: Record,
    lane: int,
    lanes: int,
) -> None:
    if phase == BEGIN:
        if lane == 0:
            game["energy_field"] = field_of_nodes(game)
            world.reveal_relics(game, wide(game["steps"]))
        units.clear(game, work, lane, lanes)
    elif phase == MOVE:
        units.move(game, orders, lane, lanes)
    elif phase == MUSTER:
        for team in range(lane, TEAMS, lanes):
            units.muster(game, orders, work, team)
    elif phase == FIGHT:
        units.fight(game, work, tables, lane, lanes)
    elif phase == SPAWN_AND_SCORE:  # the rules score after the drift, which moves no point tile
        for team in range(lane, TEAMS, lanes):
            units.spawn(game, team)
            world.score(game, work, team)
    elif phase == CAST_VISION:
        vision.cast_vision(game, work, tables, lane, lanes)
    elif phase == SENSE:
        for team in range(TEAMS):
            vision.sense(game, work, sights[team], team, lane, lanes)
    elif phase == LIFT_TILES:
        world.lift_tiles(game, work, lane, lanes)
    elif phase == DROP_TILES:
        world.drop_tiles(game, work, lane, lanes)
    elif phase == CLOSE_STEP:
        if lane == 0:
            world.close_step(game)
    else:
        for team in range(TEAMS):
            vision.observe(game, tables, sights[team], team, lane, lanes)


@rule
def reset_phase(phase: int, game: Record, draft: Record, lane: int, lanes: int) -> None:
    if phase == DRAW_WORDS:
        draws.draw_reset_words(game, draft, lane, lanes)
    elif phase == OPEN_EPISODE:
        reset.open_episode(game, draft, lane, lanes)
    elif phase == FINISH_MAP:
        if lane == 0:
            reset.finish_map(game)
    else:
        layer, stage = (phase - FIRST_LAYER) // 3, (phase - FIRST_LAYER) % 3
        side = draws.NOISE_SIDES[layer]
        if stage == 0:
            noise.aim_gradients(draft, draws.NOISE_WORDS[layer], side, lane, lanes)
        elif stage == 1:
            noise.fill_noise(draft, side, lane, lanes)
        else:
            reset.shape_map(game, draft, layer, lane, lanes)


@cpu_kernel
def run_on_cpu(
    phases: Program,
    rows: NDArray[np.int64],
    games: Record,
    orders: Record,
    sights: Record,
    works: Record,
    drafts: Record,
    tables: Record,
) -> None:
    """Run a program on some rows of a batch, which have a work record each or share one."""
    for row in rows:
        game, work = games[row], works[min(row, len(works) - 1)]
        for phase in phases:
            if phase <= OBSERVE:
                step_phase(phase, game, orders[row], sights[row], work, tables[0], 0, 1)
            else:
                reset_phase(phase, game, drafts[0], 0, 1)
