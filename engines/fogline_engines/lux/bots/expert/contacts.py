"""Where enemies may be after this step's moves, what each is worth, and what they can sap."""

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.lux.bots.expert.enemies import chance_that_holders_stay
from fogline_engines.lux.bots.expert.grids import (
    add_square,
    corner_of,
    neighbour,
    steps_between,
    sum_squares,
)
from fogline_engines.lux.bots.expert.records import MOVES, NOWHERE
from fogline_engines.lux.rules.board import CELLS, MAX_ENERGY, SLOTS, STAY
from fogline_engines.lux.rules.parameters import (
    MOVE_COST,
    SAP_COST,
    SAP_RANGE,
    SENSOR_RANGE,
    parameter,
)

_NEGLIGIBLE = 0.1
#: More enemies in range than this make a tile no worse, and no better to sap from.
_MOST_GUNS = _MOST_TARGETS = 3.0
#: The share of the threat that is left where the enemy has no reason to aim.
_UNWATCHED = 0.25
#: However the enemy has played so far, its threat is scaled no further than this.
_LEAST_HOSTILITY, _MOST_HOSTILITY = 0.2, 2.0
#: About how long a successor waits to spawn.
_SPAWN_WAIT = 4
#: How widely a guess at an enemy's energy errs, and the loss that surely removes a drained one.
_DOUBT, _LEAST_LOSS = 60, 15


@rule
def bounty(style: Record, board: Record, team: int, cell: int) -> float:
    """What a team loses with a unit, beyond its energy: the time until another stands there."""
    steps = min(steps_between(corner_of(team), cell) + _SPAWN_WAIT, board["steps_left"])
    share = style["kill_spare"] + (1 - style["kill_spare"]) * board["point_chance"][cell]
    vacancy = style["vacancy"] * board["point_chance"][cell] * board["future"]
    return float(style["kill"] * steps * share + vacancy)


@subroutine
def _add_contact(
    style: Record, board: Record, team: int, cell: int, chance: float, energy: float, seen: bool
) -> None:
    index = board["contact_count"]
    board["contact_count"] = index + 1
    board["contact_cell"][index] = cell
    board["contact_chance"][index], board["contact_seen"][index] = chance, seen
    board["contact_energy"][index] = energy
    board["contact_life"][index] = energy + max(board["gain"][cell], 0)
    weakness = 1 - energy / MAX_ENERGY
    share = 1 + style["damage_holder"] * board["point_chance"][cell]
    share *= 1 + style["damage_weak"] * weakness * weakness
    board["contact_price"][index] = style["damage"] * style["fight_price"] * board["future"] * share
    board["contact_bounty"][index] = bounty(style, board, team, cell)


@subroutine
def list_contacts(style: Record, memory: Record, board: Record, sensed: Record) -> None:
    enemy, board["contact_count"] = 1 - wide(memory["team"]), 0
    for slot in range(SLOTS):
        here, present = wide(memory["enemy_cell"][slot]), memory["enemy_chance"][slot]
        # Out of sight on a point tile, it is counted as that tile's holder.
        if present == 1 or (present > 0 and board["point_chance"][here] == 0):
            for move in range(MOVES):
                chance = present * memory["forecast"][slot * MOVES + move]
                energy = memory["enemy_energy"][slot] - (move != STAY) * parameter(
                    memory, MOVE_COST
                )
                if chance > 0:
                    there = neighbour(here, move)
                    _add_contact(style, board, enemy, there, chance, float(energy), present == 1)
    stays = chance_that_holders_stay(memory)
    for site in range(board["site_count"]):
        cell = board["site_cell"][site]
        chance, held_with = stays * memory["holder_chance"][cell], memory["holder_energy"][cell]
        seen = bool(sensed[cell])
        if not seen and chance > _NEGLIGIBLE:
            _add_contact(style, board, enemy, cell, chance, float(held_with), seen)


@subroutine
def _cover(board: Record, grid: Record, reach: int, least_energy: int) -> None:
    """For each tile, how many enemies with so much energy are within `reach` of it."""
    for index in range(board["contact_count"]):
        if board["contact_energy"][index] >= least_energy:
            add_square(board, board["contact_cell"][index], reach, board["contact_chance"][index])
    sum_squares(board, grid)


@subroutine
def map_fields_of_fire(style: Record, memory: Record, board: Record) -> None:
    """An enemy aims at what it sees, and at point tiles, since it reads our score too."""
    sap_range, any_energy = parameter(memory, SAP_RANGE), wide(0)
    _cover(board, board["targets"][:], sap_range, any_energy)
    _cover(board, board["threat"][:], sap_range, parameter(memory, SAP_COST))
    _cover(board, board["watched"][:], parameter(memory, SENSOR_RANGE), any_energy)
    for cell in range(CELLS):
        aimed_at = min(board["watched"][cell] + board["point_chance"][cell] + _UNWATCHED, 1.0)
        board["threat"][cell] = min(board["threat"][cell], _MOST_GUNS) * aimed_at
        board["targets"][cell] = min(board["targets"][cell], _MOST_TARGETS)
    for slot in range(SLOTS):
        cell = board["cell"][slot]
        memory["own_threat"][slot] = board["threat"][cell] if cell != NOWHERE else 0
    saps = memory["saps_suffered"] / style["usual_saps"] + style["doubt"]
    hostility = saps / (memory["threats_stood"] + style["doubt"])
    board["hostility"] = min(max(hostility, _LEAST_HOSTILITY), _MOST_HOSTILITY)


@rule
def harm(board: Record, index: int, loss: float) -> float:
    """What it is worth to us that a contact loses so much energy, if it is there."""
    life, price = board["contact_life"][index], board["contact_price"][index]
    removed = 1.0 if loss > life else 0.0
    if not board["contact_seen"][index]:  # its energy is a guess
        removed = min(max(0.5 + (loss - life) / _DOUBT, 0.0), 1.0) * min(loss / _LEAST_LOSS, 1.0)
    return float(min(loss, max(life, 0.0)) * price + removed * board["contact_bounty"][index])
