"""The batch of any game that has none of its own: a plain loop over its states."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogline_engines.core.contract import Action, Game, HouseBot
from fogline_engines.core.registry import get_game
from fogline_engines.core.selfplay import house_chance
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.kernels.device import Array
from fogline_engines.training.batch import Snapshot
from fogline_engines.training.copying import CopiedWhole, copied
from fogline_engines.training.episodes import Episodes
from fogline_engines.training.seeding import begin_episode, seed_of
from fogline_engines.training.tensors import Ids
from fogline_engines.training.trees import mapped
from fogline_engines.training.turn_based import IllegalRow, TurnBasedBatch, TurnBasedStep


@dataclass(frozen=True)
class LoopStep(TurnBasedStep):
    #: (n, seats) bool: who acts in the next step.
    to_act: Array
    #: (n,) bool: `done` because a limit cut the episode short.
    truncated: Array
    #: (n, seats): where `done`, each seat's place, 1 being best.
    ranks: Array


class _Row(CopiedWhole):
    """An episode, and the house bots that were asked about it."""

    def __init__(self, episodes: Episodes) -> None:
        self.episodes = episodes
        self.bots: dict[tuple[str, int], HouseBot] = {}
        #: What they chose for the coming step, so that to ask again changes nothing.
        self.choices: dict[tuple[str, int], Action] = {}

    def clone(self) -> "_Row":
        other = _Row(self.episodes.clone())
        other.bots, other.choices = copied((self.bots, self.choices))
        return other

    def house_action(self, name: str, seat: int) -> Action:
        """None if the seat is not to act."""
        episodes, key = self.episodes, (name, seat)
        if key not in self.choices:
            view, acts = episodes.views[seat], seat in episodes.state.to_act
            if is_new := key not in self.bots:
                chance = house_chance(episodes.seed, seat)
                self.bots[key] = episodes.game.house_bot(name)(episodes.public_config, seat, chance)
            if acts or is_new or seat in episodes.noticed:
                self.bots[key].observe(view)
            self.choices[key] = None
            if acts:
                action = self.bots[key].act(view, episodes.legal(seat))
                action = episodes.state.check(seat, action)
                if episodes.encoders:
                    action = episodes.encoders[seat].learner_action(action)
                self.choices[key] = action
        return self.choices[key]


class LoopBatch(TurnBasedBatch):
    """Every array's axes begin (row, seat). A seat's action counts only where it is `to_act`.

    Options are `seats`, `setups`, the fields of the game's config, and its encoder's options.
    Without an encoder, `obs` holds each seat's `view` and `legal` ids, and actions are objects.
    """

    devices = ("cpu",)
    default_on_illegal = "raise"

    def __init__(
        self,
        *args: Any,
        game: str | Game[Any],
        auto_reset: bool = True,
        on_illegal: Any = None,
        **options: Any,
    ) -> None:
        rules = get_game(game) if isinstance(game, str) else game
        config = {k: options.pop(k) for k in rules.config_model.model_fields if k in options}
        self._model = model = Episodes(rules, config=options.pop("config", {}) | config, **options)
        self.seats, self.house_bots = len(model.names), tuple(rules.house_bots)
        super().__init__(*args, auto_reset=auto_reset, on_illegal=on_illegal)
        self._episodes = self._kept["episodes"] = np.empty(self.n, dtype=object)
        self._actions = self._new_actions()
        self.obs, self.to_act = self._new_obs("obs"), self._array("to_act", np.bool_, self.seats)
        self._result = LoopStep(
            obs=self.obs,
            rewards=self._array("rewards", np.float32, self.seats),
            done=self._array("done", np.bool_),
            final_obs=self._new_obs("final_obs"),
            scores=self._array("scores", np.float64, self.seats),
            illegal=self._illegal,
            to_act=self.to_act,
            truncated=self._array("truncated", np.bool_),
            ranks=self._array("ranks", np.int32, self.seats),
        )
        self._are_checked = False

    def snapshot(self, rows: Any = None) -> Snapshot:
        snapshot = super().snapshot(rows)
        return replace(
            snapshot, arrays={**snapshot.arrays, "episodes": _clones(snapshot.arrays["episodes"])}
        )

    def _restored(self, rows: Array) -> None:
        self._episodes[rows] = _clones(self._episodes[rows])

    def _kind(self) -> tuple[Any, ...]:
        model = self._model
        options = model.encoders[0].options if model.encoders else None
        game = model.game.name, model.game.rules_version
        return *super()._kind(), game, model.config.model_dump(), model.setups, options

    def _reset(self, rows: Array) -> None:
        chains = self._chains.read()
        for row in rows.tolist():
            begin_episode(chains[row])
            self._episodes[row] = _Row(self._model.another(seed_of(chains[row]["key"].tolist())))
            self._show(row, range(self.seats))

    def _misfit(self, state: Any) -> str | None:
        if type(state) is not type(self._model.state):
            return f"it is not a state of {self._model.game.name}"
        if (seats := len(state.standing().ranks)) != self.seats:
            return f"it has {seats} seats, not {self.seats}"
        trial = self._model.another(self._model.seed)
        # A state does not tell its config, but another config's views rarely fit the encoders.
        with suppress(LookupError, ValueError):
            trial.go_on_from(state)
            if _shapes(trial) == _shapes(self._model):
                return None
        return "its observations do not fit, so its options differ"

    def _load(self, states: Sequence[Any], rows: NDArray[np.int64]) -> None:
        for state, row in zip(states, rows.tolist(), strict=True):
            self._episodes[row].episodes.go_on_from(state.clone())
            self._show(row, range(self.seats))

    def _find_illegal(self, given: NDArray[Any]) -> IllegalRow | None:
        found = next(filter(None, map(self._choose, range(self.n))), None)
        self._are_checked = found is None
        return found

    def _choose(self, row: int) -> IllegalRow | None:
        episodes: Episodes = self._episodes[row].episodes
        for seat in episodes.state.to_act:
            action = self._actions[row, seat]
            action = action.item() if isinstance(action, np.generic) else action
            try:
                if episodes.encoders:
                    action = episodes.encoders[seat].game_action(action)
                episodes.submit(seat, action)
            except IllegalAction as cause:
                return IllegalRow(row, f"seat {seat}: {cause}")
        return None

    def _step(self) -> LoopStep:
        result, are_checked, self._are_checked = self._result, self._are_checked, False
        result.rewards[:] = 0
        for row in range(self.n):
            result.illegal[row] = not are_checked and self._choose(row) is not None
            if not (result.illegal[row] or self._episodes[row].episodes.over):
                self._play(row)
            result.done[row] = self._episodes[row].episodes.over
        ended = np.flatnonzero(result.done)
        mapped(partial(_copy_rows, ended), result.final_obs, self.obs)
        result.truncated[~result.done] = False
        if self.auto_reset:
            self._reset(ended)
        return result

    def _play(self, row: int) -> None:
        result, episodes = self._result, self._episodes[row].episodes
        self._episodes[row].choices = {}
        result.rewards[row] = episodes.step()
        standing = episodes.state.standing()
        result.scores[row], result.ranks[row] = standing.scores, standing.ranks
        result.truncated[row] = bool(episodes.encoders) and episodes.ending(0)[1]
        self._show(row, {*episodes.noticed, *episodes.state.to_act})

    def _show(self, row: int, seats: Any) -> None:
        episodes: Episodes = self._episodes[row].episodes
        self.to_act[row] = [seat in episodes.state.to_act for seat in range(self.seats)]
        for seat in seats:
            if episodes.encoders:
                mapped(partial(_write, row, seat), self.obs, episodes.observation(seat))
            else:
                self.obs["view"][row, seat] = episodes.views[seat]
                self.obs["legal"][row, seat] = episodes.legal(seat)

    def _house_actions(self, name: str, seat: int | None) -> Array:
        actions = self._new_actions()
        for row, episode in enumerate(self._episodes):
            for each in range(self.seats) if seat is None else (seat,):
                if (action := episode.house_action(name, each)) is not None:
                    actions[row, each] = action
        return actions if seat is None else actions[:, seat].copy()

    def _take(self, actions: Any, into: Array) -> None:
        if into.dtype.kind == "i":
            super()._take(actions, into)
            return
        try:
            for row, joint in zip(range(self.n), actions, strict=True):
                for seat, action in zip(range(self.seats), joint, strict=True):
                    into[row, seat] = action
        except (TypeError, ValueError):
            raise IllegalAction(f"actions must have the shape {into.shape}") from None

    def _new_actions(self) -> NDArray[Any]:
        spaces = [encoder.action_space for encoder in self._model.encoders]
        if not spaces:
            return np.full((self.n, self.seats), None)
        if isinstance(first := spaces[0], Ids):
            return np.zeros((self.n, self.seats), np.int64)
        if any(isinstance(space, Ids) or space.shape != first.shape for space in spaces):
            raise BadConfig("this game has no batch, since its seats' actions differ in shape")
        is_real = np.dtype(first.dtype).kind == "f"
        return np.zeros((self.n, self.seats, *first.shape), first.dtype if is_real else np.int64)

    def _new_obs(self, name: str) -> Any:
        if not self._model.encoders:
            shown = {key: np.full((self.n, self.seats), None) for key in ("view", "legal")}
            self._kept |= {f"{name} {key}": array for key, array in shown.items()}
            return shown

        def room_for(*by_seat: NDArray[Any]) -> Array:
            shape = map(max, zip(*(np.shape(each) for each in by_seat), strict=True))
            dtype = np.result_type(*by_seat)
            return self._array(f"{name} {len(self._kept)}", dtype, self.seats, *shape)

        return mapped(room_for, *map(self._model.observation, range(self.seats)))


def _shapes(episodes: Episodes) -> list[Any]:
    return [mapped(np.shape, episodes.observation(e.seat)) for e in episodes.encoders]


def _write(row: int, seat: int, into: Array, array: NDArray[Any]) -> None:
    """Where seats' arrays differ in size, the smaller end in zeros."""
    if into.shape[2:] == np.shape(array):
        into[row, seat] = array
    else:
        into[(row, seat, *map(slice, array.shape))] = array


def _copy_rows(rows: NDArray[np.int64], into: Array, source: Array) -> None:
    into[rows] = source[rows]


def _clones(rows: NDArray[np.object_]) -> NDArray[np.object_]:
    """A batch that has not started has None in each."""
    return np.array([row and row.clone() for row in rows], dtype=object)
