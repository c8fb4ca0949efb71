"""The commands that a match takes, and their two answers: `ack` and `error`."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from fogline_client.wire import Message
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller

MAX_INTEGER_ID = 2**53
MAX_ID_LENGTH = 64


class Envelope(BaseModel):
    """Unknown fields are ignored, so that a newer client can talk to an older server."""

    model_config = ConfigDict(strict=True)

    id: (
        Annotated[int, Field(ge=-MAX_INTEGER_ID, le=MAX_INTEGER_ID)]
        | Annotated[str, Field(max_length=MAX_ID_LENGTH)]
        | None
    ) = None


class Seek(Envelope):
    """For a ladder, as `Unseek` is, and never for a match."""

    game: str = Field(max_length=MAX_ID_LENGTH)
    setup: Any = None


class Unseek(Envelope):
    game: str = Field(max_length=MAX_ID_LENGTH)


class Command(Envelope):
    match: str = Field(max_length=MAX_ID_LENGTH, pattern=r"^[^\x00]*$")


class Act(Command):
    turn: int = Field(ge=0, le=MAX_INTEGER_ID)
    action: Any


class TimedAct(Act):
    """From a runner or a house bot. Anyone else's `ms` is ignored, as any unknown field is."""

    #: What the move is to be charged.
    ms: int | None = Field(default=None, ge=0, le=2**53)


class Resign(Command):
    pass


class Watch(Command):
    viewer: int | Literal["public", "full"] | None = None


class Unwatch(Command):
    pass


class Ask(Command):
    """Answered where the socket is, from what it was already sent, and never by the match."""

    question: Any
    #: Which of the game's optional interfaces answers.
    to: Literal["advisor", "text"] = "advisor"


class Notes(Command):
    """A bot's notes on one turn. The socket's node stores them, and the match never sees them."""

    turn: int = Field(ge=0, le=MAX_INTEGER_ID)


class Sync(Watch):
    """From a socket's node, which may have missed messages. No client can send it."""

    #: Pairs of a viewer and the latest of its frames that the socket was sent.
    seen: list[Any]


class Malformed(Command):
    """From a socket's node: its client sent this match something that is no command."""

    turn: int | str | None
    reason: str


class Fail(Command):
    """Aborts the match, for a house bot, a runner or the organizer. No socket can send it."""


#: By the `type` of their message.
FROM_CLIENTS: dict[str, type[Command]] = {
    "act": Act,
    "resign": Resign,
    "watch": Watch,
    "unwatch": Unwatch,
    "ask": Ask,
    "notes": Notes,
}
FOR_LADDERS: dict[str, type[Seek | Unseek]] = {"seek": Seek, "unseek": Unseek}


@dataclass(slots=True)
class Request:
    command: Command
    caller: Caller
    #: The address for answers.
    reply_to: str
    #: Set by house bots alone, since several may play under one name.
    house_seat: int | None = None
    #: Set between nodes: the request is answered in any case, and the answer repeats this.
    receipt: int | None = None

    def answer(self, refusal: Refusal | None = None) -> Message | None:
        if refusal:
            answer = error_message(refusal, vars(self.command))
        elif self.command.id is not None or self.receipt is not None:
            answer = {"type": "ack", "id": self.command.id}
        else:
            return None
        return answer if self.receipt is None else answer | {"receipt": self.receipt}


def error_message(refusal: Refusal, about: Message) -> Message:
    """An `error` that repeats whichever of `match`, `turn` and `id` the refused message had."""
    context = {key: about[key] for key in ("match", "turn", "id") if _safe_to_echo(about.get(key))}
    return {"type": "error", "code": refusal.code, "message": str(refusal), **context}


def _safe_to_echo(value: object) -> bool:
    return type(value) is int or (isinstance(value, str) and len(value) <= MAX_ID_LENGTH)
