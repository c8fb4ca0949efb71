"""The optional interface for learners: a seat's views as arrays, and its rewards.

A game that inherits `Tensors` gets the PettingZoo and Gymnasium adapters, and their tests.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray
from pydantic import BaseModel, ConfigDict, ValidationError

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.contract import View
from fogline_engines.errors import BadConfig, explain
from fogline_engines.training.seat_batch import SeatBatch, Seating


@dataclass(frozen=True, slots=True)
class Ids:
    """Action ids from 0 to `count` - 1. The mask follows from the legal ones."""

    count: int


@dataclass(frozen=True, slots=True)
class Numbers:
    """An array. The bounds are inclusive, and are broadcast to its shape."""

    shape: tuple[int, ...]
    dtype: DTypeLike
    low: ArrayLike
    high: ArrayLike


Space: TypeAlias = Numbers | Mapping[str, Numbers]


class EncoderOptions(BaseModel):
    """A game's choices of layout and reward. Every field has a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)


Options = TypeVar("Options", bound=EncoderOptions)


@dataclass(frozen=True, slots=True)
class Briefing(Generic[Options]):
    """All that an encoder starts from, which is no more than a remote bot knows."""

    #: The public part.
    config: Mapping[str, Any]
    seat: int
    first_view: View
    options: Options
    #: For encodings with noise in them. It tells nothing about the game's own draws.
    chance: Chance


class Encoder(ABC, Generic[Options]):
    """Serves one seat of one episode.

    The spaces may differ by seat, config and options, but not by seed. A config for which that
    cannot hold is refused in `__init__`, with BadConfig.
    """

    observation_space: Space
    action_space: Ids | Numbers
    #: For an action that is an array: the observation's masks for each place of its last axis.
    action_mask_names: tuple[str, ...] = ()

    def __init__(self, briefing: Briefing[Options]) -> None:
        self.config = briefing.config
        self.seat = briefing.seat
        self.options = briefing.options
        self.chance = briefing.chance

    @abstractmethod
    def observation(self, view: View) -> Any:
        """New arrays that fit `observation_space`, for any view: waiting and final ones too."""

    @abstractmethod
    def reward(self, before: View, after: View, acted: bool) -> float:
        """What one step earned. It is asked if the seat acted in it, or its view changed."""

    def game_action(self, action: Any) -> Any:
        """A learner's action as the game takes it, where observations turn the board."""
        return action

    def learner_action(self, action: Any) -> Any:
        """The other way, for data sets."""
        return action

    def truncated(self, final_view: View) -> bool:
        """Whether a limit cut the episode short, rather than its rules ending it."""
        return False

    def info(self, view: View, legal: Sequence[int] | None) -> dict[str, Any]:
        """What fits no fixed space, such as a row for each legal move. A waiting seat has none."""
        return {}


class Tensors:
    """A game that can be learned. It names its encoder, and the options that it takes."""

    encoder_class: type[Encoder[Any]]
    encoder_options: type[EncoderOptions] = EncoderOptions
    #: The keyword arguments with which the adapters are tested: options, `config` and `seats`.
    sample_environments: Sequence[Mapping[str, Any]] = ({},)
    #: The options that suit a library which takes masks, and reads nothing else from an info.
    flat_options: Mapping[str, Any] = MappingProxyType({})

    def encoder(
        self,
        config: Mapping[str, Any],
        seat: int,
        first_view: View,
        chance: Chance | None = None,
        **options: Any,
    ) -> Encoder[Any]:
        """A bot calls this with `turn.config`, `turn.seat` and its first view."""
        chosen, chance = self.read_encoder_options(options), chance or Chance(Seed.fresh())
        return self.encoder_class(Briefing(config, seat, first_view, chosen, chance))

    def read_encoder_options(self, options: Mapping[str, Any]) -> EncoderOptions:
        try:
            return self.encoder_options.model_validate(options)
        except ValidationError as error:
            known = ", ".join(self.encoder_options.model_fields) or "none"
            raise BadConfig(f"bad option: {explain(error.errors())} (options: {known})") from None

    def seat_batch(self, seating: Seating) -> SeatBatch | None:
        """The game's batch behind a vector environment. With None, episodes step one by one."""
        return None


class Replayed(NamedTuple):
    #: The encoder's arrays before each step. Their axes begin (match, seat, step).
    observations: dict[str, NDArray[Any]]
    #: By match and seat, at the end.
    scores: NDArray[Any]
    #: As a learner would give them. None if that is as they were played.
    actions: NDArray[Any] | None = None


class ReplayedInBatches(ABC):
    """A game in which every seat acts at every step, and whose batch makes data sets quickly."""

    @abstractmethod
    def read_stored_actions(self, texts: Sequence[str]) -> NDArray[Any]:
        """A row for each action's compact JSON text. Raises ValueError if one is malformed."""

    @abstractmethod
    def replay_batch(
        self, config: Any, seeds: Sequence[Seed], actions: NDArray[Any], options: Any
    ) -> Replayed:
        """Play whole matches again. The axes of `actions` begin (match, seat, step)."""


def id_mask(space: Ids, legal: Sequence[int] | None) -> NDArray[np.int8]:
    mask = np.zeros(space.count, dtype=np.int8)
    if legal is not None:
        mask[np.asarray(legal, dtype=np.intp)] = 1
    return mask
