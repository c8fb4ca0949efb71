"""What a game may offer to bots that search: full states that fit what one seat has seen."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import State, View
from fogline_engines.core.guards import whole_number
from fogline_engines.errors import EngineError


class Determinizer(ABC):
    """Follows one seat through one match. It is told no more than that seat's bot is."""

    @abstractmethod
    def observe(self, view: View) -> None:
        """Take in each of the seat's views, in order. Lists may stand for a view's arrays."""

    @abstractmethod
    def sample(self, seed: int | Seed) -> State:
        """A legal state that fits every view so far, with the rest drawn from `seed`.

        It gives the seat its latest view and the same legal moves.
        """


class GuardedDeterminizer(Determinizer):
    """An optional base that refuses misuse, so that a game is left with its inference."""

    def __init__(self, seat: int, seats: int) -> None:
        self.seat = whole_number("seat", seat, 0, seats - 1)
        self._latest_moment: int | None = None

    def observe(self, view: View) -> None:
        try:
            moment = self._moment(view) if self._is_own(view) else None
        except (AttributeError, LookupError, TypeError):
            raise EngineError("this is not a view of this game") from None
        if moment is None:
            raise EngineError(f"this is not seat {self.seat}'s view")
        if moment < (self._latest_moment or 0):
            raise EngineError(
                "this view is older than the last: make a determinizer for each match"
            )
        self._observe(view)
        self._latest_moment = moment

    def sample(self, seed: int | Seed) -> State:
        if self._latest_moment is None:
            raise EngineError("there is nothing to sample from: call observe(view) first")
        return self._sample(Seed.of(seed))

    @abstractmethod
    def _is_own(self, view: View) -> bool:
        """Whether it is this seat's view, rather than another's, the public or the full one."""

    def _moment(self, view: View) -> int:
        """A count that never falls within a match, by which another match's views are noticed."""
        return 0

    @abstractmethod
    def _observe(self, view: View) -> None:
        """`observe`, for one of the seat's own views. The same view may come twice in a row."""

    @abstractmethod
    def _sample(self, seed: Seed) -> State:
        """`sample`, once there has been a view."""


class Determinizable(ABC):
    """A game that has a determinizer inherits this."""

    @abstractmethod
    def determinizer(self, config: Mapping[str, Any], seat: int) -> Determinizer:
        """`config` is the public one, as a bot is sent it."""


def best_by_halving(
    actions: Sequence[int], play: Callable[[list[int], int, int], Sequence[float]], lead: float
) -> int:
    """Try the actions in rounds, and drop the worse half after each: sequential halving.

    `play(actions, number, rounds)` plays round `number` of so many, and gives each action's mean
    result. The first action is the favourite: another must be `lead` better to displace it.
    """
    totals, left = dict.fromkeys(actions, 0.0), list(actions)
    rounds = (len(actions) - 1).bit_length()
    for number in range(rounds):
        # Each round has half the actions of the one before, and so twice the trials for each.
        for action, mean in zip(left, play(left, number, rounds), strict=True):
            totals[action] += 2**number * (mean + lead * (action == actions[0]))
        left = sorted(left, key=lambda action: -totals[action])[: (len(left) + 1) // 2]
    return left[0]
