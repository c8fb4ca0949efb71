"""What a unit risks and wins on a tile in this very step: collisions, the void, and enemy saps."""

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.lux.bots.expert.contacts import bounty, harm
from fogline_engines.lux.bots.expert.grids import range_between, steps_between
from fogline_engines.lux.bots.expert.records import LIKELY, NOWHERE
from fogline_engines.lux.rules.board import MAX_ENERGY, SLOTS, SPAWN_ENERGY
from fogline_engines.lux.rules.parameters import SAP_COST, parameter

#: For so many steps after a hit on a tile, another is feared there.
_FEAR_STEPS = 3
#: A loss that no unit survives.
_ALL = 1e4


@rule
def energy_price(style: Record, board: Record, energy: int) -> float:
    """Energy is dear to a unit that has little, and worthless as a match ends."""
    if energy < SPAWN_ENERGY:
        low, high, share = style["price_empty"], style["price_new"], energy / SPAWN_ENERGY
    else:
        low, high = style["price_new"], style["price_full"]
        share = (energy - SPAWN_ENERGY) / (MAX_ENERGY - SPAWN_ENERGY)
    return float((low + (high - low) * share) * board["future"])


@subroutine
def tactical_worth(
    style: Record, memory: Record, board: Record, slot: int, cell: int, energy: int
) -> float:
    """The worth of ending this step's move on `cell` with `energy`."""
    price = energy_price(style, board, energy) * style["fight_price"]
    own_life = energy * price + style["self_regard"] * bounty(style, board, memory["team"], cell)
    stack, neighbours = energy, 0.0
    for friend in range(SLOTS):
        if board["next_cell"][friend] != NOWHERE:
            distance = range_between(board["next_cell"][friend], cell)
            stack += board["energy"][friend] * (distance == 0)
            neighbours += 1.0 if distance == 0 else board["dropoff"] * (distance == 1)

    enemy_stack = 0.0
    for index in range(board["contact_count"]):
        if (
            steps_between(board["contact_cell"][index], cell) == 0
            and board["contact_chance"][index] > LIKELY
        ):
            enemy_stack += board["contact_energy"][index]

    worth = 0.0
    for index in range(board["contact_count"]):
        steps = steps_between(board["contact_cell"][index], cell)
        chance, theirs = board["contact_chance"][index], board["contact_energy"][index]
        seen = board["contact_seen"][index]
        if steps == 0 and stack <= max(theirs, enemy_stack) + (0.0 if seen else style["margin"]):
            worth -= max(chance, style["wariness"] * seen) * own_life
        elif steps == 0 and stack == energy:  # a second rammer adds nothing
            worth += chance * harm(board, index, _ALL)
        elif steps == 1:
            dealt = harm(board, index, energy * board["void_factor"])
            suffered = _hurt(energy, theirs * board["void_factor"], price, own_life)
            worth += style["void"] * chance * (dealt - suffered)

    saps = _saps_expected(style, board, memory["hit_at"][cell], cell, cell == board["cell"][slot])
    saps += style["splash"] * board["threat"][cell] * neighbours
    saps *= board["hostility"]
    return float(worth - saps * _hurt(energy, float(parameter(memory, SAP_COST)), price, own_life))


@rule
def _hurt(energy: int, loss: float, price: float, own_life: float) -> float:
    return own_life if loss > energy else loss * price


@rule
def _saps_expected(style: Record, board: Record, hit_at: int, cell: int, stays: bool) -> float:
    """Saps fall where a unit stands and where they hit before. A step aside leaves the splash."""
    saps = style["dodge"] * board["threat"][cell] * stays
    if hit_at > 0 and board["step"] - wide(hit_at) < _FEAR_STEPS:
        saps += style["dodge_again"]
    return float(saps * (1 - board["dropoff"]))
