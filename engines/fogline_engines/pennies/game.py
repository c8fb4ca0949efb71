"""Pennies behind the game contract."""

import copy
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, Literal

import numpy as np
from pydantic import Field

from fogline_engines.batch import Batched
from fogline_engines.chance import Chance, Seed
from fogline_engines.contract import (
    Config,
    Game,
    RandomBot,
    SeatRange,
    Standing,
    State,
    View,
    Viewer,
)
from fogline_engines.errors import IllegalAction
from fogline_engines.pennies.batch import PenniesBatch
from fogline_engines.pennies.encoder import PenniesEncoder, PenniesSeatBatch
from fogline_engines.pennies.rules import MOST_ROUNDS, PICKS, ROUNDS, SEATS, observation, reward
from fogline_engines.pictures import Painter, Pictures
from fogline_engines.seat_batch import SeatBatch, Seating
from fogline_engines.tensors import Tensors


class PenniesConfig(Config):
    rounds: int = Field(
        default=ROUNDS, ge=1, le=MOST_ROUNDS, description="How many rounds are played."
    )


class PenniesState(State):
    def __init__(self, rounds: int, seats: int) -> None:
        self._rounds = rounds
        self._seats = tuple(range(seats))
        self._totals = [0] * seats
        self._picks: list[list[int]] = []
        self._rewards: list[list[int]] = []

    @property
    def to_act(self) -> tuple[int, ...]:
        return self._seats if len(self._picks) < self._rounds else ()

    def view(self, viewer: Viewer) -> View:
        # A pick reaches the state only when its round resolves, so nothing here is secret.
        view: View = {
            "round": len(self._picks),
            "rounds": self._rounds,
            "totals": self._totals.copy(),
            "picks": self._picks.copy(),
            "rewards": self._rewards.copy(),
        }
        if isinstance(viewer, int):
            view["observation"] = observation(viewer, len(self._seats))
        return view

    def legal(self, seat: int) -> Sequence[int]:
        return PICKS

    def check(self, seat: int, action: object) -> int:
        if (type(action) is int or isinstance(action, np.integer)) and action in PICKS:
            return int(action)
        raise IllegalAction(f"a pick is the integer 0 or 1, not {repr(action)[:40]}")

    def default_action(self, seat: int) -> int:
        return 0

    def apply(self, actions: Mapping[int, int]) -> None:
        if tuple(sorted(actions)) != self.to_act or not actions:
            raise IllegalAction(f"{len(self.to_act)} seats are to pick, but {len(actions)} did")
        picks = [actions[seat] for seat in self._seats]
        ones = sum(picks)
        rewards = [reward(pick, ones, len(picks)) for pick in picks]
        self._picks.append(picks)
        self._rewards.append(rewards)
        self._totals = [total + gain for total, gain in zip(self._totals, rewards, strict=True)]

    def standing(self) -> Standing:
        return Standing.by_score(self._totals)

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        return copy.deepcopy(self)


class Pennies(Game[PenniesConfig], Batched, Tensors, Pictures):
    name = "pennies"
    title = "Pennies"
    summary = "Everyone picks a side at once. Side with the majority of the others."
    seats = SeatRange(min=2, max=64, default=SEATS)
    rules_version = 1
    config_model = PenniesConfig
    action_model = Literal[0, 1]
    house_bots = MappingProxyType({"random": RandomBot})
    has_hidden_state = False
    encoder_class = PenniesEncoder
    frame_rate = 2
    batch_type = PenniesBatch

    def start(self, config: PenniesConfig, seed: Seed, setups: Sequence[Any]) -> State:
        self.check_seat_count(config, len(setups))
        return PenniesState(config.rounds, len(setups))

    def seat_batch(self, seating: Seating) -> SeatBatch:
        return PenniesSeatBatch(seating)

    def painter_class(self) -> type[Painter]:
        from fogline_engines.pennies.painter import PenniesPainter

        return PenniesPainter


GAME = Pennies()
