"""What a seat earns for one of its actions and all that follows until its next."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from fogline_engines.errors import BadConfig
from fogline_engines.kernels.jit import Record, rule, wide
from fogline_engines.stage.rules.constants import POINTS_TO_WIN

MAX_WEIGHT = 1e9


@dataclass(frozen=True)
class Weights:
    win: float = 100.0
    lose: float = -100.0
    scale: float = 50.0
    step_penalty: float = -0.05

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            number = isinstance(value, int | float | np.number) and not isinstance(value, bool)
            if not number or not abs(value) <= MAX_WEIGHT:
                raise BadConfig(f"{name} must be a number within {MAX_WEIGHT:.0e} of 0")

    def reward(self, lead_gained: int, acted: bool, won: bool, lost: bool) -> float:
        return (
            self.scale * lead_gained + self.step_penalty * acted + self.win * won + self.lose * lost
        )

    def table(self) -> NDArray[np.float32]:
        """Every reward there is, so that no device does the arithmetic in a way of its own."""
        no_yes = (False, True)
        return np.array(
            [
                self.reward(lead_gained, acted, won, lost)
                for lead_gained in (-1, 0, 1)  # at most one performance lies between two decisions
                for acted in no_yes
                for won in no_yes
                for lost in no_yes
            ],
            dtype=np.float32,
        )


@rule
def reward_index(me: Record, foe: Record, earlier_lead: int, acted: bool) -> int:
    own, opposing = wide(me["points"]), wide(foe["points"])
    won, lost = wide(own >= POINTS_TO_WIN), wide(opposing >= POINTS_TO_WIN)
    return 8 * (own - opposing - earlier_lead + 1) + 4 * wide(acted) + 2 * won + lost
