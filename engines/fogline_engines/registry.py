"""Finds games through the `fogline.games` entry points, loading each on first use."""

from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoints, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from fogline_engines.batch import Batch, Batched
from fogline_engines.device import Device
from fogline_engines.errors import UnknownGame
from fogline_engines.seeding import Seeds

if TYPE_CHECKING:
    from fogline_engines.contract import Game


@cache
def _entries() -> EntryPoints:
    return entry_points(group="fogline.games")


def game_names() -> list[str]:
    return sorted(_entries().names)


def all_games() -> "list[Game[Any]]":
    return [get_game(name) for name in game_names()]


def get_game(name: str, rules_version: int | None = None) -> "Game[Any]":
    """The game of that name, under its current rules unless a version is given."""
    if name not in _entries().names:
        raise UnknownGame(f"no game is called {name[:40]!r}; there are {', '.join(game_names())}")
    current: Game[Any] = _entries()[name].load()
    for game in (current, *current.earlier_versions):
        if rules_version in (None, game.rules_version):
            return game
    raise UnknownGame(
        f"{name} rules version {rules_version} is unknown to this Fogline, "
        f"whose newest is {current.rules_version}"
    )


def make_batch(
    name: str,
    n: int,
    seed: Seeds = 0,
    device: str | Device = "cpu",
    threads: int = 1,
    **options: Any,
) -> Batch:
    """`n` games that step together. `options` are `auto_reset` and the game's own."""
    return _batch_type(name)(n, seed, device, threads, **options)


def _batch_type(name: str) -> type[Batch]:
    # A built-in game's batch is `BATCH` in its `batch.py`. Going there directly needs neither
    # pydantic nor entry points, so a bare checkout runs on a GPU machine.
    if name in {path.parent.name for path in Path(__file__).parent.glob("*/batch.py")}:
        module = import_module(f"fogline_engines.{name}.batch")
        if hasattr(module, "BATCH"):
            return cast(type[Batch], module.BATCH)
    game = get_game(name)
    if not isinstance(game, Batched):
        batched = ", ".join(each.name for each in all_games() if isinstance(each, Batched))
        raise UnknownGame(f"{name} has no batches; these games have: {batched}")
    return game.batch_type
