"""Points, the end of a match, and the end of an episode."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules.board import (
    EPISODE_STEPS,
    LAST_MATCH_STEP,
    RELICS,
    SIZE,
    SLOTS,
    UNITS,
    add_tile,
    cell_at,
    position,
)
from fogline_engines.lux.rules.draws import draw_ahead
from fogline_engines.lux.rules.world import nodes_are_due


@rule
def is_point_tile(episode: Record, weight: Record) -> Record:
    """Whether a tile of this weight gives points now. From Python it also takes a whole grid."""
    heaviest = wide(episode["pairs_present"]) if episode["final_rules"] else RELICS
    return (weight > 0) & (weight <= heaviest)


@rule
def can_score(final_rules: bool, energy: int) -> bool:
    return not final_rules or energy >= 0


@rule
def score(episode: Record, team: int, scored_tiles: Record) -> None:
    """A point for each point tile held, however many units stand on it."""
    for x in range(SIZE):
        scored_tiles[x] = 0
    for unit in range(team * SLOTS, (team + 1) * SLOTS):
        x, y = position(episode, unit)
        weight = episode["relic_weights"][cell_at(x, y)]
        if weight != 0 and episode["unit_mask"][unit] and is_point_tile(episode, weight):
            counts = can_score(episode["final_rules"], episode["unit_energy"][unit])
            if counts and add_tile(scored_tiles, x, y):
                episode["team_points"][team] += 1


@rule
def _match_winner(episode: Record) -> int:
    """The team with more points; failing that, with more energy; failing that, the coin's."""
    lead = wide(episode["team_points"][0]) - wide(episode["team_points"][1])
    if lead == 0:
        for unit in range(UNITS):
            if episode["unit_mask"][unit]:
                lead += wide(episode["unit_energy"][unit]) * (1 if unit < SLOTS else -1)
    if lead == 0:
        return wide(episode["coin"])
    return 0 if lead > 0 else 1


@rule
def end_step(episode: Record) -> None:
    """After a match's last step its winner is counted, and the points return to 0."""
    match_ends = episode["match_steps"] >= LAST_MATCH_STEP
    used_chance = nodes_are_due(episode) or match_ends
    if match_ends:
        episode["team_wins"][_match_winner(episode)] += 1
        episode["team_points"][0] = episode["team_points"][1] = episode["match_steps"] = 0
    else:
        episode["match_steps"] += 1
    episode["steps"] += 1
    if used_chance:
        draw_ahead(episode, wide(episode["steps"]))


@rule
def is_over(episode: Record) -> bool:
    """All five matches are played, even after three wins."""
    return wide(episode["steps"]) >= EPISODE_STEPS
