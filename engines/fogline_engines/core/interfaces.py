"""What a game may offer beyond the contract. It does so by inheriting from these."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from fogline_engines.core.chance import Seed
from fogline_engines.core.contract import Action, View


class OptionFiles(ABC):
    """Options that people keep in files. Only a command reads these, never a server."""

    @abstractmethod
    def load_option(self, name: str, path: Path) -> Any:
        """The option's value, as JSON data. Raises BadConfig, naming the file and the place."""


class SetupFiles(ABC):
    """Setups that people keep in files. Only a command reads these, never a server."""

    @abstractmethod
    def load_setup(self, path: Path) -> Any:
        """What a seat sends as its setup. Raises BadConfig, naming the file and the place."""


class BuiltInSetups(ABC):
    """Setups that everyone knows, such as starter decks. A ladder need not seal their matches."""

    @abstractmethod
    def built_in_setups(self, config: Any) -> Iterable[Any]:
        """Each as a seat would send it."""


class SetupReview(NamedTuple):
    #: As much as could be read, in the form that `check_setup` gives.
    setup: Any
    #: None of them, if `check_setup` takes it.
    faults: list[str]
    #: The lines of a typed setup that added nothing to it, for an editor to keep.
    unread: list[str]


class SetupReviews(ABC):
    """Setups that people build in an editor, which shows all that is wrong with one at once."""

    @abstractmethod
    def review_setup(self, config: Any, setup: object) -> SetupReview:
        """The setup may be anything. Raises BadConfig only if none of it can be read."""


class SampleFiles:
    """Files and folders for people to start their own from, which the site offers."""

    #: By the name of the download. A folder is sent as a .zip, which is added to its name.
    sample_files: Mapping[str, Path]


class WebFiles:
    """The game's own table, picture and rules page, which the site serves under /games/."""

    #: It holds any of NAME.js, NAME.css, NAME.svg and NAME.md, and a folder NAME of further files.
    web_folder: Path


class Advisor(ABC):
    """Answers a page's questions, such as a route or a hint, so that no page repeats a rule."""

    @abstractmethod
    def advise(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        question: object,
    ) -> Any:
        """Answer, as JSON data, from what the seat was sent with its current turn.

        The question may be anything. Raises EngineError with the cause if it has no answer.
        """


class Deductions(ABC):
    """What a seat can work out from all its views so far, for a page to mark on the board."""

    @abstractmethod
    def deducer(self, config: Mapping[str, Any], seat: int) -> Callable[[View], Any]:
        """It is called with each of the seat's views in turn, and gives JSON data but not null."""


class BotKernels(ABC):
    """The game has kernels for bots to call. A sandbox keeps no file, so its host compiles them."""

    @abstractmethod
    def warm_up_for_bots(self) -> None:
        """Call each of them as a bot would."""


class StarterKits(ABC):
    """The game has official starter kits, whose bots read a line of JSON and answer with one."""

    @abstractmethod
    def kit_request(
        self, config: Mapping[str, Any], seat: int, view: View, bank_ms: int
    ) -> dict[str, Any]:
        """What a program is sent for one of its seat's views."""

    @abstractmethod
    def kit_action(self, seat: int, view: View, reply: object) -> Action:
        """The action in its reply, which may be any JSON. Raises IllegalAction with the cause."""


class KaggleAgents:
    """The game is on Kaggle too, and `fogline pack` can make a bot into an agent for it."""

    #: A module that is copied into the archive, and so imports nothing of Fogline's. It has
    #: `read(observation, configuration)`, which gives the seat, the public config, the view as
    #: JSON data and the bank in ms; and `reply(action)`, for which None is the default action.
    kaggle_module: Path


class BotTemplate:
    """What `fogline new-bot` starts from. Without this, the bot picks any legal id."""

    #: The text of a bot.py.
    bot_template: Path


class ForcedTies(ABC):
    """Some numbers of seats leave nothing to play for, and an organizer is warned of those."""

    @abstractmethod
    def always_ties(self, config: Any, seats: int) -> bool:
        """Whether every match that is played out ends level."""


class Roles(ABC):
    """Seats play unequal parts that have names. A duel reports each."""

    @abstractmethod
    def roles(self, sides: Sequence[int]) -> Sequence[str]:
        """By seat, given the `sides` of a match's last standing."""


class Showing(NamedTuple):
    """A match that is over, as the `full` viewer sees it."""

    #: The public part.
    config: Mapping[str, Any]
    players: Sequence[str]
    seed: Seed
    #: The opening, then one for each step.
    full_views: Iterable[View]


class ExportFormat(NamedTuple):
    suffix: str
    write: Callable[[Showing], bytes]


class Exports:
    """Replay formats that other tools read."""

    export_formats: Mapping[str, ExportFormat]


class Lockstep(ABC):
    """For a `State` in which every seat acts in every step, and every viewer notices each.

    A server that restarts can then go through a match's steps without looking at any.
    """

    @abstractmethod
    def fast_forward(self, actions: bytes) -> None:
        """Take steps that do not end the match.

        `actions` is the JSON text of one list: each step's checked actions in turn, by seat.
        """
