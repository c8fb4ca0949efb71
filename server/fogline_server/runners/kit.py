"""`kit:PATH`: a starter-kit program as a bot. The game says what is on the lines."""

import asyncio
import os
import shutil
import sys
from functools import partial
from pathlib import Path
from typing import Any

import orjson

from fogline_client import Bot, Ending, Match, Resign, Turn
from fogline_client.seat import BotFactory
from fogline_client.wire import to_json
from fogline_engines import Action, IllegalAction, View, get_game
from fogline_engines.core.interfaces import StarterKits
from fogline_server.errors import BadInput
from fogline_server.runners.kit_process import KitFault, KitProcess

_ENTRY = "main.py"
_JUNK_SHOWN = 80


def load_kit(path: Path, label: str) -> BotFactory:
    if os.name != "posix":
        raise BadInput("a kit needs Linux or macOS; on Windows, use WSL")
    file = (path / _ENTRY if path.is_dir() else path).absolute()
    if not file.is_file():
        raise BadInput(f"there is no file {file}")
    return partial(KitBot, _command(file), file.parent, label)


def _command(file: Path) -> list[str]:
    match file.suffix.lower():
        case ".py":
            return [sys.executable, "-u", str(file)]
        case ".js" | ".mjs" | ".cjs":
            command = ["node", str(file)]
        case ".java":
            command = ["java", file.stem]
        case _ if os.access(file, os.X_OK):
            return [str(file)]
        case _:
            raise BadInput(f"{file} is not executable, and is no .py, .js or .java file")
    if not shutil.which(command[0]):
        raise BadInput(f"{file.name} needs {command[0]}, which is not on the PATH")
    return command


class KitBot(Bot):
    """One process plays one match. Its first fault loses that match."""

    most_games = 64  # each is a process

    def __init__(self, command: list[str], folder: Path, label: str) -> None:
        self._command, self._folder, self._label = command, folder, label
        self._unsent: list[View] = []
        self._lines_sent = 0

    async def start(self, match: Match) -> None:
        game = await asyncio.to_thread(get_game, match.game)
        if not isinstance(game, StarterKits):
            raise Resign(f"{match.game} has no starter kits, so {self._label} cannot play it")
        self._game: StarterKits = game
        label = f"{self._label} (match {match.id}, seat {match.seat})"
        self._process = process = KitProcess(self._command, self._folder, label)
        # `end` is not called if the player leaves in mid-match, but the seat's task does finish.
        seat_task = asyncio.current_task()
        assert seat_task is not None
        seat_task.add_done_callback(lambda _: process.abandon())

    async def observe(self, view: dict[str, Any]) -> None:
        self._unsent.append(view)

    def act(self, turn: Turn) -> Action:
        # A kit cannot skip a step or join late, so it is first sent any that it missed.
        (*missed, current), self._unsent = self._unsent, []
        try:
            for view in missed:
                clock = "move_ms" if self._lines_sent else "first_move_ms"
                self._ask(turn, view, turn.match.clock[clock])
            return self._ask(turn, current, turn.move_ms)
        except KitFault as fault:
            cause = f"{self._label} {fault}"
            stderr = "".join(f"\n    {line}" for line in self._process.stop())
            last_words = f"Its stderr ended:{stderr}" if stderr else "Its stderr was empty."
            raise Resign(f"on turn {self._lines_sent}, {cause}. {last_words}") from None

    def end(self, ending: Ending) -> None:
        self._process.stop()

    def _ask(self, turn: Turn, view: View, move_ms: int) -> Action:
        request = self._game.kit_request(turn.config, turn.seat, view, turn.bank_ms)
        line = self._process.ask(to_json(request), (move_ms + turn.bank_ms) / 1000)
        try:
            action = self._game.kit_action(turn.seat, view, orjson.loads(line))
        except orjson.JSONDecodeError:
            junk = line[:_JUNK_SHOWN].decode(errors="replace")
            raise KitFault(f"printed {junk!r}, which is not JSON; logs belong on stderr") from None
        except IllegalAction as cause:
            raise KitFault(f"sent a bad reply: {cause}") from None
        self._lines_sent += 1
        return action
