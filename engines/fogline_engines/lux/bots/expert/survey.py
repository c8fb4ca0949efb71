"""From what the seat knows to the board that it plans on, with the terrain's drift foreseen."""

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.kernels.threefry import threefry
from fogline_engines.lux.bots.expert.records import HORIZON, MAX_SITES, NOWHERE, TERRAINS, WALL
from fogline_engines.lux.inference.drift import tile_shift
from fogline_engines.lux.inference.records import CERTAIN, TILE_SPEED_COUNT, UNLIKELY
from fogline_engines.lux.rules.board import (
    ASTEROID,
    CELLS,
    EPISODE_STEPS,
    MATCH_STEPS,
    NEBULA,
    SIZE,
    SLOTS,
    cell_at,
    position,
)
from fogline_engines.lux.rules.parameters import (
    NEBULA_ENERGY_REDUCTION,
    SAP_DROPOFF,
    SIXTEENTHS,
    VOID_FACTOR,
    parameter,
)

#: A config can make nebula drain far more. For a route, this is bad enough.
_MOST_DRAIN = 25


@subroutine
def survey(style: Record, memory: Record, knowledge: Record, board: Record) -> None:
    team = wide(memory["team"])
    board["step"], board["match_step"] = knowledge["steps"], knowledge["match_steps"]
    board["steps_left"] = MATCH_STEPS - board["match_step"]
    board["future"] = min(board["steps_left"] / style["spend_steps"], 1.0)
    board["learning"] = 1 + style["foresight"] * (1 - board["step"] / EPISODE_STEPS)
    board["enemy_gained"] = knowledge["gained"][1 - team]
    board["dropoff"] = parameter(knowledge, SAP_DROPOFF) / SIXTEENTHS
    board["void_factor"] = parameter(knowledge, VOID_FACTOR) / SIXTEENTHS
    for cell in range(CELLS):
        board["own_stack"][cell] = 0
    for slot in range(SLOTS):
        unit = team * SLOTS + slot
        x, y = position(knowledge, unit)
        lives = knowledge["unit_mask"][unit] and knowledge["unit_energy"][unit] >= 0
        board["cell"][slot] = cell_at(x, y) if lives else NOWHERE
        board["energy"][slot] = knowledge["unit_energy"][unit] if lives else 0
        board["own_stack"][cell_at(x, y)] += board["energy"][slot] + lives
    for block in range(SLOTS // 4):
        words = threefry(memory["key"], block, board["step"], wide(0), wide(0))
        for index in range(4):
            board["whims"][4 * block + index] = words[index]
    _list_sites(knowledge, board)
    _foresee_terrain(style, knowledge, board)


@rule
def _list_sites(knowledge: Record, board: Record) -> None:
    count = 0
    for cell in range(CELLS):
        board["point_chance"][cell] = 0
        if knowledge["point_chance"][cell] > UNLIKELY and count < MAX_SITES:
            board["point_chance"][cell] = knowledge["point_chance"][cell] / CERTAIN
            board["site_cell"][count] = cell
            count += 1
    board["site_count"] = count


@rule
def _foresee_terrain(style: Record, knowledge: Record, board: Record) -> None:
    """Lay out each terrain that a route can meet. Until the drift is known, none is assumed."""
    speed, final = -1, knowledge["final_rules"]
    for index in range(TILE_SPEED_COUNT):
        speed = index if knowledge["tile_speeds"] == 1 << index else speed
    now = tile_shift(final, max(speed, 0), board["step"])
    terrain, laid_out = -1, SIZE
    for step in range(HORIZON):
        shift = tile_shift(final, speed, board["step"] + step) - now if speed >= 0 else 0
        if shift != laid_out and terrain + 1 < TERRAINS:
            terrain, laid_out = terrain + 1, shift
            _lay_out(style, knowledge, board, terrain, shift)
        board["terrain_at"][step] = terrain
    drain = min(parameter(knowledge, NEBULA_ENERGY_REDUCTION), _MOST_DRAIN)
    for cell in range(CELLS):
        in_nebula = knowledge["tile_type"][cell] == NEBULA
        board["gain"][cell] = knowledge["energy"][cell] - drain * in_nebula


@rule
def _lay_out(style: Record, knowledge: Record, board: Record, terrain: int, shift: int) -> None:
    walls, gains = board["walls"][terrain * CELLS :], board["gains"][terrain * CELLS :]
    drain = min(parameter(knowledge, NEBULA_ENERGY_REDUCTION), _MOST_DRAIN)
    turn = shift % SIZE
    for x in range(SIZE):
        column = knowledge["tile_type"][cell_at((x - shift) % SIZE, 0) :]
        for y in range(SIZE):
            cell, tile = cell_at(x, y), column[y + turn - SIZE * (y + turn >= SIZE)]
            walls[cell] = WALL * (tile == ASTEROID)
            gains[cell] = knowledge["energy"][cell] - drain * (tile == NEBULA)
    for site in range(board["site_count"]):
        cell = board["site_cell"][site]
        if board["point_chance"][cell] == 1:  # nebula never kills, and a drained unit still scores
            gains[cell] = max(gains[cell], knowledge["energy"][cell] - int(style["worst_drain"]))
