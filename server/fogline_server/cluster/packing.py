"""Bus messages as bytes, in parts small enough for NATS."""

import secrets
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

from cachetools import TTLCache

from fogline_client.wire import from_msgpack, to_msgpack
from fogline_server.matches.commands import (
    FROM_CLIENTS,
    Command,
    Fail,
    Malformed,
    Request,
    Sync,
    TimedAct,
)
from fogline_server.matches.model import Caller, GivenSeat

Headers: TypeAlias = dict[str, str] | None

_KINDS: list[type[Command]] = [*FROM_CLIENTS.values(), Sync, Malformed, TimedAct, Fail]
_COMMANDS = {kind.__name__: kind for kind in _KINDS}
_HEADER_BYTES = 256
_MAX_INCOMPLETE = 64
_REASSEMBLY_TIMEOUT_S = 10


def pack(message: Any) -> bytes:
    if not isinstance(message, Request):
        return to_msgpack([None, message])
    command, caller = message.command, message.caller
    about = [caller.player, caller.organizer, caller.given, message.reply_to, message.receipt]
    return to_msgpack([type(command).__name__, vars(command), *about])


def unpack(packed: bytes) -> Any:
    kind, body, *about = from_msgpack(packed)
    if kind is None:
        return body
    player, organizer, given, reply_to, receipt = about
    command = _COMMANDS[kind].model_validate(body)
    caller = Caller(player, organizer, given=given and GivenSeat(*given))
    return Request(command, caller, reply_to, receipt=receipt)


def split(packed: bytes, max_bytes: int) -> Iterator[tuple[bytes, Headers]]:
    if len(packed) <= max_bytes:
        yield packed, None
        return
    size, whole = max_bytes - _HEADER_BYTES, secrets.token_hex(8)
    for start in range(0, len(packed), size):
        yield packed[start : start + size], {"Whole": whole, "Size": str(len(packed))}


class Reassembly:
    """Parts from one sender come in order. If one is lost, the rest are forgotten in time."""

    def __init__(self, on_incomplete: Callable[[], None] = lambda: None) -> None:
        self._on_incomplete = on_incomplete
        self._incomplete: TTLCache[str, bytearray] = TTLCache(
            _MAX_INCOMPLETE, _REASSEMBLY_TIMEOUT_S
        )

    def add(self, address: str, part: bytes, headers: Headers) -> bytes | None:
        """The whole message, once it has come."""
        if not headers:
            return part
        key = address + headers["Whole"]
        forgotten = len(self._incomplete.expire())
        forgotten += key not in self._incomplete and len(self._incomplete) == _MAX_INCOMPLETE
        for _ in range(forgotten):
            self._on_incomplete()
        so_far = self._incomplete.setdefault(key, bytearray())
        so_far += part
        return bytes(self._incomplete.pop(key)) if len(so_far) == int(headers["Size"]) else None
