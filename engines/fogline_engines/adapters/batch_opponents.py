"""Any opponents in a vector environment that runs on kernels."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogline_engines.adapters.bots import SeatedBots
from fogline_engines.adapters.opponents import Drawn, Opponent, ask_policy, is_policy
from fogline_engines.adapters.single_agent import GymEnv
from fogline_engines.training.episodes import Episodes
from fogline_engines.training.seat_batch import OpenSeatBatch, Opponents, Rows
from fogline_engines.training.tensors import Encoder


class _Shadow(NamedTuple):
    """A row's episode as a state, which is given the same actions. A batch has no views."""

    episodes: Episodes
    bots: SeatedBots


class BatchOpponents(Opponents):
    """Policies and the batch's house bots are asked for all their rows at once.

    Only a row with some other bot in it pays for a shadow.
    """

    def __init__(self, single: GymEnv, n: int) -> None:
        """`single` has the settings and the lineup."""
        self._single = single
        self.drawn = [Drawn(single.lineup.by_seat, None)] * n
        self._shadows: dict[int, _Shadow] = {}

    @property
    def _encoders(self) -> list[Encoder[Any]]:
        """They only convert actions, so any episode's will do."""
        return self._single.episodes.encoders

    def start(self, seats: OpenSeatBatch, rows: Rows) -> None:
        for row, seed in zip(rows.tolist(), seats.seeds(rows), strict=True):
            drawn = self.drawn[row] = self._single.lineup.draw(seed)
            self._shadows.pop(row, None)
            bots = {seat: it for seat, it in drawn.by_seat.items() if _needs_views(seats, it)}
            if bots:
                episodes = self._single.episodes.another(seed, encoded=False)
                shadow = self._shadows[row] = _Shadow(episodes, SeatedBots(episodes, bots))
                shadow.bots.prompt(episodes)

    def choose(self, seats: OpenSeatBatch, seat: int, rows: Rows) -> NDArray[Any]:
        space, groups = self._single.action_spaces[seat], dict[object, list[int]]()
        for place, row in enumerate(rows.tolist()):
            opponent = self.drawn[row].by_seat[seat]
            groups.setdefault(opponent if type(opponent) is str else id(opponent), []).append(place)
        actions = np.zeros((len(rows), *(space.shape or ())), np.int64)
        for places in groups.values():
            own = rows[places]
            opponent = self.drawn[own[0]].by_seat[seat]
            if _needs_views(seats, opponent):
                chosen = (self._shadows[row].episodes.chosen[seat] for row in own.tolist())
                actions[places] = list(map(self._encoders[seat].learner_action, chosen))
            elif is_policy(opponent):
                actions[places] = ask_policy(opponent, seat, own, seats.observe(seat, own), space)
            else:
                actions[places] = seats.house_actions(opponent, seat, own)
        return actions

    def follow(self, rows: Rows, actions: Mapping[int, NDArray[Any]]) -> None:
        for place, row in enumerate(rows.tolist() if self._shadows else ()):
            if (shadow := self._shadows.get(row)) and not shadow.episodes.over:
                for seat in shadow.episodes.undecided:
                    action = self._encoders[seat].game_action(actions[seat][place])
                    shadow.episodes.submit(seat, action)
                shadow.episodes.step()
                shadow.bots.prompt(shadow.episodes)


def runs_in_kernels(seats: OpenSeatBatch, opponent: Opponent) -> bool:
    return isinstance(opponent, str) and opponent in seats.batch.house_bots


def _needs_views(seats: OpenSeatBatch, opponent: Opponent) -> bool:
    return not (is_policy(opponent) or runs_in_kernels(seats, opponent))
