"""Working out from a bot's files how it is to be run, without running any of them."""

import ast
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeAlias

from fogline_client.process.packed import FACTS as PACKED_FACTS
from fogline_server.runners.faults import Fault
from fogline_server.runners.programs.manifest import MANIFEST, arguments_of, read_manifest
from fogline_server.runners.programs.spec import LLM, Spec

#: A `Bot` of the SDK, a JSON message a line, or a game's starter kit.
Protocol: TypeAlias = Literal["sdk", "lines", "kit"]

_ENTRIES = (MANIFEST, "bot.py", "main.py")
#: Parsing takes many times a file's size in memory. Only one with a model inside is larger.
_MAX_PARSED_BYTES = 2**20


@dataclass(frozen=True)
class Recipe:
    protocol: Protocol
    command: list[str]
    build: list[str] | None = None
    version: str = ""
    #: For a language model: whether it is an `llm:MODEL`, or somebody's own class.
    model: Literal["named", "subclass"] | None = None


def find_entry(folder: Path, spec: Spec) -> Path:
    """The file that says how a folder is run. It may lie in a top folder, as in many archives."""
    while True:
        for entry in (folder / name for name in (("main.py",) if spec.is_kit else _ENTRIES)):
            if entry.is_file() and not (entry.name == "bot.py" and _is_kits_helper(entry)):
                return entry
        inner = [
            each
            for each in folder.iterdir()
            if each.is_dir() and not each.is_symlink() and not each.name.startswith((".", "__"))
        ]
        if len(inner) != 1:
            wanted = "main.py" if spec.is_kit else f"bot.py, main.py or {MANIFEST}"
            raise Fault("could_not_build", f"has no {wanted}")
        (folder,) = inner


def recipe_for(entry: Path, seen_as: str, spec: Spec) -> Recipe:
    """`seen_as` is the entry's path for the bot's own process."""
    if entry.name == MANIFEST:
        manifest = read_manifest(entry)
        build = arguments_of(manifest.build) if manifest.build else None
        return Recipe("lines", arguments_of(manifest.run), build, manifest.version)
    if entry.suffix.lower() == ".py":
        return _python_recipe(entry, seen_as, spec)
    if spec.is_kit:
        return Recipe("kit", _kit_command(entry, seen_as))
    raise Fault(
        "could_not_build",
        f"is no .py file, folder, .zip or .tar.gz. For another language, put a {MANIFEST} beside "
        "it and name the folder; for a starter kit, write kit:PATH",
    )


def model_recipe(text: str) -> Recipe:
    code = "from fogline_client.llm.process import main; main()"
    return Recipe("sdk", [sys.executable, "-P", "-c", code, text.removeprefix(LLM)], model="named")


def _python_recipe(entry: Path, seen_as: str, spec: Spec) -> Recipe:
    as_script = Recipe("kit", [sys.executable, "-u", seen_as])
    as_function = Recipe("kit", _in_sdk_process("kaggle", seen_as))
    source = _Source(entry)
    if spec.is_kit or entry.with_name(PACKED_FACTS).is_file():
        return as_function if source.only_defines_a_function else as_script
    is_alone = spec.path.suffix.lower() == ".py"
    if not spec.class_name and not _uses_sdk(entry, is_alone=is_alone):
        if source.only_defines_a_function and (entry.name == "main.py" or not is_alone):
            return as_function
        if entry.name == "main.py" and not is_alone:
            return as_script if source.reads_stdin else as_function
    command = _in_sdk_process("main", seen_as, spec.class_name, str(spec.path))
    return Recipe("sdk", command)


def _in_sdk_process(module: str, *arguments: str) -> list[str]:
    code = f"from fogline_client.process.{module} import main; main()"
    return [sys.executable, "-P", "-c", code, *arguments]


def _kit_command(file: Path, seen_as: str) -> list[str]:
    match file.suffix.lower():
        case ".js" | ".mjs" | ".cjs":
            command = ["node", seen_as]
        case ".java":
            command = ["java", file.stem]
        case _ if os.access(file, os.X_OK):
            return [seen_as]
        case _:
            raise Fault("could_not_build", "is not executable, and is no .py, .js or .java file")
    if not shutil.which(command[0]):
        raise Fault("could_not_build", f"needs {command[0]}, which is not on the PATH")
    return command


def _is_kits_helper(bot_py: Path) -> bool:
    return bot_py.with_name("main.py").is_file() and not _mentions_sdk(bot_py)


def _uses_sdk(entry: Path, *, is_alone: bool) -> bool:
    return _mentions_sdk(entry) or (
        not is_alone and any(map(_mentions_sdk, entry.parent.rglob("*.py")))
    )


def _mentions_sdk(file: Path) -> bool:
    return file.is_file() and b"fogline_client" in file.read_bytes()


class _Source:
    """Tells a kit, which reads its own input, from a Kaggle submission, which is called."""

    def __init__(self, file: Path) -> None:
        try:
            small = file.stat().st_size <= _MAX_PARSED_BYTES
            self._tree = ast.parse(file.read_bytes() if small else b"")
        except (SyntaxError, ValueError, RecursionError, MemoryError):  # running it will say so
            self._tree = ast.parse("")

    @property
    def reads_stdin(self) -> bool:
        return any(
            getattr(node, "id", None) in ("input", "stdin")
            or (
                isinstance(node, ast.Attribute)
                and (getattr(node.value, "id", None), node.attr) == ("sys", "stdin")
            )
            for node in ast.walk(self._tree)
        )

    @property
    def only_defines_a_function(self) -> bool:
        body = self._tree.body
        functions = [node for node in body if isinstance(node, ast.FunctionDef)]
        takes_observation = bool(functions) and len(functions[-1].args.args) in (1, 2)
        has_main_block = any(
            isinstance(part, ast.Constant) and part.value == "__main__"
            for node in body
            if isinstance(node, ast.If)
            for part in ast.walk(node.test)
        )
        ends_in_code = bool(body) and isinstance(body[-1], ast.Expr | ast.While | ast.For)
        return takes_observation and not (has_main_block or ends_in_code or self.reads_stdin)
