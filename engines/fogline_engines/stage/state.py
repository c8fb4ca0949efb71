"""A hosted game: the records of one batch row, and a log."""

import copy
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Standing, State, View, Viewer
from fogline_engines.errors import IllegalAction
from fogline_engines.kernels.jit import Record, cpu_kernel
from fogline_engines.stage.formats.fields import quote
from fogline_engines.stage.redraw import redraw
from fogline_engines.stage.refusals import refusal
from fogline_engines.stage.rules import moves, play
from fogline_engines.stage.rules.constants import NOBODY, SEATS
from fogline_engines.stage.rules.records import GAME, LOG, SEAT
from fogline_engines.stage.ruleset import Ruleset
from fogline_engines.stage.views import view_of


@cpu_kernel
def deal_on_cpu(games: Record, seats: Record, books: Record) -> None:
    play.deal(games[0], seats[0], seats[1], books[0])


@cpu_kernel
def act_on_cpu(games: Record, seats: Record, books: Record, logs: Record, action: int) -> None:
    logs[0]["size"] = 0
    play.act(games[0], seats[0], seats[1], books[0], logs[0], action)


class StageState(State):
    def __init__(self, terms: Ruleset, seed: Seed, setups: Sequence[Any]) -> None:
        self._terms = terms
        self._games, self._seats, self._logs = (
            np.zeros(1, GAME),
            np.zeros(SEATS, SEAT),
            np.zeros(1, LOG),
        )
        self._games["key"] = seed.key
        self._seats["deck_list"] = [terms.deck_list(setup) for setup in setups]
        deal_on_cpu(self._games, self._seats, terms.book)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        other = copy.copy(self)
        other._games, other._seats = self._games.copy(), self._seats.copy()
        other._logs = self._logs.copy()
        return other

    @property
    def to_act(self) -> tuple[int, ...]:
        seat = self._games["to_act"].item()
        return () if seat == NOBODY else (seat,)

    def view(self, viewer: Viewer) -> View:
        if viewer not in (*range(SEATS), "public", "full"):
            raise ValueError(f"a viewer is 0, 1, 'public' or 'full', not {viewer!r}")
        return view_of(self._games[0], self._seats, self._logs[0], viewer)

    def legal(self, seat: int) -> list[int]:
        game = self._games[0]
        return game["legal"][: game["legal_size"]].tolist() if seat in self.to_act else []

    def check(self, seat: int, action: object) -> int:
        if type(action) is not int and not isinstance(action, np.integer):
            raise IllegalAction(f"an action is one of the legal ids, not {quote(action)}")
        if seat not in self.to_act:
            raise IllegalAction(f"seat {seat} is not to act")
        if reason := refusal(self._seats[seat], self._terms.book[0], int(action)):
            raise IllegalAction(reason)
        return int(action)

    def default_action(self, seat: int) -> int:
        return moves.PASS

    def apply(self, actions: Mapping[int, int]) -> None:
        if not actions or tuple(actions) != self.to_act:
            raise IllegalAction(f"the seats to act are {list(self.to_act)}, not {list(actions)}")
        # The kernel trusts its action with memory, so a caller's word is not enough.
        action = self.check(*next(iter(actions.items())))
        act_on_cpu(self._games, self._seats, self._terms.book, self._logs, action)

    def standing(self) -> Standing:
        return Standing.by_score(self._seats["points"].tolist())

    def redraw_hidden(self, seat: int, chance: Chance) -> State:
        other = copy.deepcopy(self)
        redraw(other._games[0], other._seats, other._logs[0], self._terms, seat, chance)
        return other
