"""A batch's features, for a bot that is sent views."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.errors import BadConfig
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Records
from fogline_engines.lux.actions import read_action, read_actions
from fogline_engines.lux.inference.seat import SeatKnowledge
from fogline_engines.lux.rules.board import ACTION_SHAPE, SLOTS, TEAMS
from fogline_engines.lux.rules.parameters import SAP_RANGE, TOLD
from fogline_engines.lux.training.features.kernel import Canvas, draw_features
from fogline_engines.lux.training.features.layout import (
    FEATURE_MEMORY,
    blank_features,
    flat_features,
)
from fogline_engines.lux.training.features.rewards import read_weights
from fogline_engines.lux.training.features.turning import turn_actions
from fogline_engines.lux.training.masks import bind_masks, blank_masks


class Features:
    """What `make_batch("lux", n, features=True)` gives one seat, byte for byte.

    Make one for each match from `turn.config` and `turn.seat`, and show it every view. In a series
    give `turn.seats` instead: all that it takes and gives then has a row for each match.
    """

    def __init__(
        self, config: Mapping[str, Any], seat: Any, rewards: Mapping[str, float] | None = None
    ) -> None:
        if missing := [name for name in ("rules", *TOLD) if name not in config]:
            raise BadConfig(
                f"the config has no {missing[0]}; give the `turn.config` of a Lux match"
            )
        if np.size(config[TOLD[0]]) not in (1, np.size(seat)):
            raise BadConfig("this config is a series'; give `turn.seats`, a seat for each match")
        self._is_series, self._weights = np.ndim(seat) > 0, read_weights(rewards)
        self._knowledge = SeatKnowledge(config, seat)
        self._allocate()

    def _allocate(self) -> None:
        known, cpu = self._knowledge, Cpu()
        rows = len(known.rows)
        self._own = (known.rows, known.seats) if self._is_series else (0, known.seats[0])
        self._arrays, self._memories = blank_features(rows), Records(cpu, rows, FEATURE_MEMORY)
        self._rewards = np.zeros((rows, TEAMS), np.float32)
        canvas = Canvas(
            known.records,
            self._memories,
            known.observations.sensor_mask,
            flat_features(self._arrays),
            np.ones(rows, np.uint8),
            True,
            self._weights,
            self._rewards,
        )
        self._draw = cpu.bind(draw_features, canvas)
        self._masks = blank_masks(rows, int(known.told[..., SAP_RANGE].max()), np.zeros)
        self._fill_masks = bind_masks(cpu, known.observations, known.told, self._masks, turned=True)
        self._actions = np.zeros((rows, TEAMS, *ACTION_SHAPE), np.int16)
        self._turn = cpu.bind(turn_actions, self._actions.reshape(rows, TEAMS, -1))

    def _kept(self) -> list[NDArray[Any]]:
        return [self._memories.bytes, self._rewards, *self._arrays.values()]

    def __getstate__(self) -> tuple[Any, ...]:
        return self._is_series, self._weights, self._knowledge, self._kept()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._is_series, self._weights, self._knowledge, kept = state
        self._allocate()
        for array, saved in zip(self._kept(), kept, strict=True):
            array[...] = saved

    def observe(self, view: Mapping[str, Any]) -> dict[str, NDArray[Any]]:
        """`planes`, `scalars`, `unit_features` and `unit_cells`, as new arrays.

        A view may be shown twice. If one is missed, less is known, but nothing false.
        """
        try:
            self._knowledge.observe(view)
        except (LookupError, TypeError, ValueError) as error:
            kind = f"a series of {len(self._actions)}" if self._is_series else "one match"
            raise BadConfig(f"give the `turn.view` of a seat in {kind} of Lux") from error
        self._draw(self._knowledge.rows)
        return self._own_part(self._arrays)

    @property
    def reward(self) -> Any:
        """What the step to the latest view earned."""
        return self._rewards[self._own]

    def action_masks(self) -> dict[str, NDArray[Any]]:
        """`kind`, `dx` and `dy` for the latest view, turned."""
        self._fill_masks(self._knowledge.rows)
        return self._own_part(self._masks)

    def turn_back(self, actions: Any) -> NDArray[np.int16]:
        """What to send for a network's actions. It also turns real actions into a network's.

        Raises IllegalAction for another shape, or values that are no integers.
        """
        every_slot = np.ones((len(self._actions), SLOTS), bool)
        self._actions[self._own] = (
            read_actions(actions, every_slot)
            if self._is_series
            else read_action(actions, every_slot[0])
        )
        self._turn(self._knowledge.rows)
        return np.array(self._actions[self._own])

    def _own_part(self, arrays: dict[str, NDArray[Any]]) -> dict[str, NDArray[Any]]:
        copy: Any = np.asarray if self._is_series else np.array
        return {name: copy(array[self._own]) for name, array in arrays.items()}
