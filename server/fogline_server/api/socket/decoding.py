"""Parses a client's WebSocket frame into a command."""

import orjson
from pydantic import ValidationError

from fogline_client.wire import Message, from_msgpack
from fogline_engines.errors import explain
from fogline_server.errors import Refusal
from fogline_server.matches.commands import (
    FOR_LADDERS,
    FROM_CLIENTS,
    Command,
    Seek,
    TimedAct,
    Unseek,
)
from fogline_server.nesting import MAX_DEPTH, nested_too_deeply

_TYPES = FROM_CLIENTS | FOR_LADDERS
_RUNNERS_TYPES = _TYPES | {"act": TimedAct}


def decode(frame: str | bytes, *, binary: bool) -> Message:
    packed = binary and isinstance(frame, bytes)
    try:
        message = from_msgpack(frame) if packed else orjson.loads(frame)  # type: ignore[arg-type]
    except (ValueError, TypeError) as error:
        form = "MessagePack" if packed else "JSON"
        raise Refusal("bad_message", f"this is not {form}: {str(error)[:200]}") from None
    if not isinstance(message, dict):
        raise Refusal("bad_message", "a message is an object with a type")
    return message


def parse_command(message: Message, *, via_runner: bool = False) -> Command | Seek | Unseek:
    kind = message.get("type")
    if not isinstance(kind, str) or kind not in _TYPES:
        what = f"unknown type {kind[:40]!r}" if isinstance(kind, str) else "the message has no type"
        raise Refusal("bad_message", f"{what}; the types are {', '.join(_TYPES)}")
    if nested_too_deeply(message):
        raise Refusal("bad_message", f"a message may be nested {MAX_DEPTH} deep")
    try:
        return (_RUNNERS_TYPES if via_runner else _TYPES)[kind].model_validate(message)
    except ValidationError as error:
        raise Refusal("bad_message", explain(error.errors())) from None
