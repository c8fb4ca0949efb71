"""What a game may offer to bots that search: full states that fit what one seat has seen."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import State, View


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


class Determinizable(ABC):
    """A game that has a determinizer inherits this."""

    @abstractmethod
    def determinizer(self, config: Mapping[str, Any], seat: int) -> Determinizer:
        """`config` is the public one, as a bot is sent it."""
