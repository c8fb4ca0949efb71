"""The inference as phases, which bring one seat's knowledge in each row up to its latest view.

A view that it has already taken in changes nothing. Views may be skipped, at the cost of what they
would have shown. An earlier view than the last begins a new episode.
"""

from functools import partial
from typing import Any, NamedTuple

import numpy as np

from fogline_engines.kernels.device import Array, Device, Launch, Records
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.kernel import DONE, LaneKernel
from fogline_engines.kernels.prefetch import prefetch
from fogline_engines.lux.inference import energy, points, relics, terrain, units
from fogline_engines.lux.inference.parameters import start_parameters
from fogline_engines.lux.inference.records import (
    ENERGY_CHANGED,
    EVERYTHING_CHANGED,
    HIDING_CHANGED,
    HOT_BYTES,
    POINTS_CHANGED,
    UNKNOWN,
)
from fogline_engines.lux.inference.scratch import CHANGES, SCRATCH, report, union
from fogline_engines.lux.kernels.observations import Observation, observation_of
from fogline_engines.lux.kernels.tables import tables_on
from fogline_engines.lux.kernels.vision import sum_vision
from fogline_engines.lux.rules.board import CELLS, TEAMS

BEGIN, FORGET, SEE_UNITS, SUM_VISION, GATHER, MIRROR, SEARCH = range(7)
CHECK_MAPS, SPREAD, AGREE, SIFT_FIELDS, CHOOSE_FIELD, COPY_FIELD, CONCLUDE = range(7, 14)


class Sources(NamedTuple):
    knowledge: Any
    observations: Observation
    #: The told parameters, by row, team and index.
    told: Array
    #: int8: whose knowledge each row holds.
    teams: Array
    #: uint8: rows with 0 are left alone.
    wanted: Array
    final_rules: bool
    tables: Any


def bind_inference(
    device: Device,
    knowledge: Records,
    observations: Observation,
    told: Array,
    teams: Any,
    final_rules: bool,
    wanted: Array = None,
    tables: Records | None = None,
) -> Launch:
    """`teams` is one for all rows, or one for each. `wanted` is a mask that each launch reads."""
    rows = len(knowledge.bytes)
    teams = device.put(np.full(rows, teams, np.int8))
    wanted = device.put(np.ones(rows, np.uint8)) if wanted is None else wanted.view(np.uint8)
    tables = tables or tables_on(device)
    return device.bind(
        infer, Sources(knowledge, observations, told, teams, wanted, bool(final_rules), tables)
    )


