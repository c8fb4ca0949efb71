"""What a training batch keeps beside its episodes: seeds, rewards, and how each one ended."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from fogline_engines.kernels.device import Array
from fogline_engines.kernels.jit import Record, rule
from fogline_engines.lux.kernels.observations import (
    Observation,
    copy_observation,
    copy_values,
    for_kernels,
    observation_of,
)
from fogline_engines.lux.rules.board import TEAMS
from fogline_engines.lux.rules.parameters import TOLD
from fogline_engines.lux.rules.scoring import is_over
from fogline_engines.training.seeding import begin_episode


class EpisodeResults(NamedTuple):
    chains: Any
    rewards: Array
    done: Array
    scores: Array
    #: The parameters that a team is told, by row, team and index.
    told: Array
    final_told: Array
    final_observations: Observation


def new_results(
    chains: Any, final_obs: dict[str, Array], zeros: Callable[..., Array], rows: int
) -> EpisodeResults:
    return EpisodeResults(
        chains,
        rewards=zeros((rows, TEAMS), np.float32),
        done=zeros((rows,), np.bool_),
        scores=zeros((rows, TEAMS), np.int32),
        told=zeros((rows, TEAMS, len(TOLD)), np.int16),
        final_told=zeros((rows, TEAMS, len(TOLD)), np.int16),
        final_observations=for_kernels(final_obs),
    )


@rule
def clear_rewards(
    episode: Record, results: EpisodeResults, row: int, lane: int, lanes: int
) -> None:
    for team in range(lane, TEAMS, lanes):
        results.rewards[row, team] = 0
        results.scores[row, team] = episode["team_wins"][team]


@rule
def give_rewards(episode: Record, results: EpisodeResults, row: int, lane: int, lanes: int) -> None:
    """A team earns 1 for winning a match, so that its rewards add up to the official one."""
    for team in range(lane, TEAMS, lanes):
        results.rewards[row, team] = episode["team_wins"][team] - results.scores[row, team]
        results.scores[row, team] = episode["team_wins"][team]
    if lane == 0:
        results.done[row] = is_over(episode)


@rule
def keep_final(
    observations: Observation, results: EpisodeResults, row: int, lane: int, lanes: int
) -> None:
    for team in range(TEAMS):
        final = observation_of(results.final_observations, row, team)
        copy_observation(observation_of(observations, row, team), final, lane, lanes)
        copy_values(results.told[row, team], results.final_told[row, team], lane, lanes)


@rule
def take_next_seed(episode: Record, results: EpisodeResults, row: int) -> None:
    begin_episode(results.chains[row])
    copy_values(results.chains[row]["key"], episode["key"], 0, 1)


@rule
def tell_parameters(
    episode: Record, results: EpisodeResults, row: int, lane: int, lanes: int
) -> None:
    for team in range(TEAMS):
        copy_values(episode["params"], results.told[row, team], lane, lanes)
