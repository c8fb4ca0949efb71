"""A `Bot` as an agent for Kaggle's runner. `fogline pack` copies this package into the archive.

The runner may call two agents in one process, so each has its own folder and modules while it runs.
"""

import json
import runpy
import sys
import traceback
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from pathlib import Path
from types import ModuleType
from typing import Any

from fogline_client.bot import FAILURES_TO_RESIGN, Bot, Match, Resign, Turn
from fogline_client.process.callers import BlockingCaller, run_blocking
from fogline_client.process.loading import find_bot, run_as_main

#: In the archive, beside main.py.
BOT_FOLDER, FACTS, GAME_MODULE = "bot", "fogline_packed.json", "fogline_game.py"


class PackedAgent:
    def __init__(self, main_file: str) -> None:
        root = Path(main_file).resolve().parent
        self._facts = json.loads((root / FACTS).read_bytes())
        game = runpy.run_path(str(root / GAME_MODULE))
        self._read, self._reply = game["read"], game["reply"]
        self._folder = root / BOT_FOLDER
        self._modules: dict[str, ModuleType] = {}
        self._path = sys.path.copy()
        entry = self._facts["entry"]
        with self._as_the_bot():
            module = run_as_main(str(self._folder / entry))
            self._class = find_bot(module, self._facts["class_name"], entry)
        self._seats: dict[int, _Seat] = {}

    def __call__(self, observation: Any, configuration: Any) -> Any:
        seat, config, view, bank_ms = self._read(observation, configuration)
        facts = self._facts
        with self._as_the_bot():
            if seat not in self._seats or observation.get("step") == 0:
                players = [f"player_{number}" for number in range(facts["seats"])]
                told = facts["config"] | config
                match = Match("kaggle", facts["game"], seat, players, told, facts["clock"], "")
                self._seats[seat] = _Seat(self._class(), match)
            own = self._seats[seat]
            try:
                reply = self._reply(own.act(_with_arrays(view, facts["view_types"]), bank_ms))
            except Exception as error:
                own.failures += 1
                if isinstance(error, Resign) or own.failures >= FAILURES_TO_RESIGN:
                    raise
                traceback.print_exc()
                return self._reply(None)
        own.failures = 0
        return reply

    @contextmanager
    def _as_the_bot(self) -> Iterator[None]:
        outer, outer_path, outer_arguments = sys.modules.copy(), sys.path.copy(), sys.argv.copy()
        sys.modules.update(self._modules)
        sys.path[:] = self._path
        try:
            with chdir(self._folder):
                yield
        finally:
            self._path, sys.path[:], sys.argv[:] = sys.path.copy(), outer_path, outer_arguments
            for name in {*(sys.modules.keys() - outer.keys()), *self._modules, "__main__"}:
                file = getattr(sys.modules.get(name), "__file__", None)
                if isinstance(file, str) and file.startswith(str(self._folder)):
                    self._modules[name] = sys.modules.pop(name)
                    if name in outer:
                        sys.modules[name] = outer[name]


class _Seat:
    def __init__(self, bot: Bot, match: Match) -> None:
        self._bot, self._match, self._turns = bot, match, 0
        #: In a row.
        self.failures = 0
        _call(bot.start, match)

    def act(self, view: dict[str, Any], bank_ms: int) -> Any:
        turn = Turn(self._match, self._turns, view, None, self._match.clock["move_ms"], bank_ms)
        self._turns += 1
        _call(self._bot.observe, view)
        return _call(self._bot.act, turn)


def _call(method: Any, argument: object) -> Any:
    return run_blocking(BlockingCaller().call(method, argument))


def _with_arrays(data: Any, types: Any) -> Any:
    """`types` has a view's form, with the name of each array's type, and None for other values."""
    import numpy as np

    if isinstance(types, dict):
        return {key: _with_arrays(data[key], own) for key, own in types.items()}
    return np.array(data).astype(types) if types else data
