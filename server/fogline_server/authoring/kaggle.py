"""Packing a Python `Bot` into an archive that Kaggle's runner plays without Fogline."""

import gzip
import io
import sys
import tarfile
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

import numpy as np
import orjson

import fogline_client
from fogline_client.process.packed import BOT_FOLDER, FACTS, GAME_MODULE
from fogline_engines import Game, Seed, all_games, get_game
from fogline_engines.core.interfaces import KaggleAgents
from fogline_server.duels.venues import health_of
from fogline_server.errors import BadInput
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.model import HOUSE
from fogline_server.runners.bots import open_bot
from fogline_server.runners.faults import Fault, Unrunnable
from fogline_server.runners.options import RunOptions
from fogline_server.runners.programs.archives import archive_stem
from fogline_server.runners.programs.recipe import find_entry, recipe_for
from fogline_server.runners.programs.sources import NAMESAKE, files_of, imports_of, reached_from
from fogline_server.runners.programs.spec import Spec

#: Kaggle runs this text with no `__file__`, and calls the last function that it defines.
_MAIN = '''"""Made by `fogline pack`. The bot's own files are in bot/."""

import os
import sys

agents = []


def agent(observation, configuration):
    if not agents:
        main_file = os.path.abspath(configuration["__raw_path__"])
        sys.path.insert(0, os.path.dirname(main_file))
        from fogline_client.process.packed import PackedAgent

        agents.append(PackedAgent(main_file))
    return agents[0](observation, configuration)
'''
_NOT_PACKED = ("fogline_engines", "fogline_server")


class Packed(NamedTuple):
    #: The bot's own.
    files: list[str]
    #: What it imports that Kaggle must have.
    libraries: list[str]


def kaggle_game(name: str | None) -> Game[Any]:
    games = [get_game(name)] if name else all_games()
    found = [game for game in games if isinstance(game, KaggleAgents)]
    if len(found) > 1:
        raise BadInput(f"say which game, with --game: {', '.join(game.name for game in found)}")
    if not found:
        raise BadInput(f"{name or 'none of the games'} is not played on Kaggle")
    return found[0]


def pack_for_kaggle(game: Game[Any], spec: Spec, archive: Path, without: list[Path]) -> Packed:
    """The same files give the same bytes."""
    assert isinstance(game, KaggleAgents)
    entry = _entry_of(spec)
    own = files_of(Spec(entry.parent if spec.path.is_dir() else entry), without)
    for name in own:
        if PurePosixPath(name).is_absolute() or ".." in PurePosixPath(name).parts:
            raise BadInput(f"{spec.path} names {name}, outside its folder. Move that beside it")
        if name.startswith(NAMESAKE):
            raise BadInput(f"{name} is both here and beside {spec.path}; remove the one not meant")
    libraries = _libraries_of(entry)
    sdk = Path(fogline_client.__file__).parent
    contents: dict[str, Path | bytes] = {
        "main.py": _MAIN.encode(),
        FACTS: orjson.dumps(_facts(game) | {"entry": entry.name, "class_name": spec.class_name}),
        GAME_MODULE: game.kaggle_module,
        **{path.relative_to(sdk.parent).as_posix(): path for path in sdk.rglob("*.py")},
        **{f"{BOT_FOLDER}/{name}": path for name, path in own.items()},
    }
    with (
        archive.open("wb") as file,
        gzip.GzipFile("", "wb", 6, file, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w") as packed,
    ):
        for name, source in sorted(contents.items()):
            member = tarfile.TarInfo(name)
            if isinstance(source, bytes):
                member.size = len(source)
                packed.addfile(member, io.BytesIO(source))
                continue
            member.size = source.stat().st_size
            member.mode |= source.stat().st_mode & 0o111
            with source.open("rb") as opened:
                packed.addfile(member, opened)
    return Packed(sorted(own), libraries)


async def try_out(game: Game[Any], archive: Path) -> None:
    """Play one match with the archive alone, called as Kaggle calls it."""
    rivals = [Participant(f"{HOUSE}random", None)] * (game.seats.default - 1)
    async with open_bot(str(archive), RunOptions()) as bot:
        participants = [Participant("packed", bot), *rivals]
        await play_locally(Proposal(game=game.name, seed=Seed.of(0).hex), participants)
    if fault := health_of(participants)[0].last_fault:
        raise BadInput(f"the packed bot fails in a trial match: it {fault}")


def _entry_of(spec: Spec) -> Path:
    path = spec.path.absolute()
    if not path.exists():
        raise BadInput(f"there is no file {spec.path}")
    if path.is_file() and archive_stem(path) is not None:
        raise BadInput(f"{spec.path} is an archive already; name the bot's folder or file")
    try:
        entry = find_entry(path, spec) if path.is_dir() else path
        protocol = recipe_for(entry, str(entry), spec).protocol
    except Fault as fault:
        raise Unrunnable(spec.path, fault) from None
    if protocol != "sdk":
        raise BadInput(f"{spec.path} is no fogline_client.Bot. A starter kit needs no packing")
    return entry


def _libraries_of(entry: Path) -> list[str]:
    sources, libraries = reached_from(entry), set()
    for name, source in sources.items():
        imported = {module.partition(".")[0] for module in imports_of(source, entry.parent)}
        if absent := imported.intersection(_NOT_PACKED):
            raise BadInput(
                f"{name} imports {absent.pop()}, which is not on Kaggle and cannot be packed. "
                "Keep training apart from the bot, and have the bot read turn.view itself"
            )
        libraries |= imported
    own = {PurePosixPath(name).parts[0].removesuffix(".py") for name in sources}
    return sorted(libraries - own - sys.stdlib_module_names - {"fogline_client"})


def _facts(game: Game[Any]) -> dict[str, Any]:
    config, seats = game.config_model(), game.seats.default
    view = game.start(config, Seed.of(0), [None] * seats).view(0)
    return {
        "game": game.name,
        "seats": seats,
        "config": game.public_config(config),
        "clock": game.clock.model_dump(),
        "view_types": _types_of(view),
    }


def _types_of(value: object) -> object:
    if isinstance(value, dict):
        return {key: _types_of(own) for key, own in value.items()}
    return value.dtype.name if isinstance(value, np.ndarray) else None
