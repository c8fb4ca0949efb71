"""What a training batch keeps beside its games: seeds, rewards, and how each episode ended."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fogline_engines.kernels.device import Array
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules.board import EPISODE_STEPS, TEAMS
from fogline_engines.lux.rules.observations import (
    Sight,
    copy_sight,
    copy_values,
    for_kernels,
    sight_of,
)
from fogline_engines.lux.rules.parameters import TOLD
from fogline_engines.training.seeding import begin_episode


class EpisodeResults(NamedTuple):
    chains: Any
    rewards: Array
    done: Array
    scores: Array
    #: The parameters that a team is told, by row, team and index.
    told: Array
    final_told: Array
    final_sights: Sight


def new_ledger(
    chains: Any, final_seen: dict[str, Array], zeros: Callable[..., Array], rows: int
) -> EpisodeResults:
    return EpisodeResults(
        chains,
        rewards=zeros((rows, TEAMS), np.float32),
        done=zeros((rows,), np.bool_),
        scores=zeros((rows, TEAMS), np.int32),
        told=zeros((rows, TEAMS, len(TOLD)), np.int16),
        final_told=zeros((rows, TEAMS, len(TOLD)), np.int16),
        final_sights=for_kernels(final_seen),
    )


@rule
def is_over(game: Record) -> bool:
    return wide(game["steps"]) >= EPISODE_STEPS


@rule
def open_step(game: Record, ledger: EpisodeResults, row: int, lane: int, lanes: int) -> None:
    for team in range(lane, TEAMS, lanes):
        ledger.rewards[row, team] = 0
        ledger.scores[row, team] = game["team_wins"][team]


@rule
def settle(game: Record, ledger: EpisodeResults, row: int, lane: int, lanes: int) -> None:
    """A team earns 1 for winning a match, so that its rewards add up to the official one."""
    for team in range(lane, TEAMS, lanes):
        ledger.rewards[row, team] = game["team_wins"][team] - ledger.scores[row, team]
        ledger.scores[row, team] = game["team_wins"][team]
    if lane == 0:
        ledger.done[row] = is_over(game)


@rule
def keep_final(sights: Sight, ledger: EpisodeResults, row: int, lane: int, lanes: int) -> None:
    for team in range(TEAMS):
        final = sight_of(ledger.final_sights, row, team)
        copy_sight(sight_of(sights, row, team), final, lane, lanes)
        copy_values(ledger.told[row, team], ledger.final_told[row, team], lane, lanes)


@rule
def take_next_seed(game: Record, ledger: EpisodeResults, row: int) -> None:
    begin_episode(ledger.chains[row])
    copy_values(ledger.chains[row]["key"], game["key"], 0, 1)


@rule
def tell_parameters(game: Record, ledger: EpisodeResults, row: int, lane: int, lanes: int) -> None:
    for team in range(TEAMS):
        copy_values(game["params"], ledger.told[row, team], lane, lanes)