@rule
def _prefetch_row(phase: int, row: int, arguments: tuple[Sources]) -> None:
    sources = arguments[0]
    knowledge, observations = sources.knowledge[row], sources.observations
    team = wide(sources.teams[row])
    if phase == SEE_UNITS:
        prefetch(sources.knowledge, row, HOT_BYTES)
        prefetch(observations.unit_position[row], team, 128)
        prefetch(observations.unit_energy[row], team, 64)
    elif phase == SUM_VISION:
        prefetch(observations.tile_type[row], team, CELLS)
    elif phase == GATHER:
        prefetch(knowledge["seen_at"], 0, CELLS)
    elif phase == MIRROR:
        prefetch(knowledge["seen_at"], CELLS // 2, CELLS)
        prefetch(knowledge["tile_type"], 0, CELLS)
    elif phase == SEARCH:
        prefetch(knowledge["hiding"], 0, CELLS)
    elif phase == CHECK_MAPS:
        prefetch(knowledge["point_chance"], 0, CELLS)


@partial(LaneKernel, scratch=SCRATCH, prefetch_next=_prefetch_row)
def infer(
    phase: int, row: int, lane: int, lanes: int, scratch: Record, arguments: tuple[Sources]
) -> int:
    sources = arguments[0]
    knowledge, team, tables = sources.knowledge[row], wide(sources.teams[row]), sources.tables[0]
    obs = observation_of(sources.observations, row, team)
    steps = wide(obs.steps[0])
    if phase == BEGIN:
        goes_on = knowledge["started"] and steps > 0 and knowledge["steps"] <= steps
        if not sources.wanted[row] or (goes_on and knowledge["steps"] == steps):
            return DONE
        if goes_on:
            return SEE_UNITS
        if lane == 0:
            knowledge["team"], knowledge["final_rules"] = team, sources.final_rules
    elif phase == FORGET:
        _forget(knowledge, sources.told[row, team], lane, lanes)
    elif phase == SEE_UNITS:
        units.see_units(knowledge, obs, scratch, steps, lane, lanes)
        report(scratch, CHANGES, lane, 0)
        if lane == 0:
            knowledge["changes"] = EVERYTHING_CHANGED if knowledge["steps"] == UNKNOWN else 0
            relics.find_relics(knowledge, obs, steps)
    elif phase == SUM_VISION:
        sum_vision(knowledge, scratch, tables, lane, lanes)
    elif phase == GATHER:
        terrain.gather_evidence(knowledge, obs, scratch, lane, lanes)
    elif phase == MIRROR:
        terrain.mirror_evidence(scratch, lane, lanes)
    elif phase == SEARCH:
        terrain.note_seen(knowledge, scratch, steps, lane, lanes)
        terrain.drift_maps(knowledge, scratch, steps, lane, lanes)
        if relics.is_searching(knowledge, steps):
            relics.search(knowledge, scratch, steps, lane, lanes)
    elif phase == CHECK_MAPS:
        terrain.check_maps(knowledge, scratch, steps, lane, lanes)
        if union(scratch, CHANGES, lanes) & HIDING_CHANGED == 0:
            return AGREE
        relics.spread_along_x(scratch, lane, lanes)
    elif phase == SPREAD:
        relics.spread_along_y(knowledge, scratch, lane, lanes)
    elif phase == AGREE:
        terrain.agree_on_terrain(knowledge, scratch, lane, lanes)
        if not energy.is_in_doubt(knowledge, steps):
            return CONCLUDE
        if lane == 0:
            energy.list_seen(obs, scratch)
    elif phase == SIFT_FIELDS:
        energy.sift_fields(knowledge, obs, scratch, tables, steps, lane, lanes)
    elif phase == CHOOSE_FIELD:
        if lane == 0 and energy.choose_field(knowledge, scratch, steps):
            knowledge["changes"] |= ENERGY_CHANGED
    elif phase == COPY_FIELD:
        if knowledge["changes"] & ENERGY_CHANGED and knowledge["energy_field"] != UNKNOWN:
            energy.copy_field(knowledge, tables, lane, lanes)
    else:
        if lane == 0:
            _conclude(knowledge, obs, scratch, steps, lanes)
            has_new_clue = points.read_score(knowledge, scratch)
            if has_new_clue or knowledge["changes"] & (POINTS_CHANGED | HIDING_CHANGED):
                points.solve(knowledge, has_new_clue)
            # Units were charged by the terrain as it lay before any drift.
            if not terrain.may_have_drifted(knowledge, steps):
                units.learn_from_own(knowledge, obs, scratch)
                units.learn_from_enemies(knowledge, obs, scratch)
        return DONE
    return phase + 1


@rule
def _forget(knowledge: Record, told: Record, lane: int, lanes: int) -> None:
    terrain.forget_terrain(knowledge, lane, lanes)
    energy.forget_energy(knowledge, lane, lanes)
    relics.forget_relics(knowledge, lane, lanes)
    units.forget_units(knowledge, lane, lanes)
    if lane == 0:
        knowledge["started"], knowledge["steps"] = True, UNKNOWN
        knowledge["match_steps"] = knowledge["seen_count"] = 0
        start_parameters(knowledge, told)


@rule
def _conclude(knowledge: Record, obs: Observation, scratch: Record, steps: int, lanes: int) -> None:
    knowledge["changes"] |= union(scratch, CHANGES, lanes)
    terrain.conclude_terrain(knowledge, scratch, steps, lanes)
    if relics.is_searching(knowledge, steps):
        relics.conclude_search(knowledge, scratch, steps, lanes)
    # A match's closing points are never shown.
    follows = steps == knowledge["steps"] + 1 and obs.match_steps[0] != 0
    for team in range(TEAMS):
        gained = obs.team_points[team] - knowledge["team_points"][team]
        knowledge["gained"][team] = gained if follows else UNKNOWN
        knowledge["team_points"][team] = obs.team_points[team]
        knowledge["team_wins"][team] = obs.team_wins[team]
    knowledge["steps"], knowledge["match_steps"] = steps, obs.match_steps[0]
    units.count_lost(knowledge, scratch)
