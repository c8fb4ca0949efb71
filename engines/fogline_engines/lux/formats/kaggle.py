"""Between Kaggle's `lux_ai_s3` and a bot. `fogline pack` copies this file into the archive."""

import json
from typing import Any

import numpy as np

_SHAPE = (16, 3)


def read(observation: Any, configuration: Any) -> tuple[int, dict[str, Any], dict[str, Any], int]:
    """The seat, the public config, the view and the bank."""
    view = observation["obs"]
    return (
        int(observation["player"].removeprefix("player_")),
        dict(configuration["env_cfg"]),
        json.loads(view) if isinstance(view, str) else view,
        int(1000 * observation["remainingOverageTime"]),
    )


def reply(action: Any) -> dict[str, Any]:
    """Kaggle ends the episode over a malformed action, so one is refused here."""
    rows = np.zeros(_SHAPE, int) if action is None else np.asarray(action)
    if rows.shape != _SHAPE or rows.dtype.kind not in "iu":
        raise ValueError(f"an action is {_SHAPE} integers, not {rows.shape} of {rows.dtype}")
    return {"action": rows.tolist()}
