"""What stands between a seat's messages and its bot, wherever the bot's code runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from fogline_client.bot import Bot
from fogline_client.notes.collector import Noted
from fogline_client.wire import Message, from_msgpack

#: The text of the `Resign` with which a bot leaves `fogline replay rerun --break-at`.
DEBUGGER_QUIT = "the debugger was quit"


class TurnClosed(Exception):
    """The match went on without the bot's action."""


class TurnFailed(Exception):
    """The bot gave no action for this turn, and the cause has been shown. The text repeats it."""


class Driver(ABC):
    """One bot in one seat of one match. Any of its coroutines may raise `Resign`."""

    #: Whether the bot wants every view, also those that it missed. Known once it has started.
    observes = False
    #: The first frame that it has not been shown before its seat starts it.
    first_frame = 0

    @abstractmethod
    async def start(self) -> None: ...

    @abstractmethod
    async def observe(self, message: Message) -> None:
        """Called once for each frame, in order, with its `view`, `turn` or `end`."""

    @abstractmethod
    async def act(self, turn: Message) -> Any: ...

    @abstractmethod
    async def end(self, message: Message) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """Called last, also if the match is left unfinished."""

    def interrupt(self) -> None:  # noqa: B027
        """The open turn has closed, so `act` may raise `TurnClosed`."""

    async def refused(self, error: Message) -> None:  # noqa: B027
        """The server refused the latest action."""

    def charge(self) -> Message:
        """The fields of an `act` by which a runner reports the move's time."""
        return {}

    def take_notes(self, *, last: bool = False) -> Sequence[Noted]:
        """Those that are complete, and were not taken before. With `last`, any others too."""
        return ()


class Program(ABC):
    """A bot whose code runs outside this process."""

    version = ""
    most_games: int | None = None
    #: A language model has a clock of its own, and may raise `Outage`.
    is_model = False

    @abstractmethod
    def driver(self, start: Message) -> Driver: ...

    def unpack(self, packed: bytes) -> Message:
        """Read a message for it. One that is only passed on need not be read whole."""
        message: Message = from_msgpack(packed)
        return message


BotFactory: TypeAlias = Callable[[], Bot] | Program


def is_model_program(factory: BotFactory | None) -> bool:
    return isinstance(factory, Program) and factory.is_model


def unpacker_for(factory: BotFactory) -> Callable[[bytes], Message]:
    return factory.unpack if isinstance(factory, Program) else from_msgpack
