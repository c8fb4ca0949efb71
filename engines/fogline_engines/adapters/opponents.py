"""Who plays the learner's fellow seats: house bots, `Bot`s, policies, and pools of those."""

import inspect
import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from itertools import accumulate
from numbers import Real
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from gymnasium import Space
from numpy.typing import NDArray

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import Game
from fogline_engines.core.guards import quote
from fogline_engines.errors import BadConfig, IllegalAction
from fogline_engines.training.seat_batch import Observed

#: A house bot's name, a `Bot` or its class, or a policy: a function from observations to actions.
Opponent: TypeAlias = Any

_KINDS = "a house bot's name, a Bot, or a function from observations to actions"


class OpponentPool:
    """Opponents by name. Each episode draws one, with a chance in proportion to its weight.

    Environments keep the pool itself, so a change counts from each one's next episode.
    """

    def __init__(self, weights: Mapping[str, float] | None = None) -> None:
        """`weights` has house bots, by their names."""
        #: By name. Change these at will.
        self.weights: dict[str, float] = {}
        self._added: dict[str, Opponent] = {}
        for name, weight in (weights or {}).items():
            self.add(name, name, weight)

    def add(self, name: str, opponent: Opponent, weight: float = 1.0) -> None:
        """It takes the place of any member of that name."""
        if not isinstance(name, str):
            raise BadConfig("a pool's members have names, as in pool.add('mine', opponent, 2.0)")
        _check_kind(opponent)
        self.weights[name], self._added[name] = _checked_weight(name, weight), opponent

    def remove(self, name: str) -> None:
        """Episodes that drew it play on to their end."""
        if name not in self.weights:
            raise BadConfig(f"the pool has no member {quote(name)}")
        del self.weights[name]
        self._added.pop(name, None)

    def __getitem__(self, name: str) -> Opponent:
        return self._added.get(name, name)

    def draw(self, chance: Chance) -> str:
        sums = list(accumulate(map(_checked_weight, self.weights, self.weights.values())))
        if not sums or not sums[-1]:
            raise BadConfig("the pool has no member whose weight is above 0")
        return list(self.weights)[bisect_right(sums, chance.word() / 2**32 * sums[-1])]


class Drawn(NamedTuple):
    """One episode's opponents."""

    by_seat: dict[int, Opponent]
    #: The member that a pool gave. The names from several pools are joined by "+".
    name: str | None


class Lineup:
    """The `opponents` of an environment, checked."""

    def __init__(self, game: Game[Any], seats: int, learner: int, opponents: Any) -> None:
        others = [seat for seat in range(seats) if seat != learner]
        if isinstance(opponents, Mapping):
            raise BadConfig(
                "opponents with weights go in a pool, as in OpponentPool({'random': 2})"
            )
        is_one = isinstance(opponents, str) or callable(opponents) or is_bot(opponents)
        is_list = isinstance(opponents, Iterable) and not is_one
        given = list(opponents) if is_list else [opponents] * len(others)
        if len(given) != len(others):
            raise BadConfig(f"there are {len(others)} other seats, but {len(given)} opponents")
        self.by_seat: dict[int, Opponent] = dict(zip(others, given, strict=True))
        self._game_name, self._house_bots = game.name, tuple(game.house_bots)
        for each in given:
            members = map(each.__getitem__, each.weights) if _is_pool(each) else [each]
            for opponent in members:
                self._check(opponent)

    def draw(self, seed: Seed) -> Drawn:
        """A pool that has several seats draws once for them all."""
        pools = dict.fromkeys(filter(_is_pool, self.by_seat.values()))
        if not pools:
            return Drawn(self.by_seat, None)
        chance = Chance(seed.derive("opponents"))
        names = {pool: pool.draw(chance) for pool in pools}
        by_seat = {
            seat: self._check(each[names[each]]) if _is_pool(each) else each
            for seat, each in self.by_seat.items()
        }
        return Drawn(by_seat, "+".join(names.values()))

    def _check(self, opponent: Opponent) -> Opponent:
        _check_kind(opponent)
        if isinstance(opponent, str) and opponent not in self._house_bots:
            known = ", ".join(self._house_bots)
            raise BadConfig(f"{self._game_name} has no house bot {opponent!r}; it has {known}")
        return opponent


def is_bot(opponent: Opponent) -> bool:
    """True of the SDK's `Bot`s, of their classes, and of those with some arguments given."""
    return hasattr(opponent.func if isinstance(opponent, partial) else opponent, "_sit_down")


def is_policy(opponent: Opponent) -> bool:
    return callable(opponent) and not is_bot(opponent)


def ask_policy(
    policy: Callable[..., Any], seat: int, rows: Any, observed: Observed, space: Space[Any]
) -> NDArray[Any]:
    """Its action in each of `rows`."""
    extra = {}
    if "info" in inspect.signature(getattr(policy, "forward", policy)).parameters:
        extra["info"] = {**observed.infos, "seat": seat, "rows": np.array(rows)}
    answer = policy(observed.observations, **extra)
    shape, kinds = (len(rows), *(space.shape or ())), "iu" + np.dtype(space.dtype).kind
    try:
        actions = np.asarray(answer)
    except ValueError:  # parts of unlike shapes
        actions = np.empty(len(answer), dtype=object)
    if actions.shape != shape or actions.dtype.kind not in kinds:
        raise IllegalAction(
            f"the function in seat {seat} must return an array of shape {shape} and type "
            f"{space.dtype}, not {type(answer).__name__} of shape {actions.shape} "
            f"and type {actions.dtype}"
        )
    return actions


def _is_pool(opponent: Opponent) -> bool:
    return isinstance(opponent, OpponentPool)


def _check_kind(opponent: Opponent) -> None:
    is_other_class = isinstance(opponent, type) and not is_bot(opponent)
    if is_other_class or not (isinstance(opponent, str) or callable(opponent) or is_bot(opponent)):
        raise BadConfig(f"an opponent is {_KINDS}, not {quote(opponent)}")


def _checked_weight(name: str, weight: object) -> float:
    if isinstance(weight, Real) and 0 <= float(weight) < math.inf:
        return float(weight)
    raise BadConfig(f"the weight of {quote(name)} must be a number from 0 up, not {quote(weight)}")
