"""A hosted match of Stage: the records of one batch row, and its events."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Standing, State, View, Viewer
from fogline_engines.core.guarded import GuardedState
from fogline_engines.core.guards import read_action_id
from fogline_engines.errors import IllegalAction
from fogline_engines.kernels.jit import Record, cpu_kernel
from fogline_engines.stage.actions import refusal
from fogline_engines.stage.inference.beliefs import Beliefs
from fogline_engines.stage.rules import moves, play
from fogline_engines.stage.rules.constants import NOBODY, SEATS
from fogline_engines.stage.rules.records import EVENT_LIST, SEAT, SHARED
from fogline_engines.stage.ruleset import Ruleset
from fogline_engines.stage.views import view_of


@cpu_kernel
def deal_on_cpu(shared: Record, seats: Record, card_tables: Record) -> None:
    play.deal(shared[0], seats[0], seats[1], card_tables[0])


@cpu_kernel
def act_on_cpu(
    shared: Record, seats: Record, card_tables: Record, event_lists: Record, action: int
) -> None:
    event_lists[0]["size"] = 0
    play.act(shared[0], seats[0], seats[1], card_tables[0], event_lists[0], action)


class StageState(GuardedState):
    seat_count = SEATS

    def __init__(self, ruleset: Ruleset, seed: Seed, setups: Sequence[Any]) -> None:
        self._ruleset = ruleset
        self._shared, self._seats, self._event_lists = (
            np.zeros(1, SHARED),
            np.zeros(SEATS, SEAT),
            np.zeros(1, EVENT_LIST),
        )
        self._shared["key"] = seed.key
        self._seats["deck_list"] = [ruleset.deck_list(setup) for setup in setups]
        deal_on_cpu(self._shared, self._seats, ruleset.card_table)

    @classmethod
    def sampled(cls, beliefs: Beliefs, chance: Chance) -> Self:
        state = cls.__new__(cls)
        state._ruleset = beliefs.ruleset
        state._shared, state._seats = beliefs.sample(chance)
        state._event_lists = beliefs.event_lists(state._seats)
        return state

    def clone(self) -> Self:
        other = copy.copy(self)
        other._shared, other._seats = self._shared.copy(), self._seats.copy()
        other._event_lists = self._event_lists.copy()
        return other

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self.clone()

    @property
    def ruleset(self) -> Ruleset:
        return self._ruleset

    @property
    def records(self) -> tuple[Record, Record]:
        """For a batch to copy: an array of the one shared record, and one of the seats'."""
        return self._shared, self._seats

    @property
    def to_act(self) -> tuple[int, ...]:
        seat = self._shared["to_act"].item()
        return () if seat == NOBODY else (seat,)

    def _view(self, viewer: Viewer) -> View:
        return view_of(self._shared[0], self._seats, self._event_lists[0], viewer)

    def legal(self, seat: int) -> list[int]:
        shared = self._shared[0]
        return shared["legal"][: shared["legal_size"]].tolist() if seat in self.to_act else []

    def _check(self, seat: int, action: object) -> int:
        action_id = read_action_id(action)
        if reason := refusal(self._seats[seat], self._ruleset.card_table[0], action_id):
            raise IllegalAction(reason)
        return action_id

    def default_action(self, seat: int) -> int:
        return moves.PASS

    def _apply(self, actions: Mapping[int, int]) -> None:
        # The kernel trusts its action with memory, so the action is checked again.
        action = self._check(*next(iter(actions.items())))
        act_on_cpu(self._shared, self._seats, self._ruleset.card_table, self._event_lists, action)

    def standing(self) -> Standing:
        return Standing.by_score(self._seats["points"].tolist())

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        beliefs = Beliefs(self._ruleset, seat)
        beliefs.observe(self.view(seat))
        return self.sampled(beliefs, chance)
