"""The map's geometry as arrays, and draws from arrays of weights."""

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance
from fogline_engines.lux.rules.board import CELLS, EDGE, SIZE

_XS, _YS = np.divmod(np.arange(CELLS, dtype=np.int16), SIZE)
_ACROSS, _DOWN = abs(_XS[:, None] - _XS), abs(_YS[:, None] - _YS)
MIRRORS = (EDGE - _YS) * SIZE + EDGE - _XS
#: Between two cells: a king's moves, and a unit's.
APART, STEPS = np.maximum(_ACROSS, _DOWN), _ACROSS + _DOWN


def weighted(weights: NDArray[np.float64], chance: Chance) -> int:
    """An index, drawn in proportion to its weight."""
    totals = np.cumsum(weights)
    return int(np.searchsorted(totals, totals[-1] * (chance.word() + 0.5) / 2**32))
