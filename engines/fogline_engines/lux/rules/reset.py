"""A new episode: parameters, a map, relics and energy nodes, from the words drawn for it."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.kernels.threefry import below
from fogline_engines.lux.rules import draws
from fogline_engines.lux.rules.board import (
    APPEARANCE_WINDOW,
    ASTEROID,
    CELLS,
    EDGE,
    EMPTY,
    MATCH_STEPS,
    NEBULA,
    NEVER,
    PAIRS,
    PATTERN,
    PATTERN_CELLS,
    PATTERN_REACH,
    RELICS,
    SIZE,
    TEAMS,
    UNITS,
    cell_at,
    mirror,
    on_map,
)
from fogline_engines.lux.rules.noise import HALF
from fogline_engines.lux.rules.parameters import PARAMETER_COUNT, draw_parameter
from fogline_engines.lux.rules.tables import field_of_nodes
from fogline_engines.lux.rules.world import reveal_relics

#: A pattern cell is a point tile one time in five.
_PATTERN_ODDS = 5


@rule
def shape_map(game: Record, draft: Record, layer: int, lane: int, lanes: int) -> None:
    """Use the noise field just made for what `layer` says."""
    noise = draft["noise"]
    if layer == draws.NEBULA_NOISE or layer == draws.ASTEROID_NOISE:
        for cell in range(lane, CELLS, lanes):
            x, y = cell // SIZE, cell % SIZE
            here, mirrored = noise[cell_at(EDGE - x, y)], noise[cell_at(y, EDGE - x)]
            if layer == draws.NEBULA_NOISE:
                game["tile_type"][cell] = NEBULA if max(here, mirrored) > HALF else EMPTY
            elif min(here, mirrored) < -HALF:
                game["tile_type"][cell] = ASTEROID
    elif lane == 0:
        if layer == draws.RELIC_NOISE:
            _place_on_peaks(noise, game["relic_x"], game["relic_y"])
        else:
            _place_on_peaks(noise, game["node_x"], game["node_y"])


@rule
def _place_on_peaks(noise: Record, xs: Record, ys: Record) -> None:
    """Put 2, 1 and 0 on the three highest tiles, and 5, 4 and 3 on their mirrors."""
    ceiling = 1 << 62
    for pair in range(PAIRS - 1, -1, -1):
        best = -(1 << 62)
        for cell in range(CELLS):
            rank = wide(noise[cell]) * CELLS + cell  # of equal values, the later cell is higher
            best = max(best, rank if rank < ceiling else best)
        ceiling = best
        peak = best % CELLS
        xs[pair], ys[pair] = peak // SIZE, peak % SIZE
        xs[pair + PAIRS], ys[pair + PAIRS] = mirror(peak) // SIZE, mirror(peak) % SIZE


@rule
def open_episode(game: Record, draft: Record, lane: int, lanes: int) -> None:
    """All that needs no map."""
    words = draft["words"]
    for index in range(lane, PARAMETER_COUNT, lanes):
        draw_parameter(game, index, wide(words[draws.PARAMETER_WORDS + index]))
    for unit in range(lane, UNITS, lanes):
        game["unit_mask"][unit] = False
        game["unit_x"][unit] = game["unit_y"][unit] = game["unit_energy"][unit] = 0
    for team in range(lane, TEAMS, lanes):
        game["team_points"][team] = game["team_wins"][team] = 0
    for cell in range(lane, CELLS, lanes):
        game["relic_weights"][cell] = 0
    for index in range(lane, PAIRS * PATTERN_CELLS, lanes):
        pair, spot = index // PATTERN_CELLS, index % PATTERN_CELLS
        mirrored = (PATTERN - 1 - spot % PATTERN) * PATTERN + PATTERN - 1 - spot // PATTERN
        marked = below(wide(words[draws.PATTERN_WORDS + index]), _PATTERN_ODDS) == 0
        game["relic_configs"][index] = marked
        game["relic_configs"][(pair + PAIRS) * PATTERN_CELLS + mirrored] = marked
    for pair in range(lane, PAIRS, lanes):
        game["relic_schedule"][pair] = _schedule(game, words, pair)
        in_use = pair == 0 or below(wide(words[draws.NODE_USE_WORDS + pair]), 2) == 0
        game["node_mask"][pair] = game["node_mask"][pair + PAIRS] = in_use
    if lane == 0:
        game["steps"] = game["match_steps"] = 0


@rule
def _schedule(game: Record, words: Record, pair: int) -> int:
    """The step from which a pair of relics is present."""
    if game["final_rules"]:
        if pair > below(wide(words[draws.RELIC_USE_WORDS]), PAIRS):
            return NEVER
        delay = below(wide(words[draws.SCHEDULE_WORDS + pair]), APPEARANCE_WINDOW)
        return MATCH_STEPS * pair + delay
    in_use = pair == 0 or below(wide(words[draws.RELIC_USE_WORDS + pair]), 2) == 0
    return 0 if in_use else NEVER


@rule
def finish_map(game: Record) -> None:
    """All that follows from where the relics and nodes stand."""
    for relic in range(RELICS):
        if game["relic_schedule"][relic % PAIRS] != NEVER:
            _mark_point_tiles(game, relic)
    # Under the final rules even a relic that is due at step 0 is absent until that step is taken.
    reveal_relics(game, -1 if game["final_rules"] else 0)
    game["energy_field"] = field_of_nodes(game)
    draws.draw_ahead(game, 0)


@rule
def _mark_point_tiles(game: Record, relic: int) -> None:
    pair_number = 1 + relic % PAIRS
    for spot in range(PATTERN_CELLS):
        x = wide(game["relic_x"][relic]) + spot // PATTERN - PATTERN_REACH
        y = wide(game["relic_y"][relic]) + spot % PATTERN - PATTERN_REACH
        if game["relic_configs"][relic * PATTERN_CELLS + spot] and on_map(x, y):
            weight = wide(game["relic_weights"][cell_at(x, y)])
            if not game["final_rules"]:
                weight += 1
            elif weight == 0 or pair_number < weight:
                weight = pair_number
            game["relic_weights"][cell_at(x, y)] = weight
