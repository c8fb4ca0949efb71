"""The rules as phases. A step or a reset is a schedule: a list of phases that one kernel runs.

Any power of two of lanes may share a phase, since within one no lane touches what another writes.
The CPU runs one lane; a GPU runs a warp, with a barrier between phases.
"""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fogline_engines.kernels.device import Array, Device, Launch
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.kernel import DONE, LaneKernel
from fogline_engines.kernels.prefetch import CACHE_LINE, prefetch
from fogline_engines.lux.kernels import episode_results, reset, step
from fogline_engines.lux.kernels.episode_results import EpisodeResults
from fogline_engines.lux.kernels.layout import SCRATCH, STEP_BYTES
from fogline_engines.lux.kernels.observations import Observation, copy_values, observation_of
from fogline_engines.lux.kernels.vision import keep_power, observe, sense, sum_vision
from fogline_engines.lux.rules import combat, draws, energy, scoring, units, vision, world
from fogline_engines.lux.rules.board import CELLS, SIZE, TEAMS, UNITS
from fogline_engines.lux.rules.generation import finish_map
from fogline_engines.lux.rules.step import STEP_ORDER

Schedule = tuple[int, ...]

CLEAR, MOVE, TALLY, FIGHT, SPAWN, SUM_VISION, SENSE, DRIFT, SCORE, END_STEP, OBSERVE = range(11)
#: For hosted episodes: these fill in the `STEP_DETAILS` that the full view shows.
_DETAILS = KEEP_SAPS, KEEP_POWER = range(11, 13)
#: For batches. The first ends the schedule if the episode is over, and the second if it is not.
CLEAR_REWARDS, GIVE_REWARDS, KEEP_FINAL, TAKE_NEXT_SEED, TELL_PARAMETERS = range(13, 18)
DRAW_WORDS, START_EPISODE, FINISH_MAP = range(18, 21)
#: Each of the four noise fields then has three phases: gradients, noise, and its use.
FIRST_LAYER = 21
LAYER_PHASES = range(FIRST_LAYER, FIRST_LAYER + 3 * len(draws.NOISE_SIDES))

#: The phases that carry out each rule. Rules share one where they need no barrier between them.
_PHASES_OF: dict[Callable[..., Any], Schedule] = {
    energy.update_field: (CLEAR,),
    world.reveal_relics: (CLEAR,),
    units.clear: (CLEAR,),
    units.move: (MOVE,),
    combat.aim_sap: (MOVE, KEEP_SAPS),
    combat.pay_for_sap: (TALLY, FIGHT),
    combat.suffer_saps: (FIGHT,),
    combat.collide: (FIGHT,),
    combat.void: (FIGHT,),
    units.recharge: (FIGHT,),
    units.spawn: (SPAWN,),
    vision.sense: (SUM_VISION, SENSE, KEEP_POWER),
    world.drift_tile: (DRIFT,),
    world.drift_nodes: (DRIFT,),
    scoring.score: (SCORE,),
    scoring.end_step: (END_STEP,),
}


def _without_details(schedule: Schedule) -> Schedule:
    return tuple(phase for phase in schedule if phase not in _DETAILS)


STEP = *dict.fromkeys(phase for each in STEP_ORDER for phase in _PHASES_OF[each]), OBSERVE
SHOW = *_PHASES_OF[vision.sense], OBSERVE
RESET = DRAW_WORDS, START_EPISODE, *LAYER_PHASES, FINISH_MAP, *SHOW
BATCH_STEP = CLEAR_REWARDS, *_without_details(STEP), GIVE_REWARDS, KEEP_FINAL
BATCH_RESET = TAKE_NEXT_SEED, *_without_details(RESET), TELL_PARAMETERS
_FIRST_PREFETCH = BATCH_STEP.index(MOVE)


class Memory(NamedTuple):
    """All that a schedule works on. `results` is for batches, `details` for hosted episodes."""

    episodes: Any
    #: (kind, dx, dy) for each unit of both teams, flat, by row.
    actions: Array
    observations: Observation
    details: Any
    results: EpisodeResults
    tables: Any


def bind(device: Device, schedule: Schedule, memory: Memory) -> Launch:
    return device.bind(run_schedule, device.put(np.array([*schedule, DONE], np.int64)), memory)


@rule
def _prefetch_row(index: int, row: int, arguments: tuple[Array, Memory]) -> None:
    """Fetch the next row while this one's units keep the processor busy.

    What a step must wait for comes first, in small parts: the end of a long burst is not fetched.
    """
    memory, part = arguments[1], index - _FIRST_PREFETCH
    observations = memory.observations
    if part == 0:
        prefetch(memory.episodes, row, STEP_BYTES)
        prefetch(memory.actions, row, 6 * UNITS)
    elif part == 1:
        prefetch(memory.episodes[row]["relic_weights"], 0, CELLS + CACHE_LINE)
    elif part == 2:
        fields = memory.tables[0]["energy_fields"]
        prefetch(fields, wide(memory.episodes[row]["energy_field"]) * CELLS, CELLS + CACHE_LINE)
        prefetch(observations.unit_position, row, 4 * TEAMS * UNITS)
        prefetch(observations.unit_energy, row, 2 * TEAMS * UNITS)
        prefetch(observations.units_mask, row, TEAMS * UNITS)
    elif part == 3:
        prefetch(observations.sensor_mask, row, TEAMS * CELLS)
    elif part == 4:
        prefetch(observations.map_energy, row, TEAMS * CELLS)
    elif part == 5:
        prefetch(observations.tile_type, row, TEAMS * CELLS)


