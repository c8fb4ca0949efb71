"""Dou Dizhu's vector environment. Only a seat that a policy plays is ever encoded."""

from math import prod
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.doudizhu.rules.moves import MOVES
from fogline_engines.doudizhu.rules.play import SEATS, Tables
from fogline_engines.doudizhu.training.batch import DouDizhuBatch
from fogline_engines.doudizhu.training.features import NOISE, seed_noise, write_moves, write_state
from fogline_engines.doudizhu.training.kernels import LegalIds
from fogline_engines.doudizhu.training.layouts import SHOWN_HAND, layouts, plans
from fogline_engines.doudizhu.training.observations import fills_with_noise
from fogline_engines.doudizhu.training.rewards import objective_number, reward
from fogline_engines.kernels.jit import Record
from fogline_engines.kernels.kernel import Kernel
from fogline_engines.kernels.threefry import below
from fogline_engines.training.episodes import encoder_chance
from fogline_engines.training.seat_batch import Observed, Rows, Seating
from fogline_engines.training.turn_taking import NO_MOVER, TurnTakingSeatBatch

#: No move has this id, so a table that is given it stays as it is.
_WAIT = -1


@Kernel
def _encode(
    index: int, sources: Any, seat: int, legal_ids: LegalIds, move_offsets: Any, out: Any
) -> None:
    """The seat's arrays for the table in `rows[index]`, with the move rows that have room."""
    (rows, tables, plan_of_seat, noise), (x, z, mask, x_batch, z_batch) = sources, out
    row, plan = rows[index], plan_of_seat[seat]
    write_state(tables[row], seat, plan, noise[index], x[index], z[index])
    legal = legal_ids.ids[legal_ids.offsets[row] : legal_ids.offsets[row + 1]]
    for move in legal:
        mask[index, move] = 1
    first, stop = move_offsets[index], move_offsets[index + 1]
    x_rows, z_rows = x_batch[first:stop], z_batch[first:stop]
    write_moves(tables[row], plan, legal[: stop - first], x[index], z[index], x_rows, z_rows)


class _Tables(DouDizhuBatch):
    """A batch that shows its records."""

    @property
    def tables(self) -> Tables:
        return self._tables.read()

    @property
    def scores(self) -> NDArray[Any]:
        scores: NDArray[Any] = self._result.scores
        return scores

    def are_legal(self, rows: Rows, ids: NDArray[Any]) -> NDArray[np.bool_]:
        self._actions[rows] = ids
        self._check(rows)
        refused: NDArray[np.bool_] = self._refused[rows]
        return ~refused


class DouDizhuSeatBatch(TurnTakingSeatBatch):
    batch: _Tables
    id_count = len(MOVES)

    def __init__(self, seating: Seating) -> None:
        n, options = seating.n, seating.options
        batch = _Tables(
            n,
            threads=seating.threads,
            auto_reset=False,
            on_illegal="flag",
            encoding=None,
            face_up=seating.config.get("face_up", 0),
        )
        super().__init__(batch, seating)
        self._layouts = layouts(options.encoding)
        self._plans = plans(self._layouts)
        self._objective = objective_number(options.objective)
        hides = any(block.kind == SHOWN_HAND for block in self._layouts[0].z)
        self._has_noise = hides and fills_with_noise(options.hidden_fill)
        #: Each seat's generator, before and after it encoded the turn in `_encoded_turn`.
        self._noise_before, self._noise = np.zeros((2, n, SEATS), NOISE)
        self._encoded_turn = np.zeros((n, SEATS), np.int64)

    def observe(self, seat: int, rows: Rows) -> Observed:
        layout, count, obs = self._layouts[seat], len(rows), self.batch.obs
        starts, stops = obs["offsets"][rows], obs["offsets"][rows + 1]
        move_offsets = np.zeros(count + 1, np.int64)
        if self.seating.options.expand:
            np.cumsum(stops - starts, out=move_offsets[1:])
        x, z = (np.empty((count, *shape), np.int8) for shape in (layout.x_shape, layout.z_shape))
        mask = np.zeros((count, self.id_count), np.int8)
        x_batch, z_batch = (
            np.empty((move_offsets[-1], *shape), np.float32)
            for shape in (layout.x_batch_shape, layout.z_batch_shape)
        )
        out = tuple(
            array.reshape(len(array), prod(array.shape[1:]))
            for array in (x, z, mask, x_batch, z_batch)
        )
        noise = self._noise_for(seat, rows)
        sources = rows, self.batch.tables, self._plans, noise
        legal_ids = LegalIds(obs["offsets"], obs["legal"])
        encode = self.batch.device.bind(_encode, sources, seat, legal_ids, move_offsets, out)
        encode(self.every_row[:count])
        self._noise[rows, seat] = noise

        infos = {"legal": _split(obs["legal"].tolist(), starts, stops)}
        if self.seating.options.expand:
            infos["x_batch"] = _split(x_batch, move_offsets[:-1], move_offsets[1:])
            infos["z_batch"] = _split(z_batch, move_offsets[:-1], move_offsets[1:])
        return Observed({"observation": {"x_no_action": x, "z": z}, "action_mask": mask}, infos)

    def _noise_for(self, seat: int, rows: Rows) -> Record:
        """A turn that is encoded again gets the same noise."""
        turns = self.batch.tables["turns"][rows]
        new = rows[self._encoded_turn[rows, seat] != turns]
        self._noise_before[new, seat] = self._noise[new, seat]
        self._encoded_turn[rows, seat] = turns
        return self._noise_before[rows, seat]

    def _started(self, rows: Rows) -> None:
        self._encoded_turn[rows] = -1
        for row, seed in zip(rows, self.seeds(rows), strict=True) if self._has_noise else ():
            for seat, noise in enumerate(self._noise[row]):
                seed_noise(noise, encoder_chance(seed, seat).seed().key)
                noise["is_on"] = True

    def _movers(self) -> NDArray[Any]:
        offsets = self.batch.obs["offsets"]
        return np.where(offsets[1:] > offsets[:-1], self.batch.obs["seat"], NO_MOVER)

    def _are_legal(self, rows: Rows, ids: NDArray[Any]) -> NDArray[np.bool_]:
        return self.batch.are_legal(rows, ids)

    def _pick_legal(self, rows: Rows, words: Any) -> NDArray[Any]:
        offsets, legal = self.batch.obs["offsets"], self.batch.obs["legal"]
        ids: NDArray[Any] = legal[offsets[rows] + below(words, offsets[rows + 1] - offsets[rows])]
        return ids

    def _play(self, seat: int, rows: Rows, ids: NDArray[Any]) -> NDArray[np.float64]:
        actions, earned = np.full(len(self.batch), _WAIT), np.zeros(len(rows))
        actions[rows] = ids
        # The batch's own rewards are rounded to 32 bits, and an environment's are not.
        for place in np.flatnonzero(self.batch.step(actions).done[rows]):
            earned[place] = reward(self.batch.tables[rows[place]], self.seat, self._objective)
        return earned

    def _results(self) -> tuple[NDArray[Any], NDArray[np.bool_]]:
        return self.batch.scores, np.zeros(len(self.batch), bool)


def _split(values: Any, starts: NDArray[Any], stops: NDArray[Any]) -> list[Any]:
    """Each table's part, or None where it has none."""
    spans = zip(starts.tolist(), stops.tolist(), strict=True)
    return [values[start:stop] if start < stop else None for start, stop in spans]
