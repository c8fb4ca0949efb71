"""The energy field. Of all that the nodes can give, those are kept that fit the tiles seen.

Whenever the nodes may have moved, every field is possible again, since a config can let them
cross the map.
"""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.inference.drift import has, node_moves
from fogline_engines.lux.inference.parameters import narrow, set_node_speeds
from fogline_engines.lux.inference.records import FIELD_WORDS, NODE_SPEED_COUNT, UNKNOWN
from fogline_engines.lux.kernels.observations import Observation
from fogline_engines.lux.rules.board import CELLS, EDGE, SIZE
from fogline_engines.lux.rules.energy import AXIS_PLACE_COUNT, AXIS_PLACES, FIELD_COUNT
from fogline_engines.lux.rules.parameters import NODE_DRIFT_MAGNITUDE

_WORD = 32
_PLACES = np.array(AXIS_PLACES, np.int8)


def _distinct_fields() -> NDArray[np.uint32]:
    """By rule set, a bit for each field. Swapping the two nodes gives the same one again."""
    swapped = np.array([AXIS_PLACES.index((EDGE - v, EDGE - u)) for u, v in AXIS_PLACES])
    x_place, y_place = np.divmod(np.arange(FIELD_COUNT), AXIS_PLACE_COUNT)
    first = np.arange(FIELD_COUNT) <= AXIS_PLACE_COUNT * swapped[y_place] + swapped[x_place]
    by_rules = np.array([first, first & (x_place < SIZE) & (y_place < SIZE)])
    padded = np.pad(by_rules, ((0, 0), (0, _WORD * FIELD_WORDS - FIELD_COUNT)))
    return np.packbits(padded, axis=1, bitorder="little").view("<u4")


DISTINCT_FIELDS = _distinct_fields()


@rule
def emitting_nodes(field: int) -> tuple[int, int, int, int]:
    """The x and y of the two nodes that give a field."""
    along_x, along_y = _PLACES[field // AXIS_PLACE_COUNT], _PLACES[field % AXIS_PLACE_COUNT]
    return wide(along_x[0]), wide(along_y[0]), EDGE - wide(along_y[1]), EDGE - wide(along_x[1])


@rule
def _distance(field: int, other: int) -> int:
    """How far along one axis a node must go, at least, to turn one field into the other."""
    x, y, _, _ = emitting_nodes(field)
    first_x, first_y, second_x, second_y = emitting_nodes(other)
    to_first = max(abs(first_x - x), abs(first_y - y))
    return min(to_first, max(abs(second_x - x), abs(second_y - y)))


@rule
def forget_energy(knowledge: Record, lane: int, lanes: int) -> None:
    for cell in range(lane, CELLS, lanes):
        knowledge["energy"][cell] = 0
    if lane == 0:
        knowledge["energy_field"] = knowledge["proven_field"] = knowledge["proven_at"] = UNKNOWN
        knowledge["field_count"] = 0


@rule
def _moves_since(knowledge: Record, since: int, steps: int) -> tuple[int, int]:
    """The possible speeds at which the nodes move between two views, and how often at most."""
    final, speeds, most = knowledge["final_rules"], wide(0), wide(0)
    for speed in range(NODE_SPEED_COUNT):
        if has(knowledge["node_speeds"], speed):
            moves = node_moves(final, speed, steps) - node_moves(final, speed, since)
            speeds, most = speeds | wide(moves > 0) << speed, max(most, moves)
    return speeds, most


@rule
def _is_open(knowledge: Record, steps: int) -> bool:
    """Whether every field is possible until this view is looked at."""
    moved = _moves_since(knowledge, wide(knowledge["steps"]), steps)[0] != 0
    return moved or wide(knowledge["field_count"]) == 0


@rule
def is_in_doubt(knowledge: Record, steps: int) -> bool:
    return wide(knowledge["field_count"]) != 1 or _is_open(knowledge, steps)


@rule
def list_seen(obs: Observation, scratch: Record) -> None:
    count = 0
    for cell in range(CELLS):
        scratch["seen_cells"][count] = cell
        count += wide(obs.sensor_mask[cell] != 0)
    scratch["seen_total"] = count


@rule
def _fits(obs: Observation, scratch: Record, tables: Record, field: int) -> bool:
    for index in range(scratch["seen_total"]):
        cell = wide(scratch["seen_cells"][index])
        if tables["energy_fields"][field * CELLS + cell] != obs.map_energy[cell]:
            return False
    return True


@rule
def sift_fields(
    knowledge: Record,
    obs: Observation,
    scratch: Record,
    tables: Record,
    steps: int,
    lane: int,
    lanes: int,
) -> None:
    every, is_open = DISTINCT_FIELDS[wide(knowledge["final_rules"])], _is_open(knowledge, steps)
    for word in range(lane, FIELD_WORDS, lanes):
        possible, kept = wide(every[word] if is_open else knowledge["fields"][word]), 0
        for bit in range(_WORD if possible else 0):
            if has(possible, bit) and _fits(obs, scratch, tables, _WORD * word + bit):
                kept |= 1 << bit
        knowledge["fields"][word] = kept


@rule
def choose_field(knowledge: Record, scratch: Record, steps: int) -> bool:
    """Guess the possible field that is nearest to the last guess. Says whether that is another."""
    last, count = wide(knowledge["energy_field"]), 0
    best, least = last, wide(2 * SIZE)
    for word in range(FIELD_WORDS):
        possible = wide(knowledge["fields"][word])
        for bit in range(_WORD if possible else 0):
            if has(possible, bit):
                count += 1
                field = _WORD * word + bit
                distance = 0 if last == UNKNOWN else _distance(last, field) + wide(field != last)
                if distance < least and scratch["seen_total"]:
                    best, least = field, distance
    knowledge["energy_field"], knowledge["field_count"] = best, count
    if count == 1 and best != UNKNOWN:
        _learn_from_move(knowledge, best, steps)
    return best != last


@rule
def _learn_from_move(knowledge: Record, field: int, steps: int) -> None:
    """A field that stays tells nothing, since a move may be by (0, 0)."""
    before = wide(knowledge["proven_field"])
    speeds, most = _moves_since(knowledge, wide(knowledge["proven_at"]), steps)
    if before != UNKNOWN and before != field and speeds:
        set_node_speeds(knowledge, speeds)
        narrow(knowledge, NODE_DRIFT_MAGNITUDE, -(-_distance(before, field) // most), EDGE)
    knowledge["proven_field"], knowledge["proven_at"] = field, steps


@rule
def copy_field(knowledge: Record, tables: Record, lane: int, lanes: int) -> None:
    field = tables["energy_fields"][wide(knowledge["energy_field"]) * CELLS :]
    for cell in range(lane, CELLS, lanes):
        knowledge["energy"][cell] = field[cell]