@partial(LaneKernel, scratch=SCRATCH, prefetch_next=_prefetch_row)
def run_schedule(
    index: int, row: int, lane: int, lanes: int, scratch: Record, arguments: tuple[Array, Memory]
) -> int:
    schedule, memory = arguments
    phase, episode, goes_on = schedule[index], memory.episodes[row], True
    if phase <= KEEP_POWER:
        step_phase(phase, episode, memory, row, scratch, lane, lanes)
    elif phase <= TELL_PARAMETERS:
        goes_on = batch_phase(phase, episode, memory, row, lane, lanes)
    else:
        reset_phase(phase, episode, scratch, lane, lanes)
    return index + 1 if goes_on and schedule[index + 1] != DONE else DONE


@rule
def step_phase(
    phase: int, episode: Record, memory: Memory, row: int, scratch: Record, lane: int, lanes: int
) -> None:
    tables, actions = memory.tables[0], memory.actions[row]
    # This is UNITS. Were the compiler sure of that, it would unroll loops and not vectorise them.
    count = min(len(actions) // 3, UNITS)
    if phase == CLEAR:
        if lane == 0:
            energy.update_field(episode)
            world.reveal_relics(episode, wide(episode["steps"]))
        step.clear(episode, scratch, count, lane, lanes)
    elif phase == MOVE:
        step.move(episode, actions, scratch, count, lane, lanes)
        step.aim_saps(episode, actions, scratch, count, lane, lanes)
    elif phase == TALLY:
        for team in range(lane, TEAMS, lanes):
            step.tally(episode, scratch, team)
    elif phase == FIGHT:
        # Half of the lanes take each team.
        for team in range(lane % TEAMS, TEAMS, min(lanes, TEAMS)):
            step.fight(episode, scratch, tables, team, lane // TEAMS, max(lanes // TEAMS, 1))
    elif phase == SPAWN:
        for team in range(lane, TEAMS, lanes):
            units.spawn(episode, team)
    elif phase == SUM_VISION:
        sum_vision(episode, scratch, tables, lane, lanes)
    elif phase == SENSE:
        for team in range(TEAMS):
            sense(episode, scratch, memory.observations.sensor_mask[row, team], team, lane, lanes)
    elif phase == DRIFT:
        step.shift_tiles(episode, scratch, lane, lanes)
        if lane == 0:
            world.drift_nodes(episode)
    elif phase == SCORE:
        step.store_tiles(episode, scratch, lane, lanes)  # now that every lane has read the old ones
        for team in range(lane, TEAMS, lanes):
            scoring.score(episode, team, scratch["scored_tiles"][team * SIZE :])
    elif phase == END_STEP:
        if lane == 0:
            scoring.end_step(episode)
    elif phase == OBSERVE:
        for team in range(TEAMS):
            obs = observation_of(memory.observations, row, team)
            observe(episode, tables, obs, team, count, lane, lanes)
    elif phase == KEEP_SAPS:
        copy_values(scratch["saps"], memory.details[row]["saps"], lane, lanes)
    else:
        for team in range(TEAMS):
            keep_power(episode, scratch, memory.details[row], team, lane, lanes)


@rule
def batch_phase(
    phase: int, episode: Record, memory: Memory, row: int, lane: int, lanes: int
) -> bool:
    """Returns whether the schedule goes on."""
    results = memory.results
    if phase == CLEAR_REWARDS:
        episode_results.clear_rewards(episode, results, row, lane, lanes)
        return not scoring.is_over(episode)
    if phase == GIVE_REWARDS:
        episode_results.give_rewards(episode, results, row, lane, lanes)
        return scoring.is_over(episode)
    if phase == KEEP_FINAL:
        episode_results.keep_final(memory.observations, results, row, lane, lanes)
    elif phase == TELL_PARAMETERS:
        episode_results.tell_parameters(episode, results, row, lane, lanes)
    elif lane == 0:
        episode_results.take_next_seed(episode, results, row)
    return True


@rule
def reset_phase(phase: int, episode: Record, scratch: Record, lane: int, lanes: int) -> None:
    if phase == DRAW_WORDS:
        reset.draw_words(episode, scratch, lane, lanes)
    elif phase == START_EPISODE:
        reset.start_episode(episode, scratch, lane, lanes)
    elif phase == FINISH_MAP:
        if lane == 0:
            finish_map(episode)
    else:
        layer, stage = (phase - FIRST_LAYER) // 3, (phase - FIRST_LAYER) % 3
        if stage == 0:
            reset.draw_gradients(scratch, layer, lane, lanes)
        elif stage == 1:
            reset.fill_noise(scratch, layer, lane, lanes)
        else:
            reset.use_noise(episode, scratch, layer, lane, lanes)
