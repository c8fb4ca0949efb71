"""The order of the rules. A reset or a step is a program: a list of phases, run in turn.

Any power of two of lanes may share a phase, since within one no lane touches what another writes.
The CPU runs one lane; a GPU runs a warp, with a barrier between phases.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fogline_engines.kernels.device import Array, Device, Launch
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.kernel import DONE, LaneKernel
from fogline_engines.kernels.prefetch import CACHE_LINE, prefetch
from fogline_engines.lux.rules import draws, noise, reset, units, vision, world
from fogline_engines.lux.rules.board import CELLS, TEAMS, UNITS
from fogline_engines.lux.rules.observations import Sight, sight_of
from fogline_engines.lux.rules.records import SCRATCH, STEP_BYTES
from fogline_engines.lux.rules.tables import field_of_nodes
from fogline_engines.lux.training import episode_results as ledger
from fogline_engines.lux.training.episode_results import EpisodeResults

Program = tuple[int, ...]

BEGIN, MOVE, MUSTER, FIGHT, SPAWN_AND_SCORE, CAST_VISION, SENSE = range(7)
LIFT_TILES, DROP_TILES, CLOSE_STEP, OBSERVE = range(7, 11)
#: For hosted games, whose full view shows vision power.
KEEP_POWER = 11
#: For training batches. The first two end the program if the episode is over, and if it is not.
OPEN_STEP, SETTLE, KEEP_FINAL, TAKE_NEXT_SEED, TELL_PARAMETERS = range(12, 17)
DRAW_WORDS, OPEN_EPISODE, FINISH_MAP = range(17, 20)
#: Each of the four noise fields then has three phases: gradients, noise, and its use.
FIRST_LAYER = 20
LAYER_PHASES = range(FIRST_LAYER, FIRST_LAYER + 3 * len(draws.NOISE_SIDES))

_UNITS_ACT = BEGIN, MOVE, MUSTER, FIGHT, SPAWN_AND_SCORE
_LOOK = CAST_VISION, SENSE
_WORLD_TURNS = LIFT_TILES, DROP_TILES, CLOSE_STEP
_NEW_MAP = DRAW_WORDS, OPEN_EPISODE, *LAYER_PHASES, FINISH_MAP

STEP = *_UNITS_ACT, *_LOOK, KEEP_POWER, *_WORLD_TURNS, OBSERVE
SHOW = *_LOOK, KEEP_POWER, OBSERVE
RESET = *_NEW_MAP, *SHOW
BATCH_STEP = OPEN_STEP, *_UNITS_ACT, *_LOOK, *_WORLD_TURNS, OBSERVE, SETTLE, KEEP_FINAL
BATCH_RESET = TAKE_NEXT_SEED, *_NEW_MAP, *_LOOK, OBSERVE, TELL_PARAMETERS


class Memory(NamedTuple):
    """All that a program works on. Hosted games need no real ledger, and batches no `powers`."""

    games: Any
    #: (kind, dx, dy) for each unit of both teams, flat, by row.
    actions: Array
    sights: Sight
    powers: Array
    ledger: EpisodeResults
    tables: Any


def bind(device: Device, program: Program, memory: Memory) -> Launch:
    return device.bind(run_program, device.put(np.array([*program, DONE], np.int64)), memory)


@rule
def _look_ahead(place: int, row: int, arguments: tuple[Array, Memory]) -> None:
    """Fetch the next row while this one's units keep the processor busy.

    What a step must wait for comes first, in small parts: the end of a long burst is not fetched.
    """
    memory = arguments[1]
    sights = memory.sights
    if place == 2:
        prefetch(memory.games, row, STEP_BYTES)
        prefetch(memory.actions, row, 6 * UNITS)
    elif place == 3:
        prefetch(memory.games[row]["relic_weights"], 0, CELLS + CACHE_LINE)
    elif place == 4:
        fields = memory.tables[0]["energy_fields"]
        prefetch(fields, wide(memory.games[row]["energy_field"]) * CELLS, CELLS + CACHE_LINE)
        prefetch(sights.unit_position, row, 4 * TEAMS * UNITS)
        prefetch(sights.unit_energy, row, 2 * TEAMS * UNITS)
        prefetch(sights.units_mask, row, TEAMS * UNITS)
    elif place == 5:
        prefetch(sights.sensor_mask, row, TEAMS * CELLS)
    elif place == 6:
        prefetch(sights.map_energy, row, TEAMS * CELLS)
    elif place == 7:
        prefetch(sights.tile_type, row, TEAMS * CELLS)


@partial(LaneKernel, scratch=SCRATCH, look_ahead=_look_ahead)
def run_program(
    place: int, row: int, lane: int, lanes: int, work: Record, arguments: tuple[Array, Memory]
) -> int:
    program, memory = arguments
    phase, game, goes_on = program[place], memory.games[row], True
    if phase <= KEEP_POWER:
        step_phase(phase, game, memory, row, work, lane, lanes)
    elif phase <= TELL_PARAMETERS:
        goes_on = ledger_phase(phase, game, memory, row, lane, lanes)
    else:
        reset_phase(phase, game, work, lane, lanes)
    return place + 1 if goes_on and program[place + 1] != DONE else DONE


@rule
def step_phase(
    phase: int, game: Record, memory: Memory, row: int, work: Record, lane: int, lanes: int
) -> None:
    tables, orders = memory.tables[0], memory.actions[row]
    # This is UNITS. Were the compiler sure of that, it would unroll loops and not vectorise them.
    count = min(len(orders) // 3, UNITS)
    if phase == BEGIN:
        if lane == 0:
            game["energy_field"] = field_of_nodes(game)
            world.reveal_relics(game, wide(game["steps"]))
        units.clear(game, work, count, lane, lanes)
    elif phase == MOVE:
        units.move(game, orders, work, count, lane, lanes)
        units.aim(game, orders, work, count, lane, lanes)
    elif phase == MUSTER:
        for team in range(lane, TEAMS, lanes):
            units.muster(game, work, team)
    elif phase == FIGHT:
        # Half of the lanes take each team.
        for team in range(lane % TEAMS, TEAMS, min(lanes, TEAMS)):
            units.fight(game, work, tables, team, lane // TEAMS, max(lanes // TEAMS, 1))
    elif phase == SPAWN_AND_SCORE:  # the rules score after the drift, which moves no point tile
        for team in range(lane, TEAMS, lanes):
            units.spawn(game, team)
            world.score(game, work, team)
    elif phase == CAST_VISION:
        vision.cast_vision(game, work, tables, lane, lanes)
    elif phase == SENSE:
        for team in range(TEAMS):
            vision.sense(game, work, memory.sights.sensor_mask[row, team], team, lane, lanes)
    elif phase == LIFT_TILES:
        world.lift_tiles(game, work, lane, lanes)
    elif phase == DROP_TILES:
        world.drop_tiles(game, work, lane, lanes)
    elif phase == CLOSE_STEP:
        if lane == 0:
            world.close_step(game)
    elif phase == OBSERVE:
        for team in range(TEAMS):
            sight = sight_of(memory.sights, row, team)
            vision.observe(game, tables, sight, team, count, lane, lanes)
    else:
        for team in range(TEAMS):
            vision.keep_power(game, work, memory.powers[row, team], team, lane, lanes)


@rule
def ledger_phase(phase: int, game: Record, memory: Memory, row: int, lane: int, lanes: int) -> bool:
    """Tells whether the program goes on."""
    if phase == OPEN_STEP:
        ledger.open_step(game, memory.ledger, row, lane, lanes)
        return not ledger.is_over(game)
    if phase == SETTLE:
        ledger.settle(game, memory.ledger, row, lane, lanes)
        return ledger.is_over(game)
    if phase == KEEP_FINAL:
        ledger.keep_final(memory.sights, memory.ledger, row, lane, lanes)
    elif phase == TELL_PARAMETERS:
        ledger.tell_parameters(game, memory.ledger, row, lane, lanes)
    elif lane == 0:
        ledger.take_next_seed(game, memory.ledger, row)
    return True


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
