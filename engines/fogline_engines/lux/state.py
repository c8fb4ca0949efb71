"""A hosted episode is a row of a batch: its own, or one that an arena shares among many."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Action, Arena, Game, Standing, State, View, Viewer
from fogline_engines.core.guarded import GuardedState
from fogline_engines.core.guards import check_actors
from fogline_engines.core.interfaces import Lockstep
from fogline_engines.kernels.device import Device
from fogline_engines.lux.actions import integers_in, read_action
from fogline_engines.lux.config import LuxConfig
from fogline_engines.lux.episodes import Episodes
from fogline_engines.lux.kernels import phases
from fogline_engines.lux.redraw import redraw
from fogline_engines.lux.rules.board import ACTION_SHAPE, EPISODE_STEPS, TEAMS
from fogline_engines.lux.views import full_view, public_view, seat_view

_SEATS = tuple(range(TEAMS))
_FIRST_ARENA_SIZE = 16


class LuxState(GuardedState, Lockstep):
    seat_count = TEAMS

    def __init__(self, episodes: Episodes, row: int) -> None:
        self._episodes = episodes
        self._row = row

    @property
    def to_act(self) -> tuple[int, ...]:
        return _SEATS if self._episodes.steps.item(self._row) < EPISODE_STEPS else ()

    def _view(self, viewer: Viewer) -> View:
        if viewer == "public":
            return public_view(self._episodes, self._row)
        if viewer == "full":
            return full_view(self._episodes, self._row)
        return seat_view(self._episodes, self._row, viewer)

    def _check(self, seat: int, action: object) -> NDArray[np.int16]:
        return read_action(action, self._episodes.observations["units_mask"][self._row, seat, seat])

    def default_action(self, seat: int) -> NDArray[np.int16]:
        return np.zeros(ACTION_SHAPE, dtype=np.int16)

    def _apply(self, actions: Mapping[int, Action]) -> None:
        self._episodes.run(phases.STEP, np.array([self._store_actions(actions)], dtype=np.int64))

    def fast_forward(self, actions: bytes) -> None:
        values = integers_in(np.frombuffer(actions, np.uint8))
        rows = np.array([self._row], dtype=np.int64)
        for joint in values.reshape(-1, TEAMS, *ACTION_SHAPE):
            self._episodes.actions[self._row] = joint
            self._episodes.run(phases.STEP, rows)

    def _store_actions(self, actions: Mapping[int, Action]) -> int:
        """Write the joint action into this state's row, and return the row."""
        self._episodes.actions[self._row] = actions[0], actions[1]
        return self._row

    def standing(self) -> Standing:
        return Standing.by_score(self._episodes.records[self._row]["team_wins"].tolist())

    def clone(self) -> Self:
        """The clone lies on the CPU and in no arena."""
        return type(self)(self._episodes.copy_of(self._row), 0)

    def arrays(self) -> tuple[np.void, dict[str, NDArray[Any]]]:
        """For a batch to copy: the episode's record, and both teams' observations."""
        episodes, row = self._episodes, self._row
        return episodes.records[row], {k: field[row] for k, field in episodes.observations.items()}

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        return LuxState(redraw(self._episodes, self._row, seat, chance), 0)


class LuxArena(Arena):
    def __init__(self, game: Game[Any], device: Device) -> None:
        super().__init__(game)
        self._episodes = Episodes(_FIRST_ARENA_SIZE, device)
        self._free = list(reversed(range(len(self._episodes))))

    def start(self, config: LuxConfig, seed: Seed, setups: Sequence[Any]) -> State:
        self.game.check_seat_count(config, len(setups))
        if not self._free:
            size = len(self._episodes)
            self._episodes.grow(2 * size)
            self._free = list(reversed(range(size, 2 * size)))
        row = self._free.pop()
        self._episodes.reset(row, config.episode_config, seed)
        return LuxState(self._episodes, row)

    def apply(
        self, steps: Sequence[tuple[State, Mapping[int, Action]]]
    ) -> Mapping[State, Exception]:
        ready, faults = [], {}
        for state, actions in steps:
            try:
                own = self._own(state)
                check_actors(own.to_act, actions)
                ready.append(own._store_actions(actions))
            except Exception as error:
                faults[state] = error
        self._episodes.run(phases.STEP, np.array(ready, dtype=np.int64))
        return faults

    def release(self, state: State) -> None:
        own = self._own(state)
        self._free.append(own._row)
        # The row will hold someone else's secrets, so a stray use must fail rather than read it.
        del own._episodes

    def _own(self, state: State) -> LuxState:
        if (
            not isinstance(state, LuxState)
            or getattr(state, "_episodes", None) is not self._episodes
        ):
            raise ValueError("this state is not live in this arena")
        return state
