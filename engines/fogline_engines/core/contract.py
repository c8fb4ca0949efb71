"""The game contract: all that the server, the tools and the conformance suite know of a game."""

import copy
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Literal, NamedTuple, Self, TypeAlias, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.errors import BadConfig, explain_invalid

#: A seat, what every seat knows, or everything.
Viewer: TypeAlias = int | Literal["public", "full"]
#: JSON data, in which C-contiguous NumPy arrays may stand for lists.
View: TypeAlias = dict[str, Any]
#: An action in the one form that a game stores: JSON data or an array, as in a view.
Action: TypeAlias = Any

#: A day.
MAX_CLOCK_MS = 86_400_000


class Config(BaseModel):
    """A game's options. Every field has a default."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    #: Fields that lobbies and live matches don't show, and that only an organizer may set for a
    #: rated match.
    hidden_fields: ClassVar[frozenset[str]] = frozenset()

    @property
    def fixes_hidden_part(self) -> bool:
        return bool(self.hidden_fields & self.model_dump(exclude_defaults=True).keys())


class Clock(BaseModel):
    """A move has `move_ms` (a seat's first has `first_move_ms`), then draws on `bank_ms`."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True)

    move_ms: int = Field(default=3_000, ge=1, le=MAX_CLOCK_MS)
    bank_ms: int = Field(default=60_000, ge=0, le=MAX_CLOCK_MS)
    first_move_ms: int = Field(default=60_000, ge=1, le=MAX_CLOCK_MS)
    #: How a runner times a bot that it runs. Without it, the server times the seat by the wall.
    measure: Literal["cpu", "wall"] | None = Field(default=None, exclude_if=lambda it: it is None)


class SeatRange(NamedTuple):
    min: int
    max: int
    default: int


@dataclass(frozen=True, slots=True)
class Standing:
    """How the seats stand. Rank 1 is best; seats on one side are allies and share a rank."""

    ranks: tuple[int, ...]
    scores: tuple[float, ...]
    sides: tuple[int, ...]
    #: Says that the score is what counts, as chips are in poker, and gives the lowest and the
    #: highest that a seat can have. It is the same at every step. Otherwise the ranks count.
    score_range: tuple[float, float] | None = field(default=None, kw_only=True)

    @classmethod
    def by_score(
        cls, scores: Sequence[float], *, score_range: tuple[float, float] | None = None
    ) -> Self:
        """Every seat for itself, the highest score first, ties sharing a rank."""
        ranks = tuple(1 + sum(other > score for other in scores) for score in scores)
        return cls(ranks, tuple(scores), tuple(range(len(scores))), score_range=score_range)


class State(ABC):
    """One match in progress. `apply` changes it in place; nothing else does.

    Whatever a method tells about a seat must follow from that seat's view.
    """

    @property
    @abstractmethod
    def to_act(self) -> tuple[int, ...]:
        """The seats that must act now, in ascending order. None, once the match is over."""

    @abstractmethod
    def view(self, viewer: Viewer) -> View:
        """What `viewer` knows, as a copy that later steps leave alone.

        This is the only way out of a state. A step that a viewer does not notice leaves its view
        equal, so a view's events are those of the latest step that the viewer did notice.
        """

    def legal(self, seat: int) -> Sequence[int] | None:
        """The action ids open to a seat that is to act, ascending. None in a game without ids."""
        return None

    @abstractmethod
    def check(self, seat: int, action: object) -> Action:
        """Turn what a seat sent, which may be anything, into the form that is stored and applied.

        Raises IllegalAction with the cause. The stored form passes this check unchanged.
        """

    @abstractmethod
    def default_action(self, seat: int) -> Action:
        """What is played for a seat that is out of time or gone, in the stored form."""

    @abstractmethod
    def apply(self, actions: Mapping[int, Action]) -> None:
        """Take one step, given a checked action for each seat that is to act."""

    @abstractmethod
    def standing(self) -> Standing:
        """The result if the match ended here. It is shown to nobody until it does."""

    def clone(self) -> Self:
        """A copy that goes on exactly as this state would, and shares nothing that changes."""
        return copy.deepcopy(self)

    def redraw_hidden(self, seat: int, chance: Chance) -> "State":
        """For tests: a copy in which all that `seat` cannot see is drawn anew.

        It is optional. Without it, the conformance suite cannot test secrecy, and says so.
        """
        raise NotImplementedError


class HouseBot(ABC):
    """A built-in player for one seat of one match. It is told no more than a remote bot is."""

    def __init__(self, config: Mapping[str, Any], seat: int, chance: Chance) -> None:
        self.config = config
        self.seat = seat
        self.chance = chance

    def observe(self, view: View) -> None:  # noqa: B027 (bots without a memory need none)
        """Take in each of the seat's views, in order, including the one about to be acted on.

        After a restart a new bot observes the past views without acting on them.
        """

    @abstractmethod
    def act(self, view: View, legal: Sequence[int] | None) -> object:
        """Choose an action, in any form that the game accepts."""


class RandomBot(HouseBot):
    """Picks evenly among the legal ids, in any game that has them."""

    def act(self, view: View, legal: Sequence[int] | None) -> int:
        assert legal is not None
        return self.chance.choice(legal)


GameConfig = TypeVar("GameConfig", bound=Config)


class Game(ABC, Generic[GameConfig]):
    """A game's facts, and the way to start a match. Register an instance under `fogline.games`."""

    name: str
    title: str
    summary: str
    seats: SeatRange
    #: Rises with any change that alters an outcome. The old rules move to `earlier_versions`.
    rules_version: int
    earlier_versions: Sequence["Game[Any]"] = ()
    config_model: type[GameConfig]
    #: The type of an action as a seat sends it, which is published as a JSON schema.
    action_model: Any
    #: The weakest first. Every game has `random`; it and those after it are people's levels.
    house_bots: Mapping[str, type[HouseBot]]
    clock: Clock = Clock()
    #: Whether a state holds anything that some seat cannot see.
    has_hidden_state: bool = True
    #: Whether all seats win or lose together. No ladder, tournament or league ranks such a game.
    cooperative: bool = False
    #: The configs that the conformance suite plays.
    sample_configs: Sequence[Mapping[str, Any]] = ({},)

    @abstractmethod
    def start(self, config: GameConfig, seed: Seed, setups: Sequence[Any]) -> State:
        """Begin a match with one seat for each setup. A setup is None unless the game takes one."""

    def read_config(self, data: object) -> GameConfig:
        try:
            return self.config_model.model_validate(data)
        except ValidationError as error:
            raise BadConfig(f"bad {self.name} config: {explain_invalid(error)}") from None

    def public_config(self, config: GameConfig, seed: Seed | None = None) -> dict[str, Any]:
        """The options that everyone is told. A lobby has no seed yet; a match has."""
        return config.model_dump(mode="json", exclude=set(config.hidden_fields))

    def seat_range(self, config: GameConfig) -> SeatRange:
        """The seats that this config allows, for games in which that is narrower than `seats`."""
        return self.seats

    def check_seat_count(self, config: GameConfig, count: int) -> None:
        low, high, _ = self.seat_range(config)
        if not low <= count <= high:
            allowed = str(low) if low == high else f"{low} to {high}"
            raise BadConfig(f"{self.name} takes {allowed} seats, not {count}")

    def check_setup(self, config: GameConfig, setup: object) -> Any:
        """Turn what one seat brings privately, such as a deck, into JSON data to store."""
        if setup is not None:
            raise BadConfig(f"{self.name} takes no setup")
        return None

    def action_schema(self) -> dict[str, Any]:
        return TypeAdapter(self.action_model).json_schema()

    @property
    def default_house_bot(self) -> str:
        """Whom a site seats of its own accord, as for a no-show. It should be cheap to run."""
        return [*self.house_bots][-1]

    def house_bot(self, name: str) -> type[HouseBot]:
        if name not in self.house_bots:
            known = ", ".join(self.house_bots)
            raise BadConfig(f"{self.name} has no house bot {name!r}; it has {known}")
        return self.house_bots[name]

    def arena(self, device: str = "cpu") -> "Arena":
        """A place for many live matches. Games with kernels put theirs on `device`."""
        return Arena(self)


class Arena:
    """Live matches of one game, used from one thread.

    A batched game overrides this so that its states are rows of one batch and step in one call.
    """

    def __init__(self, game: Game[Any]) -> None:
        self.game = game

    def start(self, config: Any, seed: Seed, setups: Sequence[Any]) -> State:
        return self.game.start(config, seed, setups)

    def apply(
        self, steps: Sequence[tuple[State, Mapping[int, Action]]]
    ) -> Mapping[State, Exception]:
        """Step each state once. Returns the faults, so that one match's spares the others."""
        faults = {}
        for state, actions in steps:
            try:
                state.apply(actions)
            except Exception as fault:
                faults[state] = fault
        return faults

    def release(self, state: State) -> None:
        """Give up a state, which must not be used again."""
