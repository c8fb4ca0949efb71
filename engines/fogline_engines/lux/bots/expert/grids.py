"""Distances, and sums over squares of the map."""

import numpy as np

from fogline_engines.kernels.jit import Record, rule, subroutine, wide
from fogline_engines.lux.bots.expert.records import CORNERS, NOWHERE
from fogline_engines.lux.rules.board import CELLS, SIZE, cell_at, heading, on_map

#: Each cell's coordinates. Looking them up is quicker than dividing, and vectorises.
XS, YS = np.divmod(np.arange(CELLS, dtype=np.int32), SIZE)


@rule
def steps_between(cell: int, other: int) -> int:
    return abs(wide(XS[cell]) - XS[other]) + abs(wide(YS[cell]) - YS[other])  # type: ignore[no-any-return]


@rule
def range_between(cell: int, other: int) -> int:
    """The distance that saps and sensors go by."""
    return max(abs(wide(XS[cell]) - XS[other]), abs(wide(YS[cell]) - YS[other]))  # type: ignore[no-any-return]


@rule
def corner_of(team: int) -> int:
    return wide(team) * (CELLS - 1)


@rule
def neighbour(cell: int, move: int) -> int:
    """Where a move leads, or `NOWHERE` if off the map."""
    dx, dy = heading(move)
    x, y = wide(XS[cell]) + dx, wide(YS[cell]) + dy
    return cell_at(x, y) if on_map(x, y) else NOWHERE


@rule
def around(coordinate: int, reach: int) -> range:
    return range(max(wide(coordinate) - reach, 0), min(wide(coordinate) + reach + 1, SIZE))


@subroutine
def add_square(board: Record, cell: int, reach: int, amount: float) -> None:
    """Add to every tile within `reach`. Only the corners are marked, until `sum_squares`."""
    x, y, corners = wide(XS[cell]), wide(YS[cell]), board["corners"]
    left, right = max(x - reach, 0) * (SIZE + 1), min(x + reach + 1, SIZE) * (SIZE + 1)
    top, bottom = max(y - reach, 0), min(y + reach + 1, SIZE)
    corners[left + top] += amount
    corners[left + bottom] -= amount
    corners[right + top] -= amount
    corners[right + bottom] += amount


@subroutine
def sum_squares(board: Record, grid: Record) -> None:
    """Fill `grid` with the squares added since the last call."""
    corners = board["corners"]
    for x in range(SIZE):
        total = np.float32(0)
        for y in range(SIZE):
            corner = x * (SIZE + 1) + y
            corners[corner + SIZE + 1] += corners[corner]
            total += corners[corner]
            grid[cell_at(x, y)] = total
    for corner in range(CORNERS):
        corners[corner] = 0


@subroutine
def sort_slots(order: Record, keys: Record) -> None:
    """Fill `order` with the slots, that of the least key first."""
    for slot in range(len(order)):
        rank = slot
        while rank > 0 and keys[order[rank - 1]] > keys[slot]:
            order[rank] = order[rank - 1]
            rank -= 1
        order[rank] = slot
