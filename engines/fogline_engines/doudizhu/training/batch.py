"""Many tables, each of which takes one turn at every step."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.guards import true_or_false, whole_number
from fogline_engines.doudizhu.actions import explain_fault
from fogline_engines.doudizhu.rules.moves import MOVES
from fogline_engines.doudizhu.rules.play import DOWN, MAX_FACE_UP_LEVEL, NOBODY, SEATS, TABLE
from fogline_engines.doudizhu.training import kernels
from fogline_engines.doudizhu.training.features import NOISE
from fogline_engines.doudizhu.training.kernels import LegalIds, Observations, Rows
from fogline_engines.doudizhu.training.layouts import PLAN, layouts, plans
from fogline_engines.doudizhu.training.observations import fills_with_noise
from fogline_engines.doudizhu.training.rewards import objective_number
from fogline_engines.kernels.device import Array
from fogline_engines.training.turn_based import IllegalRow, TurnBasedBatch, TurnBasedStep

#: The arrays of legal moves shrink once less than this share of them is in use.
_MIN_SHARE_IN_USE = 1 / 8


class DouDizhuBatch(TurnBasedBatch):
    """Actions are (n,): an id for each table's mover. Rewards and scores are (n, 4).

    `obs` has a row for each table in `seat`, `x_no_action` and `z`, and one for each legal move in
    `legal`, `x_batch` and `z_batch`, of which table i has `offsets[i]` up to `offsets[i + 1]`.
    With `expand=False`, `action` holds each move's card vector in place of the last two.
    """

    devices = ("cpu",)
    house_bots = ("random", "greedy")
    default_on_illegal = "raise"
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
        objective_id, has_noise = objective_number(objective), fills_with_noise(hidden_fill)
        level = whole_number("face_up", face_up, 0, MAX_FACE_UP_LEVEL)
        expand = true_or_false("expand", expand)
        super().__init__(*args, **common)
        self._options, self._expand = (encoding, level, has_noise), expand
        # Where the landlord's rows are shorter than a farmer's, they end in zeros.
        self._layout = by_role[DOWN] if by_role else None
        self._plans = plans(by_role) if by_role else np.zeros(0, PLAN)

        self._tables, noise = self._records("tables", TABLE), self._records("noise", NOISE)
        self._tables.field("face_up")[:] = level
        noise.field("is_on")[:] = has_noise
        self._records_by_row = Rows(self._chains, self._tables, noise)
        self._observed, self.obs = self._new_observations("")
        self._final_observed, final_obs = self._new_observations("final ")
        self._actions = self._array("actions", np.int32)
        self._house_choices = self.device.zeros((self.n,), np.int32)
        self._refused = self.device.zeros((self.n,), np.bool_)
        self._counts = self.device.zeros((self.n,), np.int32)
        self.obs["offsets"] = self._offsets = self.device.zeros((self.n + 1,), np.int64)
        results = rewards, done, scores, illegal = (
            self._array("rewards", np.float32, SEATS),
            self._array("done", np.bool_),
            self._array("scores", np.int32, SEATS),
            self._illegal,
        )
        self._result = TurnBasedStep(self.obs, rewards, done, final_obs, scores, illegal)

        bind, observing = self.device.bind, (self._records_by_row, self._plans, self._observed)
        self._start = bind(kernels.start_episode, *observing)
        self._observe = bind(kernels.observe_table, *observing)
        self._check = bind(kernels.mark_illegal, self._tables, self._actions, self._refused)
        self._flag = bind(kernels.mark_illegal, self._tables, self._actions, illegal)
        self._play = bind(kernels.take_turn, *observing, self._actions, results, objective_id)
        self._count = bind(kernels.count_legal, self._tables, self._counts)
        self._allocate_move_rows(self.n)

    @property
    def nbytes(self) -> int:
        return super().nbytes + sum(array.nbytes for array in self._per_move.values())

    def _new_observations(self, prefix: str) -> tuple[Observations, dict[str, Array]]:
        """The arrays as kernels write them, and as callers read them."""
        x_shape, z_shape = (
            (self._layout.x_shape, self._layout.z_shape) if self._layout else [[0]] * 2
        )
        seat = self._array(prefix + "seat", np.int8)
        x = self._array(prefix + "x", np.int8, *x_shape)
        z = self._array(prefix + "z", np.int8, *z_shape)
        shown = {"seat": seat, "x_no_action": x, "z": z} if self._layout else {"seat": seat}
        flat = Observations(
            seat, x.reshape(self.n, prod(x_shape)), z.reshape(self.n, prod(z_shape))
        )
        return flat, shown

    def _allocate_move_rows(self, moves: int) -> None:
        """Allocate the arrays that have a row for each legal move, and bind what uses them."""
        zeros, bind, layout = self.device.zeros, self.device.bind, self._layout
        arrays = self._per_move = {"legal": zeros((moves,), np.int32)}
        legal_ids = LegalIds(self._offsets, arrays["legal"])
        self._writers = [bind(kernels.write_legal, self._tables, legal_ids)]
        if layout and self._expand:
            arrays["x_batch"] = zeros((moves, *layout.x_batch_shape), np.float32)
            arrays["z_batch"] = zeros((moves, *layout.z_batch_shape), np.float32)
            rows = arrays["x_batch"].reshape(moves, -1), arrays["z_batch"].reshape(moves, -1)
            sources = self._tables, self._plans, self._observed, legal_ids
            self._writers.append(bind(kernels.write_move_rows, *sources, rows))
        elif layout:
            arrays["action"] = zeros((moves, layout.width), np.int8)
            self._writers.append(bind(kernels.write_card_vectors, legal_ids, arrays["action"]))
        self._choosers = {
            "random": bind(
                kernels.choose_randomly, self._records_by_row, legal_ids, self._house_choices
            ),
            "greedy": bind(
                kernels.choose_greedily, self._records_by_row, legal_ids, self._house_choices
            ),
        }

    def _list_moves(self) -> None:
        self._count(self._every_row)
        np.cumsum(self._counts, out=self._offsets[1:])
        moves, room = int(self._offsets[-1]), len(self._per_move["legal"])
        if moves > room or max(moves, len(MOVES)) < room * _MIN_SHARE_IN_USE:
            self._allocate_move_rows(2 * moves + 1)  # pages that are never written take no memory
        for write in self._writers:
            write(self._every_row)
        self.obs |= {name: array[:moves] for name, array in self._per_move.items()}

    def _reset(self, rows: Array) -> None:
        self._start(rows)
        self._list_moves()

    def _restored(self, rows: Array) -> None:
        self._list_moves()

    def _find_illegal(self, given: NDArray[Any]) -> IllegalRow | None:
        self._check(self._every_row)
        if not self._refused.any():
            return None
        row = int(self._refused.argmax())
        if 0 <= given[row] < len(MOVES):
            return IllegalRow(row, explain_fault(self._tables.read()[row], MOVES[given[row]]))
        return IllegalRow(row, f"a move's id is from 0 to {len(MOVES) - 1}, not {given[row]}")

    def _step(self) -> TurnBasedStep:
        if self.on_illegal == "flag":
            self._flag(self._every_row)
        self._play(self._every_row)
        if len(ended := np.flatnonzero(self._result.done)):
            for final, latest in zip(self._final_observed, self._observed, strict=True):
                final[ended] = latest[ended]
            if self.auto_reset:
                self._start(ended)
        self._list_moves()
        return self._result

    def _house_actions(self, name: str, seat: int | None) -> Array:
        """With a `seat`, the tables at which another is to move get 0."""
        rows = self._every_row if seat is None else np.flatnonzero(self._observed.seat == seat)
        self._house_choices[:] = 0
        self._choosers[name](rows)
        return self._house_choices.copy()

    def _misfit(self, state: Any) -> str | None:
        from fogline_engines.doudizhu.state import DouDizhuState  # a batch loads without pydantic

        if not isinstance(state, DouDizhuState):
            return "it is not a state of Dou Dizhu"
        [table] = state.table_by_role()
        if table["landlord"] == NOBODY:
            return "its bidding is not over, and a batch has card play only"
        if table["face_up"] != self._tables.field("face_up")[0]:
            return f"it needs a batch with face_up={table['face_up']}"
        return None

    def _load(self, states: Sequence[Any], rows: NDArray[np.int64]) -> None:
        for row, state in zip(rows, states, strict=True):
            self._tables.write(state.table_by_role(), row)
        self._observe(rows)
        self._list_moves()

    def _kind(self) -> tuple[Any, ...]:
        return *super()._kind(), *self._options


BATCH = DouDizhuBatch
