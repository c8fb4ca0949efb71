"""How the map changes: relics appear, terrain drifts, and energy nodes move."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules.board import EDGE, NEVER, PAIRS, SIZE, clamp
from fogline_engines.lux.rules.parameters import (
    NODE_DRIFT_SPEED,
    THOUSANDTHS,
    TILE_DRIFT_SPEED,
    parameter,
)


@rule
def reveal_relics(episode: Record, step: int) -> None:
    pairs = 0
    for pair in range(PAIRS):
        due = episode["relic_schedule"][pair]
        present = (due != NEVER) & (due <= step)
        episode["relic_mask"][pair] = episode["relic_mask"][pair + PAIRS] = present
        pairs += wide(present)
    episode["pairs_present"] = pairs


@rule
def _drift_is_due(episode: Record, speed: int) -> bool:
    """Launch: step × speed is a whole number. Final: it has just reached or passed one."""
    beyond_whole = wide(episode["steps"]) * abs(speed) % THOUSANDTHS
    return beyond_whole < abs(speed) if episode["final_rules"] else beyond_whole == 0


@rule
def tiles_are_due(episode: Record) -> bool:
    return _drift_is_due(episode, parameter(episode, TILE_DRIFT_SPEED))


@rule
def nodes_are_due(episode: Record) -> bool:
    return _drift_is_due(episode, parameter(episode, NODE_DRIFT_SPEED))


@rule
def drift_tile(episode: Record, x: int, y: int) -> tuple[int, int]:
    """Where a tile's nebula or asteroid goes when due: along the diagonal, wrapping around."""
    step = 1 if parameter(episode, TILE_DRIFT_SPEED) > 0 else -1
    return (x + step) % SIZE, (y - step) % SIZE


@rule
def drift_nodes(episode: Record) -> None:
    """When due, each node takes the move that was drawn for it, and its twin the mirror of that."""
    if not nodes_are_due(episode):
        return
    limit = EDGE if episode["final_rules"] else SIZE
    xs, ys = episode["node_x"], episode["node_y"]
    for pair in range(PAIRS):
        dx, dy = wide(episode["node_moves"][2 * pair]), wide(episode["node_moves"][2 * pair + 1])
        xs[pair] = clamp(wide(xs[pair]) + dx, 0, limit)
        ys[pair] = clamp(wide(ys[pair]) + dy, 0, limit)
        xs[pair + PAIRS] = clamp(wide(xs[pair + PAIRS]) - dy, 0, limit)
        ys[pair + PAIRS] = clamp(wide(ys[pair + PAIRS]) - dx, 0, limit)
