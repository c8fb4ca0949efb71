"""A starter kit: it is sent a line for each step, and answers each. The game words the lines."""

import asyncio
from collections import deque
from typing import Any

import orjson

from fogline_client import Bot, Match, Turn
from fogline_client.hooks import HookDriver
from fogline_client.wire import Message, to_json
from fogline_client.worker import Worker
from fogline_engines import Action, IllegalAction, View, get_game
from fogline_engines.core.interfaces import StarterKits
from fogline_server.runners.drivers.base import ProcessDriver
from fogline_server.runners.faults import Fault
from fogline_server.runners.launcher import MAX_KIT_REPLY, Launcher
from fogline_server.runners.processes.process import BotProcess
from fogline_server.runners.programs.manifest import MANIFEST

#: In a series, each is a process.
MAX_KIT_MATCHES = 64

_JUNK_SHOWN = 80


class KitDriver(ProcessDriver):
    """A kit cannot skip a step or join late, so it is sent any that it missed before its turn."""

    def __init__(self, launcher: Launcher, start: Message) -> None:
        super().__init__(launcher, start)
        self._missed: list[View] = []
        self._unanswered: deque[View] = deque()
        self._has_answered = False

    def interrupt(self) -> None:
        """A kit's reply is awaited even so. It has a time limit of its own."""

    async def _open(self) -> BotProcess:
        game = await asyncio.to_thread(get_game, self._start["game"])
        if not isinstance(game, StarterKits):
            cause = (
                f"was taken for a starter kit, and {game.name} has no starter kits. Subclass "
                f"fogline_client.Bot, or give a program that reads lines a {MANIFEST}"
            )
            raise Fault("bad_reply", cause)
        self._game: StarterKits = game
        process = await self._launcher.start(self._about)
        process.output.copy_to = self._collector.print
        return process

    def _send(self, message: Message) -> None:
        if message["type"] == "view":
            self._missed.append(message["view"])

    async def _ask(self, turn: Message) -> Action:
        assert self._process
        start, views, self._missed = self._start, [*self._missed, turn["view"]], []
        for view in views:
            request = self._game.kit_request(start["config"], start["seat"], view, turn["bank_ms"])
            self._process.write(to_json(request), b"\n")
        self._unanswered += views
        while len(self._unanswered) > 1:
            move_ms = start["clock"]["move_ms" if self._has_answered else "first_move_ms"]
            await self._next_action(move_ms + turn["bank_ms"])
        return await self._next_action(turn["move_ms"] + turn["bank_ms"])

    async def _finish(self, end: Message) -> None:
        """It has no line for the end."""

    async def _next_action(self, allowed_ms: int) -> Action:
        line, view = await self._next_line(allowed_ms / 1000), self._unanswered.popleft()
        self._has_answered = True
        try:
            return self._game.kit_action(self._start["seat"], view, orjson.loads(line))
        except orjson.JSONDecodeError:
            junk = line[:_JUNK_SHOWN].rstrip().decode(errors="replace")
            cause = f"printed {junk!r}, which is not JSON; logs belong on stderr"
        except IllegalAction as refusal:
            cause = f"sent a bad reply: {refusal}"
        raise Fault("bad_reply", cause)

    async def _next_line(self, seconds: float) -> bytes:
        assert self._process
        failure = "answer"
        try:
            async with asyncio.timeout(None if self._clock or self._options.untimed else seconds):
                if len(self._unanswered) == 1:
                    failure = "read its input"
                    await self._process.drain()
                    failure = "answer"
                return await self._process.stdout.readuntil(b"\n")
        except TimeoutError:
            raise Fault("out_of_time", f"did not {failure} within {seconds:.1f} s") from None
        except asyncio.LimitOverrunError:
            cause = f"printed a line of more than {MAX_KIT_REPLY // 1024} KiB"
            raise Fault("too_much_output", cause) from None
        except asyncio.IncompleteReadError:
            raise await self._process.ended() from None


class KitSeriesDriver(HookDriver):
    """A series, with a process for each of its matches."""

    def __init__(self, launcher: Launcher, start: Message) -> None:
        self._kits: list[KitDriver] = []
        super().__init__(start, lambda: _KitBot(launcher, self._kits), Worker("kits"))

    def close(self) -> None:
        super().close()
        for kit in self._kits:
            kit.close()


class _KitBot(Bot):
    most_games = MAX_KIT_MATCHES

    def __init__(self, launcher: Launcher, kits: list[KitDriver]) -> None:
        self._launcher, self._kits = launcher, kits
        self._views: list[View] = []

    async def start(self, match: Match) -> None:
        start = {name: getattr(match, name) for name in ("game", "seat", "config", "clock")}
        self._kit = KitDriver(self._launcher, start | {"type": "start", "match": match.id})
        self._kits.append(self._kit)
        await self._kit.start()

    def observe(self, view: dict[str, Any]) -> None:
        self._views.append(view)

    async def act(self, turn: Turn) -> Action:
        (*missed, _), self._views = self._views, []
        for view in missed:
            await self._kit.observe({"type": "view", "view": view})
        times = {"move_ms": turn.move_ms, "bank_ms": turn.bank_ms}
        return await self._kit.act({"turn": turn.number, "view": turn.view, **times})
