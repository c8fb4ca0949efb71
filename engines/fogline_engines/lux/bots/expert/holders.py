"""Where unseen enemies must be standing: each point that they score is a point tile held."""

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.lux.bots.expert.enemies import damage_dealt
from fogline_engines.lux.bots.expert.grids import corner_of, steps_between
from fogline_engines.lux.rules.board import MAX_ENERGY, SLOTS

#: Each step's chance that a holder leaves, and that one which our saps should have removed is left.
_LEAVES, _SURVIVES = 0.03, 0.25
#: Each step's chance that an enemy reaches a free tile at its own corner. It falls with distance.
_ARRIVES, _ARRIVAL_FALLOFF = 0.1, 0.01
#: The energy that an enemy which was never seen is taken to arrive with.
_ARRIVAL_ENERGY = 130
_FITTING_ROUNDS = 6
_NEARLY_SURE = 0.995


@subroutine
def locate_holders(memory: Record, board: Record, sensed: Record) -> None:
    """Carry each tile's holder one step on, then fit the unseen ones to the enemy's score."""
    unexplained, unseen = float(board["enemy_gained"]), 0
    for site in range(board["site_count"]):
        cell, board["site_odds"][site] = board["site_cell"][site], 0
        if sensed[cell]:
            chance, energy = _followed_enemy_on(memory, cell)
            unexplained -= chance * board["point_chance"][cell]
        else:
            chance, energy = _carried_on(memory, board, cell)
            board["site_odds"][site] = min(chance, _NEARLY_SURE) / (1 - min(chance, _NEARLY_SURE))
            unseen += 1
        memory["holder_chance"][cell], memory["holder_energy"][cell] = chance, energy
    if board["enemy_gained"] >= 0:
        memory["relic_missed"] = unexplained > unseen + 0.5
        _fit_to_score(memory, board, max(unexplained, 0.01))


@rule
def _followed_enemy_on(memory: Record, cell: int) -> tuple[float, float]:
    chance = energy = 0.0
    for slot in range(SLOTS):
        if memory["enemy_cell"][slot] == cell and memory["enemy_chance"][slot] > 0:
            chance = max(chance, memory["enemy_chance"][slot])
            energy = max(energy, memory["enemy_energy"][slot])
    return chance, energy


@rule
def _carried_on(memory: Record, board: Record, cell: int) -> tuple[float, float]:
    """The chance of a holder on an unseen tile before the score is known, and its energy."""
    distance = steps_between(corner_of(1 - wide(memory["team"])), cell)
    if distance >= board["match_step"]:
        return 0.0, 0.0
    stays = memory["holder_chance"][cell] * (1 - _LEAVES)
    energy = memory["holder_energy"][cell] - damage_dealt(memory, board, cell)
    if energy < 0:
        stays *= _SURVIVES
    energy = min(max(energy + board["gain"][cell], 0.0), MAX_ENERGY)
    comes = _ARRIVES / (1 + _ARRIVAL_FALLOFF * distance * distance) * board["point_chance"][cell]
    comes *= 1 - stays
    energy = (stays * energy + comes * _ARRIVAL_ENERGY) / (stays + comes)
    followed, followed_energy = _followed_enemy_on(memory, cell)
    if followed > stays + comes:
        return followed, followed_energy
    return stays + comes, energy


@rule
def _fit_to_score(memory: Record, board: Record, points: float) -> None:
    """Scale all odds alike until the unseen holders would score `points` between them."""
    odds, scale = board["site_odds"], 1.0
    for _ in range(_FITTING_ROUNDS):
        expected = room = 1e-6
        for site in range(board["site_count"]):
            if odds[site] > 0:
                cell, chance = board["site_cell"][site], 1 - 1 / (1 + scale * odds[site])
                memory["holder_chance"][cell] = chance
                expected += chance
                room += 1 - chance
        scale *= points / expected * room / max(room + expected - points, 0.01)
