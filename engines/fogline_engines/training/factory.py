"""Making a game's batch by the game's name."""

from importlib import import_module
from pathlib import Path
from typing import Any, cast

from fogline_engines.core.registry import all_games, get_game
from fogline_engines.errors import UnknownGame
from fogline_engines.kernels.device import Device
from fogline_engines.training.batch import Batch, Batched
from fogline_engines.training.seeding import Seeds


def make_batch(
    name: str,
    n: int,
    seed: Seeds = 0,
    device: str | Device = "cpu",
    threads: int = 1,
    **options: Any,
) -> Batch:
    """`n` episodes that step together. `options` are `auto_reset` and the game's own."""
    return _batch_type(name)(n, seed, device, threads, **options)


def _batch_type(name: str) -> type[Batch]:
    # A built-in game's batch is `BATCH` in its `training/batch.py`. Going there directly needs
    # neither pydantic nor entry points, so a bare checkout runs on a GPU machine.
    if name in {path.parts[-3] for path in Path(__file__).parents[1].glob("*/training/batch.py")}:
        module = import_module(f"fogline_engines.{name}.training.batch")
        if hasattr(module, "BATCH"):
            return cast(type[Batch], module.BATCH)
    game = get_game(name)
    if not isinstance(game, Batched):
        batched = ", ".join(each.name for each in all_games() if isinstance(each, Batched))
        raise UnknownGame(f"{name} has no batches; these games have: {batched}")
    return game.batch_type
