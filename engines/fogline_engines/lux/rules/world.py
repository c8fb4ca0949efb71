"""What happens around the units in a step: relics appear, the map drifts, and matches are won."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules.board import (
    CELLS,
    EDGE,
    LAST_MATCH_STEP,
    NEVER,
    PAIRS,
    RELICS,
    SIZE,
    SLOTS,
    UNITS,
    cell_at,
    clamp,
    position,
)
from fogline_engines.lux.rules.draws import draw_ahead
from fogline_engines.lux.rules.parameters import (
    NODE_DRIFT_SPEED,
    THOUSANDTHS,
    TILE_DRIFT_SPEED,
    parameter,
)


@rule
def reveal_relics(game: Record, step: int) -> None:
    pairs = 0
    for pair in range(PAIRS):
        due = game["relic_schedule"][pair]
        present = (due != NEVER) & (due <= step)
        game["relic_mask"][pair] = game["relic_mask"][pair + PAIRS] = present
        pairs += wide(present)
    game["pairs_present"] = pairs


@rule
def _drift_is_due(game: Record, speed: int) -> bool:
    """Launch: step × speed is a whole number. Final: it has just reached or passed one."""
    beyond_whole = wide(game["steps"]) * abs(speed) % THOUSANDTHS
    return beyond_whole < abs(speed) if game["final_rules"] else beyond_whole == 0


@rule
def lift_tiles(game: Record, work: Record, lane: int, lanes: int) -> None:
    """Nebula and asteroids drift together along the diagonal, wrapping around."""
    speed = parameter(game, TILE_DRIFT_SPEED)
    if _drift_is_due(game, speed):
        # A positive speed takes (x, y) to (x + 1, y - 1), and a negative one to (x - 1, y + 1).
        ahead, back = wide(speed > 0), wide(speed <= 0)
        for x in range(lane, SIZE, lanes):
            row = game["tile_type"][cell_at(x, 0) :]
            drifted = work["drifted_tiles"][cell_at((x + ahead - back) % SIZE, 0) :]
            for y in range(EDGE):
                drifted[y + back] = row[y + ahead]
            drifted[EDGE * ahead] = row[EDGE * back]


@rule
def drop_tiles(game: Record, work: Record, lane: int, lanes: int) -> None:
    if _drift_is_due(game, parameter(game, TILE_DRIFT_SPEED)):
        for cell in range(lane, CELLS, lanes):
            game["tile_type"][cell] = work["drifted_tiles"][cell]


@rule
def _move_nodes(game: Record) -> None:
    limit = EDGE if game["final_rules"] else SIZE
    xs, ys = game["node_x"], game["node_y"]
    for pair in range(PAIRS):
        a, b = wide(game["node_moves"][2 * pair]), wide(game["node_moves"][2 * pair + 1])
        xs[pair] = clamp(wide(xs[pair]) + a, 0, limit)
        ys[pair] = clamp(wide(ys[pair]) + b, 0, limit)
        xs[pair + PAIRS] = clamp(wide(xs[pair + PAIRS]) - b, 0, limit)
        ys[pair + PAIRS] = clamp(wide(ys[pair + PAIRS]) - a, 0, limit)


@rule
def is_live(game: Record, weight: Record) -> Record:
    """Whether a tile of this weight gives points now. From Python it also takes a whole grid."""
    heaviest = wide(game["pairs_present"]) if game["final_rules"] else RELICS
    return (weight > 0) & (weight <= heaviest)


@rule
def score(game: Record, work: Record, team: int) -> None:
    """A point for each live tile held, however many units stand on it."""
    scored = work["scored_rows"]
    for x in range(SIZE):
        scored[team * SIZE + x] = 0
    for unit in range(team * SLOTS, (team + 1) * SLOTS):
        x, y = position(game, unit)
        weight = game["relic_weights"][cell_at(x, y)]
        if weight != 0 and game["unit_mask"][unit] and is_live(game, weight):
            spent = game["final_rules"] and game["unit_energy"][unit] < 0
            if not spent and not (scored[team * SIZE + x] >> y) & 1:
                scored[team * SIZE + x] |= 1 << y
                game["team_points"][team] += 1


@rule
def _match_winner(game: Record) -> int:
    """The team with more points; failing that, with more energy; failing that, the coin's."""
    lead = wide(game["team_points"][0]) - wide(game["team_points"][1])
    if lead == 0:
        for unit in range(UNITS):
            if game["unit_mask"][unit]:
                lead += wide(game["unit_energy"][unit]) * (1 if unit < SLOTS else -1)
    if lead == 0:
        return wide(game["coin"])
    return 0 if lead > 0 else 1


@rule
def close_step(game: Record) -> None:
    nodes_drift = _drift_is_due(game, parameter(game, NODE_DRIFT_SPEED))
    match_ends = game["match_steps"] >= LAST_MATCH_STEP
    if nodes_drift:
        _move_nodes(game)
    if match_ends:
        game["team_wins"][_match_winner(game)] += 1
        game["team_points"][0] = game["team_points"][1] = game["match_steps"] = 0
    else:
        game["match_steps"] += 1
    game["steps"] += 1
    if nodes_drift or match_ends:
        draw_ahead(game, wide(game["steps"]))
