"""One seat's knowledge on the host, for a bot that is sent views."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fogline_engines.errors import BadConfig
from fogline_engines.kernels.cpu import Cpu
from fogline_engines.kernels.device import Records
from fogline_engines.lux.inference.kernel import bind_inference
from fogline_engines.lux.inference.records import KNOWLEDGE
from fogline_engines.lux.kernels.observations import blank_observations, for_kernels
from fogline_engines.lux.rules.board import MAX_SENSOR_RANGE, TEAMS
from fogline_engines.lux.rules.parameters import SENSOR_RANGE, TOLD
from fogline_engines.lux.views import load_seat_view


class SeatKnowledge:
    """For one match, or for a series: then `seat` and all in the config and views have rows."""

    def __init__(self, config: Mapping[str, Any], seat: Any) -> None:
        seats = np.atleast_1d(seat)
        if seats.ndim != 1 or seats.dtype.kind not in "iu" or not np.isin(seats, (0, 1)).all():
            raise BadConfig("a seat is 0 or 1, and a series has one for each match")
        self.seats = seats.astype(np.int8)
        self.rows = np.arange(len(self.seats), dtype=np.int64)
        self.told = np.zeros((len(self.rows), TEAMS, len(TOLD)), np.int16)
        for index, name in enumerate(TOLD):
            self.told[..., index] = np.reshape(config[name], (-1, 1))
        # The kernels look the range up in a table.
        if not np.isin(self.told[..., SENSOR_RANGE], range(MAX_SENSOR_RANGE + 1)).all():
            raise BadConfig(f"unit_sensor_range must be from 0 to {MAX_SENSOR_RANGE}")
        self.final_rules = bool(np.all(np.asarray(config["rules"]) == "final"))
        self.records = Records(Cpu(), len(self.rows), KNOWLEDGE)
        self._arrays = blank_observations(len(self.rows), TEAMS)
        self._bind()

    def _bind(self) -> None:
        #: The first match's `KNOWLEDGE`, which each view updates.
        self.record = self.records.read()[0]
        #: The latest view, at its row and seat, as kernels take it.
        self.observations = for_kernels(self._arrays)
        # A series' view goes to both seats, which is quicker than to pick one in each row.
        alone = len(self.rows) == 1
        self._targets = {
            name: array[:, self.seats[0]] if alone else array.swapaxes(0, 1)
            for name, array in self._arrays.items()
        }
        self._infer = bind_inference(
            Cpu(), self.records, self.observations, self.told, self.seats, self.final_rules
        )

    def __getstate__(self) -> tuple[Any, ...]:
        return self.seats, self.rows, self.told, self.final_rules, self._arrays, self.records

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        """It keeps the memory that it is given, to which a copy of its bot is bound too."""
        self.seats, self.rows, self.told, self.final_rules, self._arrays, self.records = state
        self._bind()

    def observe(self, view: Any) -> None:
        load_seat_view(self._targets, view)
        self._infer(self.rows)
