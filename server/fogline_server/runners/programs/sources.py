"""Which files make up a bot, for telling its versions apart and for packing it."""

import ast
import hashlib
import os
from collections.abc import Collection, Iterator
from pathlib import Path

from fogline_server.errors import BadInput
from fogline_server.runners.programs.archives import MAX_FILES, archive_stem
from fogline_server.runners.programs.packing import files_in
from fogline_server.runners.programs.spec import Spec

#: Before the name of a data file in the current folder, if another beside the bot has it too.
NAMESAKE = "./"


def files_of(spec: Spec, without: Collection[Path] = ()) -> dict[str, Path]:
    """By their names within the bot. A Python file brings only what it names, since its folder
    may hold other bots."""
    path = spec.path.absolute()
    if path.is_file() and archive_stem(path) is not None:
        return {path.name: path}
    if path.is_file() and path.suffix.lower() == ".py":
        return reached_from(path, with_data=True)
    folder, left_out = path if path.is_dir() else path.parent, [p.resolve() for p in without]
    files = {}
    for file in files_in(folder):
        if not any(map(file.resolve().is_relative_to, left_out)):
            files[file.relative_to(folder).as_posix()] = file
        if len(files) > MAX_FILES:
            raise BadInput(f"{folder} has more than {MAX_FILES:,} files; give the bot its own")
    return files


def bot_hash(spec: Spec, without: Collection[Path] = ()) -> str:
    """The same for the same bot under another name."""
    digest = hashlib.sha256(spec.class_name.encode())
    files, entry = files_of(spec, without), spec.path.absolute()
    named = {"" if path == entry else name: path for name, path in files.items()}
    for name, path in sorted(named.items()):
        with path.open("rb") as file:
            digest.update(os.fsencode(name) + b"\0" + hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def reached_from(entry: Path, *, with_data: bool = False) -> dict[str, Path]:
    """A Python file and the modules beside it that it imports, directly or not.

    With data, also the files that their strings name, from its folder or the current one.
    """
    root, found, unread = entry.parent, {entry.name: entry}, [entry]
    while unread:
        file = unread.pop()
        for module in imports_of(file, root):
            path = root.joinpath(*module.split("."))
            for source in (path.with_name(f"{path.name}.py"), path / "__init__.py"):
                if source.is_file() and (name := source.relative_to(root).as_posix()) not in found:
                    found[name] = source
                    unread.append(source)
        for text in _strings_of(file) if with_data else ():
            for folder in (file.parent, root, Path.cwd()):
                # Hidden files often hold secrets. Unlike `Path.is_file`, this never raises.
                if os.path.isfile(path := folder / text) and not path.name.startswith("."):  # noqa: PTH113
                    within = folder.relative_to(root) if folder == file.parent else Path()
                    name = (within / text).as_posix()
                    if not found.setdefault(name, path).samefile(path):
                        found[NAMESAKE + name] = path
    return found


def imports_of(file: Path, root: Path) -> Iterator[str]:
    """The full names that may be modules, with those of the packages above them."""
    package = file.relative_to(root).parts[:-1]
    for node in _nodes(file):
        if isinstance(node, ast.Import):
            paths = [alias.name.split(".") for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) + 1 - node.level] if node.level else ()
            module = [*base, *(node.module.split(".") if node.module else ())]
            paths = [[*module, alias.name] for alias in node.names]
        else:
            continue
        yield from (".".join(path[: n + 1]) for path in paths for n in range(len(path)))


def _strings_of(file: Path) -> Iterator[str]:
    for node in _nodes(file):
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            yield node.value


def _nodes(file: Path) -> Iterator[ast.AST]:
    try:
        return ast.walk(ast.parse(file.read_bytes()))
    except (SyntaxError, ValueError, RecursionError):  # running it will say so
        return iter(())
