"""Axial hexes, and the spiral that numbers the hexes around one."""

from collections.abc import Collection
from functools import cache
from math import isqrt
from typing import TypeAlias

from fogline_engines.hexwar.rules.limits import MAX_NAME_LENGTH

Hex: TypeAlias = tuple[int, int]

DIRECTIONS: tuple[Hex, ...] = ((1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1))


def distance(first: Hex, second: Hex) -> int:
    dq, dr = first[0] - second[0], first[1] - second[1]
    return (abs(dq) + abs(dr) + abs(dq + dr)) // 2


def neighbours(centre: Hex) -> list[Hex]:
    """In the order of the directions."""
    q, r = centre
    return [(q + dq, r + dr) for dq, dr in DIRECTIONS]


def hexes_within(radius: int) -> int:
    """How many there are, besides the centre."""
    return 3 * radius * (radius + 1)


@cache
def _spiral_offset(index: int) -> Hex:
    if index == 0:
        return 0, 0
    ring = (3 + isqrt(12 * index - 3)) // 6
    side, along = divmod(index - 1 - hexes_within(ring - 1), ring)
    corner, heading = DIRECTIONS[side], DIRECTIONS[(side + 2) % 6]
    return ring * corner[0] + along * heading[0], ring * corner[1] + along * heading[1]


def spiral_hex(centre: Hex, index: int) -> Hex:
    dq, dr = _spiral_offset(index)
    return centre[0] + dq, centre[1] + dr


def spiral_index(centre: Hex, other: Hex) -> int:
    """0 for the centre. Each ring starts in direction 0 and runs past directions 1 to 5."""
    q, r = other[0] - centre[0], other[1] - centre[1]
    s = -q - r
    if q > 0 and r >= 0:
        ring, side, along = -s, 0, r
    elif q <= 0 and s < 0:
        ring, side, along = r, 1, -q
    elif r > 0:
        ring, side, along = -q, 2, s
    elif q < 0:
        ring, side, along = s, 3, -r
    elif s > 0:
        ring, side, along = -r, 4, q
    elif r < 0:
        ring, side, along = q, 5, -s
    else:
        return 0
    return 1 + hexes_within(ring - 1) + side * ring + along


def around(centre: Hex, radius: int) -> list[Hex]:
    """The hexes within `radius`, the centre aside, in spiral order."""
    return [spiral_hex(centre, index + 1) for index in range(hexes_within(radius))]


def nearby(centre: Hex, radius: int, among: Collection[Hex]) -> list[Hex]:
    """Those of `among` that are `around` the centre, in any order, by the shorter search."""
    if hexes_within(radius) < len(among):
        return [place for place in around(centre, radius) if place in among]
    return [place for place in among if 0 < distance(centre, place) <= radius]


def show(place: Hex) -> str:
    """For a message, which stays short whatever coordinates were sent."""
    return f"({place[0]}, {place[1]})"[:MAX_NAME_LENGTH]
