"""For the page: which saps are legal, and what a seat has worked out about point tiles."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fogline_engines.errors import EngineError
from fogline_engines.lux.inference.records import CERTAIN, UNLIKELY
from fogline_engines.lux.inference.seat import SeatKnowledge
from fogline_engines.lux.rules.board import MAX_ENERGY, SIZE
from fogline_engines.lux.rules.combat import can_afford_sap, sap_offsets


def advise(config: Mapping[str, Any], question: object) -> dict[str, Any]:
    """Answers "saps" for every tile and for the whole episode, so that no later step waits for it.

    `min_energy` is the least with which a unit can sap. `areas[x][y]` is the rectangle of tiles
    that it can sap from (x, y), as [left, top, right, bottom] with both ends included.
    """
    if not isinstance(question, str) or question != "saps":
        raise EngineError('the only question is "saps"')
    cost, sap_range = config["unit_sap_cost"], config["unit_sap_range"]
    spans = [[at + int(offset) for offset in sap_offsets(at, sap_range)] for at in range(SIZE)]
    return {
        "min_energy": min(each for each in range(MAX_ENERGY + 1) if can_afford_sap(each, cost)),
        "areas": [[[left, top, right, bottom] for top, bottom in spans] for left, right in spans],
    }


def deducer(config: Mapping[str, Any], seat: int) -> Callable[[Any], dict[str, list[int]]]:
    """Gives the cells that are proven to score, and those that there is reason to try."""
    knowledge = SeatKnowledge(config, seat)

    def deduce(view: Any) -> dict[str, list[int]]:
        knowledge.observe(view)
        chance = knowledge.record["point_chance"]
        return {
            "proven": np.flatnonzero(chance == CERTAIN).tolist(),
            "may_score": np.flatnonzero((chance > UNLIKELY) & (chance < CERTAIN)).tolist(),
        }

    return deduce
