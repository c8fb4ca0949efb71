"""One of OpenSpiel's games, loaded with its parameters, and what it declares of itself."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
import pyspiel

from fogline_engines.core.contract import View
from fogline_engines.openspiel.catalog import CATALOG
from fogline_engines.openspiel.entry import Entry

Kind = pyspiel.GameType
ParameterItems: TypeAlias = tuple[tuple[str, Any], ...]
TENSORS = ("information_state_tensor", "observation_tensor")
#: The names in a view, and those of OpenSpiel's methods.
_STRINGS = {"information_state": "information_state_string", "observation": "observation_string"}
#: OpenSpiel's own bound on a match's length is too low in some games, and not kept to in others.
_MAX_STEPS = 20_000
#: Asking any other game for its public observer gives nothing, or an error on stderr.
_DECLARE_PUBLIC = ("coordinated_mp", "gin_rummy", "goofspiel", "kuhn_poker", "leduc_poker")


def hides_something(kind: Any) -> bool:
    """Moves that are made at the same time do not count: the referee keeps those."""
    return bool(kind.information == Kind.Information.IMPERFECT_INFORMATION)


def is_cooperative(kind: Any, entry: Entry) -> bool:
    return entry.cooperative or kind.utility == Kind.Utility.IDENTICAL


def tensors_of(kind: Any, entry: Entry) -> list[str]:
    provided = (name for name in TENSORS if getattr(kind, f"provides_{name}"))
    return [name for name in provided if name not in entry.withheld]


class Variant:
    def __init__(self, name: str, parameters: ParameterItems) -> None:
        self._made_from = name, parameters
        self.entry = entry = CATALOG[name]
        theirs = {key: _unmistakable(value) for key, value in parameters}
        self.game = pyspiel.load_game(entry.based_on or name, theirs)
        kind = self.game.get_type()
        self.seats: int = self.game.num_players()
        self.hidden = hides_something(kind)
        self.simultaneous: bool = kind.dynamics == Kind.Dynamics.SIMULTANEOUS
        self.cooperative = is_cooperative(kind, entry)
        self.rewards_on_the_way: bool = kind.reward_model == Kind.RewardModel.REWARDS
        self.max_steps: int = entry.max_steps or max(self.game.max_game_length(), _MAX_STEPS)
        self.score_range: tuple[float, float] | None = None
        if entry.by_score or self.cooperative:
            self.score_range = self.game.min_utility(), self.game.max_utility()
        #: What every view starts with.
        self.facts: View = {
            "game": str(self.game),
            "seats": self.seats,
            "action_count": self.game.num_distinct_actions(),
        }
        self._tensors = tensors_of(kind, entry)
        self._strings = {
            field: method
            for field, method in _STRINGS.items()
            if self.hidden and getattr(kind, f"provides_{method}") and field not in entry.withheld
        }
        #: Reads the public observation, in a game that hides something and declares one.
        self.public_string = _public_reader(self.game) if self.hidden else None

    def __reduce__(self) -> tuple[Any, ...]:
        return load_variant, self._made_from

    def strings(self, state: Any, seat: int) -> dict[str, str]:
        return {field: getattr(state, method)(seat) for field, method in self._strings.items()}

    def tensors(self, state: Any, seat: int) -> View:
        return {name: _sparse(getattr(state, name)(seat)) for name in self._tensors}


@lru_cache(maxsize=64)
def load_variant(name: str, parameters: ParameterItems) -> Variant:
    return Variant(name, parameters)


def _unmistakable(value: object) -> object:
    """Without a space, `load_game` would take a list of one in a view's `game` for a number."""
    return f"{value} " if isinstance(value, str) and value.isdigit() else value


def _public_reader(game: Any) -> Callable[[Any], str] | None:
    if game.get_type().short_name not in _DECLARE_PUBLIC:
        return None
    public = pyspiel.IIGObservationType(
        public_info=True, perfect_recall=False, private_info=pyspiel.PrivateInfoType.NONE
    )
    observation = pyspiel._Observation(game, game.make_observer(public, {}))
    return lambda state: observation.string_from(state, 0)


def _sparse(numbers: list[float]) -> dict[str, Any]:
    """Most of a tensor's thousands of numbers are 0."""
    array = np.array(numbers)
    at = np.flatnonzero(array)
    return {"size": len(numbers), "at": at.tolist(), "values": array[at].tolist()}
