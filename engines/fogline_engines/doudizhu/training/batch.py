"""Many tables, each of which takes one turn at every step."""

from math import prod
from typing import Any

import numpy as np

from fogline_engines.doudizhu.actions import explain_fault
from fogline_engines.doudizhu.rules.moves import MOVES
from fogline_engines.doudizhu.rules.play import DOWN, HIGHEST_LEVEL, SEATS, TABLE
from fogline_engines.doudizhu.rules.scoring import objective_number
from fogline_engines.doudizhu.training import kernels
from fogline_engines.doudizhu.training.encoding import fills_with_noise
from fogline_engines.doudizhu.training.features import NOISE
from fogline_engines.doudizhu.training.kernels import Choices, Games, Sight
from fogline_engines.doudizhu.training.layouts import PLAN, layouts, plans
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.kernels.device import Array
from fogline_engines.training.batch import Batch, Step, whole_number

#: Room for legal moves is given back once no more than this share of it is in use.
_EMPTIEST = 1 / 8


class DouDizhuBatch(Batch):
    """Actions are (n,): an id for each table's mover. Rewards and scores are (n, 4).

    `obs` has a row for each table in `seat`, `x_no_action` and `z`, and one for each legal move in
    `legal`, `x_batch` and `z_batch`, of which table i has `offsets[i]` up to `offsets[i + 1]`.
    With `expand=False`, `action` holds each move's card vector in place of the last two.
    """

    devices = ("cpu",)
    house_bots = ("random", "greedy")
    seats = SEATS

    def __init__(
        self,
        *args: Any,
        encoding: str | None = "general",
        objective: str = "wp",
        face_up: int = 0,
        hidden_fill: str = "noise",
        expand: bool = True,
        **common: Any,
    ) -> None:
        by_role = None if encoding is None else layouts(encoding)
        goal, has_noise = objective_number(objective), fills_with_noise(hidden_fill)
        level = whole_number("face_up", face_up, 0, HIGHEST_LEVEL)
        if not isinstance(expand, bool):
            raise BadConfig("expand must be True or False")
        super().__init__(*args, **common)
        self._options, self._expand = (encoding, level, has_noise), expand
        # Where the landlord's rows are shorter than a farmer's, they end in zeros.
        self._layout = by_role[DOWN] if by_role else None
        self._plans = plans(by_role) if by_role else np.zeros(0, PLAN)

        self._tables, noise = self._records("tables", TABLE), self._records("noise", NOISE)
        self._tables.field("face_up")[:] = level
        noise.field("is_on")[:] = has_noise
        self._games = Games(self._chains, self._tables, noise)
        self._sight, self.obs = self._new_sight("")
        self._final_sight, final_obs = self._new_sight("final ")
        self._actions = self._array("actions", np.int32)
        self._house_choices = self.device.zeros((self.n,), np.int32)
        self._refused = self.device.zeros((self.n,), np.bool_)
        self._counts = self.device.zeros((self.n,), np.int32)
        self.obs["offsets"] = self._offsets = self.device.zeros((self.n + 1,), np.int64)
        results = rewards, done, scores = (
            self._array("rewards", np.float32, SEATS),
            self._array("done", np.bool_),
            self._array("scores", np.int32, SEATS),
        )
        self._result = Step(self.obs, rewards, done, final_obs, scores)

        bind, watched = self.device.bind, (self._games, self._plans, self._sight)
        self._start = bind(kernels.start_game, *watched)
        self._check = bind(kernels.find_refusal, self._tables, self._actions, self._refused)
        self._play = bind(kernels.take_turn, *watched, self._actions, results, goal)
        self._count = bind(kernels.count_legal, self._tables, self._counts)
        self._allocate_move_rows(self.n)

    @property
    def nbytes(self) -> int:
        return super().nbytes + sum(array.nbytes for array in self._per_move.values())

    def _new_sight(self, prefix: str) -> tuple[Sight, dict[str, Array]]:
        """The arrays as kernels write them, and as callers read them."""
        x_shape, z_shape = (
            (self._layout.x_shape, self._layout.z_shape) if self._layout else [[0]] * 2
        )
        seat = self._array(prefix + "seat", np.int8)
        x = self._array(prefix + "x", np.int8, *x_shape)
        z = self._array(prefix + "z", np.int8, *z_shape)
        shown = {"seat": seat, "x_no_action": x, "z": z} if self._layout else {"seat": seat}
        return Sight(
            seat, x.reshape(self.n, prod(x_shape)), z.reshape(self.n, prod(z_shape))
        ), shown

    def _allocate_move_rows(self, moves: int) -> None:
        """Allocate the arrays that have a row for each legal move, and bind what uses them."""
        zeros, bind, layout = self.device.zeros, self.device.bind, self._layout
        arrays = self._per_move = {"legal": zeros((moves,), np.int32)}
        choices = Choices(self._offsets, arrays["legal"])
        self._writers = [bind(kernels.write_legal, self._tables, choices)]
        if layout and self._expand:
            arrays["x_batch"] = zeros((moves, *layout.x_batch_shape), np.float32)
            arrays["z_batch"] = zeros((moves, *layout.z_batch_shape), np.float32)
            rows = arrays["x_batch"].reshape(moves, -1), arrays["z_batch"].reshape(moves, -1)
            sources = self._tables, self._plans, self._sight, choices
            self._writers.append(bind(kernels.write_move_rows, *sources, rows))
        elif layout:
            arrays["action"] = zeros((moves, layout.width), np.int8)
            self._writers.append(bind(kernels.write_card_vectors, choices, arrays["action"]))
        self._choosers = {
            "random": bind(kernels.choose_randomly, self._games, choices, self._house_choices),
            "greedy": bind(kernels.choose_greedily, self._games, choices, self._house_choices),
        }

    def _list_moves(self) -> None:
        self._count(self._every_row)
        np.cumsum(self._counts, out=self._offsets[1:])
        moves, room = int(self._offsets[-1]), len(self._per_move["legal"])
        if moves > room or max(moves, len(MOVES)) < room * _EMPTIEST:
            self._allocate_move_rows(2 * moves + 1)  # pages that are never written take no memory
        for write in self._writers:
            write(self._every_row)
        self.obs |= {name: array[:moves] for name, array in self._per_move.items()}

    def _reset(self, rows: Array) -> None:
        self._start(rows)
        self._list_moves()

    def _restored(self, rows: Array) -> None:
        self._list_moves()

    def _take(self, actions: Any, into: Array) -> None:
        super()._take(actions, into)
        self._check(self._every_row)
        if self._refused.any():
            row = int(self._refused.argmax())
            cause = f"a move's id is from 0 to {len(MOVES) - 1}, not {np.asarray(actions)[row]}"
            if 0 <= into[row] < len(MOVES):
                cause = explain_fault(self._tables.read()[row], MOVES[into[row]])
            raise IllegalAction(f"game {row}: {cause}")

    def _step(self) -> Step:
        self._play(self._every_row)
        if len(ended := np.flatnonzero(self._result.done)):
            for final, latest in zip(self._final_sight, self._sight, strict=True):
                final[ended] = latest[ended]
            if self.auto_reset:
                self._start(ended)
        self._list_moves()
        return self._result

    def _house_actions(self, name: str, seat: int | None) -> Array:
        """With a `seat`, the tables at which another is to move get 0."""
        rows = self._every_row if seat is None else np.flatnonzero(self._sight.seat == seat)
        self._house_choices[:] = 0
        self._choosers[name](rows)
        return self._house_choices.copy()

    def _kind(self) -> tuple[Any, ...]:
        return *super()._kind(), *self._options


BATCH = DouDizhuBatch
