"""A new episode: a map, relics and energy nodes, from the words drawn for it."""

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
    cell_at,
    mirror,
    on_map,
    relic_position,
)
from fogline_engines.lux.rules.energy import update_field
from fogline_engines.lux.rules.noise import HALF
from fogline_engines.lux.rules.world import reveal_relics

#: A pattern cell is a point tile one time in five.
_PATTERN_ODDS = 5


@rule
def _noise_and_mirror(noise: Record, cell: int) -> tuple[int, int]:
    """A tile and its mirror read the same two values, which makes the map symmetric."""
    x, y = cell // SIZE, cell % SIZE
    return noise[cell_at(EDGE - x, y)], noise[cell_at(y, EDGE - x)]


@rule
def place_nebula(episode: Record, noise: Record, cell: int) -> None:
    here, mirrored = _noise_and_mirror(noise, cell)
    episode["tile_type"][cell] = NEBULA if max(here, mirrored) > HALF else EMPTY


@rule
def place_asteroid(episode: Record, noise: Record, cell: int) -> None:
    """An asteroid replaces nebula. Nothing keeps a corner or a relic clear."""
    here, mirrored = _noise_and_mirror(noise, cell)
    if min(here, mirrored) < -HALF:
        episode["tile_type"][cell] = ASTEROID


@rule
def place_relics(episode: Record, noise: Record) -> None:
    _place_on_peaks(noise, episode["relic_x"], episode["relic_y"])


@rule
def place_nodes(episode: Record, noise: Record) -> None:
    _place_on_peaks(noise, episode["node_x"], episode["node_y"])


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
def draw_pattern_cell(episode: Record, words: Record, pair: int, spot: int) -> None:
    """Whether one of the 5 × 5 tiles around a relic gives points, and its mirror for the twin."""
    index = pair * PATTERN_CELLS + spot
    mirrored = (PATTERN - 1 - spot % PATTERN) * PATTERN + PATTERN - 1 - spot // PATTERN
    marked = below(wide(words[draws.PATTERN_WORDS + index]), _PATTERN_ODDS) == 0
    episode["relic_configs"][index] = marked
    episode["relic_configs"][(pair + PAIRS) * PATTERN_CELLS + mirrored] = marked


@rule
def draw_pair(episode: Record, words: Record, pair: int) -> None:
    """When a pair of relics appears, and whether a pair of energy nodes is in use."""
    episode["relic_schedule"][pair] = _schedule(episode, words, pair)
    in_use = pair == 0 or below(wide(words[draws.NODE_USE_WORDS + pair]), 2) == 0
    episode["node_mask"][pair] = episode["node_mask"][pair + PAIRS] = in_use


@rule
def _schedule(episode: Record, words: Record, pair: int) -> int:
    """The step from which a pair of relics is present."""
    if episode["final_rules"]:
        if pair > below(wide(words[draws.RELIC_USE_WORDS]), PAIRS):
            return NEVER
        delay = below(wide(words[draws.SCHEDULE_WORDS + pair]), APPEARANCE_WINDOW)
        return MATCH_STEPS * pair + delay
    in_use = pair == 0 or below(wide(words[draws.RELIC_USE_WORDS + pair]), 2) == 0
    return 0 if in_use else NEVER


@rule
def finish_map(episode: Record) -> None:
    """All that follows from where the relics and nodes stand."""
    for relic in range(RELICS):
        if episode["relic_schedule"][relic % PAIRS] != NEVER:
            _mark_point_tiles(episode, relic)
    # Under the final rules even a relic that is due at step 0 is absent until that step is taken.
    reveal_relics(episode, -1 if episode["final_rules"] else 0)
    update_field(episode)
    draws.draw_ahead(episode, 0)


@rule
def _mark_point_tiles(episode: Record, relic: int) -> None:
    pair_number = 1 + relic % PAIRS
    relic_x, relic_y = relic_position(episode, relic)
    for spot in range(PATTERN_CELLS):
        x = relic_x + spot // PATTERN - PATTERN_REACH
        y = relic_y + spot % PATTERN - PATTERN_REACH
        if episode["relic_configs"][relic * PATTERN_CELLS + spot] and on_map(x, y):
            weight = wide(episode["relic_weights"][cell_at(x, y)])
            if not episode["final_rules"]:
                weight += 1
            elif weight == 0 or pair_number < weight:
                weight = pair_number
            episode["relic_weights"][cell_at(x, y)] = weight
