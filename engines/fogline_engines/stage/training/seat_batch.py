"""Stage's vector environment."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.kernels.threefry import below
from fogline_engines.stage.rules.constants import NOBODY, POINTS_TO_WIN
from fogline_engines.stage.rules.moves import ACTIONS
from fogline_engines.stage.training.batch import MAX_STEP_LIMIT, StageBatch, StageStep
from fogline_engines.stage.training.rewards import Weights
from fogline_engines.training.seat_batch import Observed, Rows, Seating
from fogline_engines.training.trees import rows_of
from fogline_engines.training.turn_taking import TurnTakingSeatBatch


class _Tables(StageBatch):
    """A batch whose rows step separately, and that shows its records."""

    @property
    def shared(self) -> NDArray[np.void]:
        shared: NDArray[np.void] = self._records_by_row.shared.read()
        return shared

    @property
    def latest(self) -> StageStep:
        return self._result

    def step_rows(self, rows: Rows, ids: NDArray[Any]) -> None:
        self._actions[rows] = ids
        self._play(rows)


class StageSeatBatch(TurnTakingSeatBatch):
    batch: _Tables
    id_count = ACTIONS
    takes_setups = True

    def __init__(self, seating: Seating) -> None:
        batch = _Tables(
            seating.n,
            threads=seating.threads,
            auto_reset=False,
            opponent=None,
            layout=seating.options.layout,
            decks=seating.setups or (None, None),
            step_limit=MAX_STEP_LIMIT,
            **seating.config,
        )
        super().__init__(batch, seating)
        self._weights = Weights(**seating.options.model_dump(exclude={"layout"}))
        self._lead = np.zeros(seating.n, np.int64)

    def observe(self, seat: int, rows: Rows) -> Observed:
        batch = self.batch
        shown = rows_of({"observation": batch.obs, "action_mask": batch.masks.view(np.int8)}, rows)
        over = batch.to_act[rows] == NOBODY
        shown["observation"][over] = batch.latest.final_obs[rows[over], seat]
        return Observed(shown, {})

    def _started(self, rows: Rows) -> None:
        self._lead[rows] = 0

    def _movers(self) -> NDArray[Any]:
        movers: NDArray[Any] = self.batch.to_act
        return movers

    def _are_legal(self, rows: Rows, ids: NDArray[Any]) -> NDArray[np.bool_]:
        legal: NDArray[np.bool_] = self.batch.masks[rows, ids]
        return legal

    def _pick_legal(self, rows: Rows, words: Any) -> NDArray[Any]:
        shared: Any = self.batch.shared
        ids: NDArray[Any] = shared["legal"][rows, below(words, shared["legal_size"][rows])]
        return ids

    def _play(self, seat: int, rows: Rows, ids: NDArray[Any]) -> NDArray[np.float64]:
        self.batch.step_rows(rows, ids)
        # The batch's own rewards are rounded to 32 bits, and an environment's are not.
        scores = self.batch.latest.scores
        own, opposing = scores[rows, self.seat], scores[rows, 1 - self.seat]
        gained, self._lead[rows] = own - opposing - self._lead[rows], own - opposing
        won, lost = own >= POINTS_TO_WIN, opposing >= POINTS_TO_WIN
        return np.asarray(self._weights.reward(gained, seat == self.seat, won, lost), np.float64)

    def _results(self) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        return self.batch.latest.scores, self.batch.latest.truncated
