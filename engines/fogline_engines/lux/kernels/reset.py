"""The making of a new episode, spread over lanes."""

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules import draws, generation, noise
from fogline_engines.lux.rules.board import CELLS, PAIRS, PATTERN_CELLS, SIZE, TEAMS, UNITS
from fogline_engines.lux.rules.parameters import PARAMETER_COUNT, draw_parameter


@rule
def draw_words(episode: Record, scratch: Record, lane: int, lanes: int) -> None:
    for block in range(lane, draws.RESET_WORDS // 4, lanes):
        draws.draw_reset_block(episode, scratch["words"], block)


@rule
def start_episode(episode: Record, scratch: Record, lane: int, lanes: int) -> None:
    """Clear what the last episode left, and draw all that needs no map."""
    words = scratch["words"]
    for unit in range(lane, UNITS, lanes):
        episode["unit_mask"][unit] = False
        episode["unit_x"][unit] = episode["unit_y"][unit] = episode["unit_energy"][unit] = 0
    for team in range(lane, TEAMS, lanes):
        episode["team_points"][team] = episode["team_wins"][team] = 0
    for cell in range(lane, CELLS, lanes):
        episode["relic_weights"][cell] = 0
    if lane == 0:
        episode["steps"] = episode["match_steps"] = 0
    for index in range(lane, PARAMETER_COUNT, lanes):
        draw_parameter(episode, index, wide(words[draws.PARAMETER_WORDS + index]))
    for index in range(lane, PAIRS * PATTERN_CELLS, lanes):
        generation.draw_pattern_cell(episode, words, index // PATTERN_CELLS, index % PATTERN_CELLS)
    for pair in range(lane, PAIRS, lanes):
        generation.draw_pair(episode, words, pair)


@rule
def draw_gradients(scratch: Record, layer: int, lane: int, lanes: int) -> None:
    side, first_word = draws.NOISE_SIDES[layer], draws.NOISE_WORDS[layer]
    for point in range(lane, (side + 1) * (side + 1), lanes):
        x, y = noise.gradient(wide(scratch["words"][first_word + point]))
        scratch["gradient_x"][point], scratch["gradient_y"][point] = x, y


@rule
def fill_noise(scratch: Record, layer: int, lane: int, lanes: int) -> None:
    gradients = scratch["gradient_x"][:], scratch["gradient_y"][:]
    for x in range(lane, SIZE, lanes):
        noise.fill_column(scratch["noise"], gradients, draws.NOISE_SIDES[layer], x)


@rule
def use_noise(episode: Record, scratch: Record, layer: int, lane: int, lanes: int) -> None:
    if layer == draws.NEBULA_NOISE:
        for cell in range(lane, CELLS, lanes):
            generation.place_nebula(episode, scratch["noise"], cell)
    elif layer == draws.ASTEROID_NOISE:
        for cell in range(lane, CELLS, lanes):
            generation.place_asteroid(episode, scratch["noise"], cell)
    elif lane == 0:
        if layer == draws.RELIC_NOISE:
            generation.place_relics(episode, scratch["noise"])
        else:
            generation.place_nodes(episode, scratch["noise"])
