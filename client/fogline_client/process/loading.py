"""Running a bot's file as `python bot.py` would, all but its `__main__` block."""

import inspect
import os
import sys
from importlib.machinery import SourceFileLoader
from types import ModuleType

from fogline_client.bot import Bot

#: The name under which multiprocessing runs a main file again, for the same purpose.
_WHILE_LOADING = "__mp_main__"


class NoBot(Exception):
    """A file does not say which bot is meant. The text follows the file's name."""


def run_as_main(file: str) -> ModuleType:
    module = ModuleType(_WHILE_LOADING)
    module.__file__ = file
    sys.modules["__main__"] = sys.modules[_WHILE_LOADING] = module
    sys.argv[:] = [file]
    sys.path.insert(0, os.path.dirname(os.path.realpath(file)))  # noqa: PTH120 (slow to import)
    loader = SourceFileLoader(_WHILE_LOADING, file)
    exec(loader.source_to_code(loader.get_data(file), file), vars(module))
    # What it pickles from here on loads under `python bot.py` too.
    module.__name__ = "__main__"
    for value in list(vars(module).values()):
        is_definition = inspect.isclass(value) or inspect.isfunction(value)
        if is_definition and value.__module__ == _WHILE_LOADING:
            value.__module__ = "__main__"
    return module


def find_bot(module: ModuleType, class_name: str, shown_path: str) -> type[Bot]:
    found = {
        name: value
        for name, value in vars(module).items()
        if inspect.isclass(value) and issubclass(value, Bot) and not inspect.isabstract(value)
    }
    if class_name:
        if class_name not in found:
            raise NoBot(f"has no Bot subclass called {class_name} with an act method")
        return found[class_name]
    own = {value for value in found.values() if value.__module__ == module.__name__}
    candidates = own or set(found.values())
    if not candidates:
        raise NoBot(
            "has no subclass of fogline_client.Bot with an act method; "
            f"if it is a starter kit, write kit:{shown_path}"
        )
    if len(candidates) > 1:
        names = sorted(candidate.__name__ for candidate in candidates)
        raise NoBot(f"has the bots {', '.join(names)}; pick one, as in {shown_path}:{names[0]}")
    return candidates.pop()
