"""Perlin noise in whole numbers, so that a seed gives one map on every processor."""

import math

from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.lux.rules.board import SIZE, cell_at

#: A tile's place within its lattice cell is a whole number of sixths, at either cell width.
_SIXTHS = 6
_FADE_ONE = _SIXTHS**5
#: The noise value 0.5. A value is stored as its weighted sum times 6**11, without the factor √2.
HALF = math.isqrt((_SIXTHS * _FADE_ONE**2) ** 2 // 8)

#: Angles are 32-bit fractions of a turn, and sines have 30 bits after the point.
_POINT = 30
_ONE = _QUARTER_TURN = 1 << _POINT
_HALF_PI = 1_686_629_713


@rule
def sine(angle: int) -> int:
    quadrant, within = (angle >> _POINT) & 3, angle & (_QUARTER_TURN - 1)
    if quadrant % 2 == 1:
        within = _QUARTER_TURN - within
    x = (within * _HALF_PI) >> _POINT
    square = (x * x) >> _POINT
    series = _ONE
    for power in range(13, 1, -2):  # Taylor's, from the innermost term outwards
        series = _ONE - ((square * series) >> _POINT) // (power * (power - 1))
    size = (x * series) >> _POINT
    return size if quadrant < 2 else -size


@rule
def _fade(t: int) -> int:
    return t * t * t * (6 * t * t - 15 * t * _SIXTHS + 10 * _SIXTHS * _SIXTHS)


@rule
def gradient(word: int) -> tuple[int, int]:
    """The direction that a drawn word gives a lattice point."""
    return sine(word + _QUARTER_TURN), sine(word)


@rule
def _blend_along_x(gradients: Record, side: int, x: int, line: int) -> tuple[int, int]:
    """The noise on a lattice line at `x` sixths, and its slope along y there."""
    p, level, slope = x % _SIXTHS, 0, 0
    for corner in range(2):
        point = (x // _SIXTHS + corner) * (side + 1) + line
        weight = _fade(p if corner else _SIXTHS - p)
        level += wide(gradients[0][point]) * (p - corner * _SIXTHS) * weight
        slope += wide(gradients[1][point]) * weight
    return level, slope


@rule
def fill_column(noise: Record, gradients: Record, side: int, x: int) -> None:
    """Each tile blends its four corners: along x once for a whole lattice cell, then along y.

    The lattice has `side` cells a side, and `gradients` are its points' x and y components.
    """
    sixths_per_tile, width = _SIXTHS * side // SIZE, SIZE // side
    far, far_slope = _blend_along_x(gradients, side, x * sixths_per_tile, 0)
    for line in range(side):
        near, near_slope = far, far_slope
        far, far_slope = _blend_along_x(gradients, side, x * sixths_per_tile, line + 1)
        for tile in range(width):
            q = tile * sixths_per_tile
            total = (near + near_slope * q) * (_FADE_ONE - _fade(q))
            total += (far + far_slope * (q - _SIXTHS)) * _fade(q)
            noise[cell_at(x, line * width + tile)] = total >> _POINT
