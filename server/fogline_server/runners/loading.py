"""From what a user types for a bot to something that makes one for each match."""

import importlib.machinery
import importlib.util
import inspect
import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from fogline_client import Bot, Match, Turn
from fogline_client.seat import BotFactory
from fogline_server.errors import BadInput

HOUSE = "house:"
KIT = "kit:"

_loaded_folders: list[Path] = []


def load_bot(spec: str) -> BotFactory:
    if spec.startswith(HOUSE):
        return _house_bot(spec.removeprefix(HOUSE))
    if spec.startswith(KIT):
        from fogline_server.runners.kit import load_kit

        return load_kit(_kit_path(spec), bot_label(spec))
    path, class_name = _split(spec)
    if path.suffix.lower() != ".py":
        raise BadInput(f"a bot is house:NAME, kit:PATH or a .py file, not {spec!r}")
    if not path.is_file():
        raise BadInput(f"there is no file {path}")
    return _bot_class(_run(path), path, class_name)


def bot_label(spec: str) -> str:
    if spec.startswith(KIT):
        path = _kit_path(spec).resolve()
        if path.is_dir():
            return path.name
        # Most kits' entries have one of these names, so the folder's says more.
        return path.parent.name if path.stem.lower() in ("main", "agent") else path.stem
    path, class_name = _split(spec)
    return spec if spec.startswith(HOUSE) else class_name or path.stem


def bot_path(spec: str) -> Path:
    return _kit_path(spec) if spec.startswith(KIT) else _split(spec)[0]


def _kit_path(spec: str) -> Path:
    if spec == KIT:
        raise BadInput("kit: needs a path, as in kit:my-bot/main.py")
    return Path(spec.removeprefix(KIT)).expanduser()  # a shell leaves a ~ alone after a colon


def _split(spec: str) -> tuple[Path, str | None]:
    file, _, class_name = spec.rpartition(":")
    if file.lower().endswith(".py"):
        return Path(file), class_name
    return Path(spec), None


def _run(path: Path) -> ModuleType:
    """Run a bot's file so that it can import the modules beside it, and not another bot's."""
    folder = path.resolve().parent
    for earlier in set(_loaded_folders) - {folder}:
        for name, module in list(sys.modules.items()):
            top = earlier / name.partition(".")[0]
            source = Path(getattr(module, "__file__", None) or "/")
            if source == top.with_suffix(".py") or source.is_relative_to(top):
                del sys.modules[name]
    _loaded_folders.append(folder)
    sys.path.insert(0, str(folder))
    name = f"fogline_bot_{len(_loaded_folders)}"
    loader = importlib.machinery.SourceFileLoader(name, str(path.resolve()))
    spec = importlib.util.spec_from_file_location(name, loader.path, loader=loader)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    try:
        loader.exec_module(module)
    except Exception:
        traceback.print_exc()
        raise BadInput(f"{path} could not be loaded") from None
    return module


def _bot_class(module: ModuleType, path: Path, class_name: str | None) -> type[Bot]:
    found = {
        name: value
        for name, value in vars(module).items()
        if inspect.isclass(value) and issubclass(value, Bot) and not inspect.isabstract(value)
    }
    if class_name is not None:
        if class_name not in found:
            raise BadInput(f"{path} has no Bot subclass called {class_name} with an act method")
        return found[class_name]
    own = {value for value in found.values() if value.__module__ == module.__name__}
    candidates = own or set(found.values())
    if not candidates:
        raise BadInput(
            f"{path} has no subclass of fogline_client.Bot with an act method; "
            f"if it is a starter kit, write {KIT}{path}"
        )
    if len(candidates) > 1:
        names = sorted(candidate.__name__ for candidate in candidates)
        raise BadInput(f"{path} has the bots {', '.join(names)}; pick one, as in {path}:{names[0]}")
    return candidates.pop()


def _house_bot(name: str) -> BotFactory:
    from fogline_engines import Chance, Seed, all_games, get_game

    known = sorted({bot for game in all_games() for bot in game.house_bots})
    if name not in known:
        raise BadInput(f"there is no house bot {name!r}; there are {', '.join(known)}")

    class House(Bot):
        def start(self, match: Match) -> None:
            make = get_game(match.game).house_bot(name)
            self._bot = make(match.config, match.seat, Chance(Seed.fresh()))

        def observe(self, view: dict[str, Any]) -> None:
            self._bot.observe(view)

        def act(self, turn: Turn) -> object:
            return self._bot.act(turn.view, turn.legal)

    return House
