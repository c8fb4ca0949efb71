"""A hosted episode is a row of a batch: its own, or one that an arena shares among many."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Action, Arena, Game, Standing, State, View, Viewer
from fogline_engines.errors import IllegalAction
from fogline_engines.kernels.device import Device
from fogline_engines.lux import phases
from fogline_engines.lux.actions import read_action
from fogline_engines.lux.config import LuxConfig
from fogline_engines.lux.redraw import redraw
from fogline_engines.lux.rows import Rows
from fogline_engines.lux.rules.board import EPISODE_STEPS, TEAMS
from fogline_engines.lux.rules.records import ORDERS_SHAPE
from fogline_engines.lux.views import full_view, public_view, seat_view

_SEATS = tuple(range(TEAMS))
_FIRST_ARENA_SIZE = 16


class LuxState(State):
    def __init__(self, rows: Rows, row: int) -> None:
        self._rows = rows
        self._row = row

    @property
    def to_act(self) -> tuple[int, ...]:
        return _SEATS if self._rows.steps.item(self._row) < EPISODE_STEPS else ()

    def view(self, viewer: Viewer) -> View:
        if viewer == "public":
            return public_view(self._rows, self._row)
        if viewer == "full":
            return full_view(self._rows, self._row)
        if viewer not in _SEATS:
            raise ValueError(f"a viewer is 0, 1, 'public' or 'full', not {viewer!r}")
        return seat_view(self._rows, self._row, viewer)

    def check(self, seat: int, action: object) -> NDArray[np.int16]:
        return read_action(action, self._rows.seen["units_mask"][self._row, seat, seat])

    def default_action(self, seat: int) -> NDArray[np.int16]:
        return np.zeros(ORDERS_SHAPE, dtype=np.int16)

    def apply(self, actions: Mapping[int, Action]) -> None:
        self._rows.run(phases.STEP, np.array([self._order(actions)], dtype=np.int64))

    def _order(self, actions: Mapping[int, Action]) -> int:
        """Write the joint action into this state's row, and name the row."""
        if not self.to_act:
            raise IllegalAction("the episode is over")
        if actions.keys() != {0, 1}:
            raise IllegalAction(f"seats 0 and 1 are to act, not {list(actions)}")
        self._rows.actions[self._row] = actions[0], actions[1]
        return self._row

    def standing(self) -> Standing:
        return Standing.by_score(self._rows.games[self._row]["team_wins"].tolist())

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        return LuxState(redraw(self._rows, self._row, seat, chance), 0)


class LuxArena(Arena):
    def __init__(self, game: Game[Any], device: Device) -> None:
        super().__init__(game)
        self._rows = Rows(_FIRST_ARENA_SIZE, device)
        self._free = list(reversed(range(len(self._rows))))

    def start(self, config: LuxConfig, seed: Seed, setups: Sequence[Any]) -> State:
        self.game.check_seat_count(config, len(setups))
        if not self._free:
            size = len(self._rows)
            self._rows.grow(2 * size)
            self._free = list(reversed(range(size, 2 * size)))
        row = self._free.pop()
        self._rows.reset(row, config.settings, seed)
        return LuxState(self._rows, row)

    def apply(
        self, steps: Sequence[tuple[State, Mapping[int, Action]]]
    ) -> Mapping[State, Exception]:
        ready, faults = [], {}
        for state, actions in steps:
            try:
                ready.append(self._own(state)._order(actions))
            except Exception as fault:
                faults[state] = fault
        self._rows.run(phases.STEP, np.array(ready, dtype=np.int64))
        return faults

    def release(self, state: State) -> None:
        own = self._own(state)
        self._free.append(own._row)
        # The row will hold someone else's secrets, so a stray use must fail rather than read it.
        del own._rows

    def _own(self, state: State) -> LuxState:
        if not isinstance(state, LuxState) or getattr(state, "_rows", None) is not self._rows:
            raise ValueError("this state is not live in this arena")
        return state
