"""From a bot's path to a folder that it can run in: unpacked, copied for a sandbox, and built."""

import asyncio
import os
import shutil
from dataclasses import replace
from pathlib import Path

from fogline_server.errors import BadInput
from fogline_server.runners.faults import Fault
from fogline_server.runners.launcher import Launcher
from fogline_server.runners.options import RunOptions
from fogline_server.runners.processes.limits import MB, read_limits
from fogline_server.runners.processes.sandbox import HOME
from fogline_server.runners.programs.archives import archive_stem, copy_folder, unpack
from fogline_server.runners.programs.models import names_model_bot
from fogline_server.runners.programs.recipe import find_entry, recipe_for
from fogline_server.runners.programs.spec import Spec

_CHUNK = 65_536


def stage(spec: Spec, options: RunOptions, workspace: Path) -> Launcher:
    """`workspace` is an empty folder that lasts as long as the bot is in use."""
    path, max_bytes = spec.path.absolute(), _max_bytes(options)
    if not path.exists():
        raise BadInput(f"there is no file {spec.path}")
    is_archive = path.is_file() and archive_stem(path) is not None
    if is_archive:
        unpack(path, workspace / "files", max_bytes)
        (workspace / "files").mkdir(exist_ok=True)
        entry = find_entry(workspace / "files", spec)
    else:
        entry = find_entry(path, spec) if path.is_dir() else path
    if options.sandbox and not is_archive:
        copy = workspace / "files"
        if is_alone(spec, options):
            copy.mkdir()
            copy.chmod(0o755)
            if entry.stat().st_size > max_bytes:
                raise Fault("could_not_build", f"has more than {max_bytes // MB} MB of files")
            Path(shutil.copy(entry, copy)).chmod(0o755)
        else:
            copy_folder(entry.parent.resolve(), copy, max_bytes, _others_paths(spec, options))
        entry = copy / entry.name
    recipe = recipe_for(entry, f"{HOME}/{entry.name}" if options.sandbox else str(entry), spec)
    if recipe.protocol == "kit" and os.name != "posix":
        raise BadInput("a kit needs Linux or macOS; on Windows, use WSL")
    if recipe.protocol == "sdk" and not options.sandbox and names_model_bot(entry):
        recipe = replace(recipe, model="subclass")
    # The user's own file is run as `python FILE` would run it.
    stays_here = entry == path and recipe.protocol == "sdk" and not options.limits
    return Launcher(spec.label, recipe, None if stays_here else entry.parent, options)


def is_alone(spec: Spec, options: RunOptions) -> bool:
    """Whether a sandbox gets just this file, since its folder is not the bot's alone."""
    path = spec.path.resolve()
    is_shared = any(each.is_relative_to(path.parent) for each in _others_paths(spec, options))
    return options.sandbox and path.is_file() and archive_stem(path) is None and is_shared


async def build(launcher: Launcher, workspace: Path) -> None:
    if not launcher.recipe.build:
        return
    process = await launcher.start("build", launcher.recipe.build)
    launcher.bound_preparation(process, "build")
    process.stdin.close()
    while chunk := await process.stdout.read(_CHUNK):
        process.note(chunk)
    fault = await process.ended()
    if not process.succeeded:
        raise Fault("could_not_build", f"could not be built: it {fault.cause}", fault.last_line)
    if process.scratch:
        launcher.folder = workspace / "built"
        max_bytes = _max_bytes(launcher.options)
        await asyncio.to_thread(copy_folder, process.scratch.home, launcher.folder, max_bytes)
    launcher.stop(process)


def _others_paths(spec: Spec, options: RunOptions) -> set[Path]:
    return {each.resolve() for each in options.private} - {spec.path.resolve()}


def _max_bytes(options: RunOptions) -> int:
    return (options.limits or read_limits()).size_mb * MB
