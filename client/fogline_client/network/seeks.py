"""The ladders that a player is on. A seek ends with its connection, so each new one repeats it."""

import asyncio
from collections.abc import Callable
from typing import Any

from fogline_client.errors import Refused
from fogline_client.wire import Message, to_msgpack


class Seeks:
    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send
        self._active: dict[str, Message] = {}
        #: For each game sought once, the match that came of it.
        self._wanted: dict[str, asyncio.Future[str]] = {}
        self._refusals: dict[str, Refused] = {}
        self._accepted: set[str] = set()

    def enter(self, game: str, setup: Any) -> None:
        self._refusals.pop(game, None)
        self._accepted.discard(game)
        self._active[game] = {"type": "seek", "game": game, "setup": setup, "id": _id(game)}
        self._send(to_msgpack(self._active[game]))

    def is_unanswered(self, game: str) -> bool:
        """Raises Refused if the answer was no."""
        if game in self._refusals:
            raise self._refusals[game]
        return game in self._active and game not in self._accepted

    def leave(self, game: str) -> None:
        self._wanted.pop(game, None)
        if self._active.pop(game, None):
            self._send(to_msgpack({"type": "unseek", "game": game}))

    def next_match(self, game: str) -> "asyncio.Future[str]":
        """The ladder is left as that match starts, before any move, so that no second one does."""
        return self._wanted.setdefault(game, asyncio.get_running_loop().create_future())

    def repeat(self) -> None:
        for message in self._active.values():
            self._send(to_msgpack(message))

    def on_start(self, start: Message) -> bool:
        """Says whether this is the match that was waited for."""
        if wanted := self._wanted.get(start["game"]):
            wanted.set_result(start["match"])
            self.leave(start["game"])
        return wanted is not None

    def on_answer(self, answer: Message) -> bool:
        """Take an `ack` or an `error`, and say whether it was for a seek."""
        for game in self._active:
            if answer.get("id") == _id(game):
                if answer["type"] == "ack":
                    self._accepted.add(game)
                else:
                    self._refusals[game] = Refused(answer["code"], answer["message"])
                    del self._active[game]
                return True
        return False


def _id(game: str) -> str:
    return f"seek {game[:50]}"
