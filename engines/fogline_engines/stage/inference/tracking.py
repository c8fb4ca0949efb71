"""Counting one seat's cards from the views that a viewer gets."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fogline_engines.kernels.jit import Record, cpu_kernel
from fogline_engines.stage.rules.constants import COLOURS
from fogline_engines.stage.rules.performance import hearts_missing
from fogline_engines.stage.rules.records import SEAT, SHARED
from fogline_engines.stage.views import in_colour_order


@cpu_kernel
def _count_missing(
    shared: Record, seats: Record, card_tables: Record, lives: Any, missing: Any
) -> None:
    for place in range(len(lives)):
        missing[place] = hearts_missing(shared[0], seats[0], card_tables[0], lives[place])


class Performance(NamedTuple):
    pool: list[int]
    passed: list[int]

    def shortfalls(self, card_tables: Record, lives: frozenset[int]) -> dict[int, int]:
        """The hearts that each live would have missed, had it been tried last."""
        shared, seats = np.zeros(1, SHARED), np.zeros(1, SEAT)
        seats["pool"] = self.pool
        shared["required"] = card_tables["hearts"].reshape(-1, COLOURS)[self.passed].sum(axis=0)
        missing = np.zeros(len(lives), np.int64)
        _count_missing(shared, seats, card_tables, np.array([*lives], np.int64), missing)
        return dict(zip(lives, missing.tolist(), strict=True))


class Tracker:
    """What is certain of one seat's cards."""

    def __init__(self, card_tables: Record, lives: frozenset[int]) -> None:
        self._card_tables, self._lives = card_tables, lives
        #: Its deck list has at least these.
        self.certain: Counter[int] = Counter()
        self.in_sight: Counter[int] = Counter()
        #: Once its trash has been shuffled into a new deck, the deck has at most these.
        self.deck_at_most: Counter[int] | None = None
        #: What each of its face-down lives can be.
        self.set_lives: list[frozenset[int]] = []
        #: Its hand has at least this many lives.
        self.lives_in_hand = 0
        self._trash: list[int] = []
        self._cheered: list[int] = []
        self._performance = Performance([0] * COLOURS, [])
        #: By live, the hearts that one which failed its latest performance missed. To count them
        #: now also has the kernel compiled in the warm-up.
        self.shortfalls = self._performance.shortfalls(card_tables, lives)

    def observe(self, shown: Mapping[str, Any], events: Sequence[Mapping[str, Any]]) -> None:
        """`shown` is the seat's part of a view, and `events` are the seat's."""
        on_stage = [member["card"] for member in shown["stage"] if member]
        for event in events:
            self._follow_deck(event, on_stage)
            if "lives" not in shown:
                self._follow_lives(event)
        if len(self.set_lives) != shown["lives_size"]:  # they are its own, or views were missed
            self.set_lives = [self._lives] * shown["lives_size"]
        if "lives" not in shown and any(event.get("failed") for event in events):
            self.shortfalls = self._performance.shortfalls(self._card_tables, self._lives)
            failing = {live for live, missing in self.shortfalls.items() if missing}
            self.set_lives = [each & failing for each in self.set_lives]
        self._trash = list(shown["trash"])
        self.in_sight = Counter(
            [*self._trash, *on_stage, *shown.get("hand", ()), *shown.get("lives", ())]
        )
        self.certain |= Counter(shown.get("deck_list", ()))
        self.certain |= self.in_sight

    def _follow_deck(self, event: Mapping[str, Any], on_stage: list[int]) -> None:
        kind, card = event["type"], event.get("card")
        if kind in ("cheer", "draw") and card and self.deck_at_most is not None:
            self.deck_at_most -= Counter([card])
        if kind == "cheer":
            self._cheered.append(event["card"])
        elif kind == "pool":
            self._trash, self._cheered = self._trash + self._cheered, []
        elif kind in ("replace", "live_passed"):
            self._trash.append(event["card"])
        elif kind == "refresh":
            self.deck_at_most = None
            if len(self._trash) == event["amount"]:  # or else views were missed
                self.deck_at_most = Counter(self._trash)
                self.certain |= Counter(self._trash + self._cheered + on_stage)
            self._trash = []

    def _follow_lives(self, event: Mapping[str, Any]) -> None:
        kind = event["type"]
        if kind == "set_live":
            self.set_lives.append(self._lives)
            self.lives_in_hand = max(0, self.lives_in_hand - 1)
        elif kind == "recall_live":
            self._lose_a_live()
            self.lives_in_hand += 1
        elif kind == "pool":
            self._performance = Performance(in_colour_order(event["hearts"]), [])
        elif kind == "live_passed":
            self._lose_a_live()
            self._performance.passed.append(event["card"])

    def _lose_a_live(self) -> None:
        """Which one is not shown, so each that is left is the one that was there or the next."""
        self.set_lives = [this | after for this, after in pairwise(self.set_lives)]
