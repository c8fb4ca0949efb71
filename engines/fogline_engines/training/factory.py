"""Making a game's batch: its own, or else a loop over its states."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from fogline_engines.core.registry import get_game
from fogline_engines.kernels.device import Device
from fogline_engines.training.batch import Batch, Batched
from fogline_engines.training.seeding import Seeds

if TYPE_CHECKING:
    from fogline_engines.core.contract import Game


def make_batch(
    name: "str | Game[Any]",
    n: int,
    seed: Seeds = 0,
    device: str | Device = "cpu",
    threads: int = 1,
    **options: Any,
) -> Batch:
    """`n` episodes that step together. `options` are `auto_reset` and the game's own."""
    return _batch_type(name)(n, seed, device, threads, **options)


def _batch_type(name: "str | Game[Any]") -> Callable[..., Batch]:
    # A built-in game's batch is `BATCH` in its `training/batch.py`. Going there directly needs
    # neither pydantic nor entry points, so a bare checkout runs on a GPU machine.
    if name in {path.parts[-3] for path in Path(__file__).parents[1].glob("*/training/batch.py")}:
        module = import_module(f"fogline_engines.{name}.training.batch")
        if hasattr(module, "BATCH"):
            return cast(type[Batch], module.BATCH)
    game = get_game(name) if isinstance(name, str) else name
    if isinstance(game, Batched):
        return game.batch_type
    from fogline_engines.training.loop_batch import LoopBatch

    return partial(LoopBatch, game=name)
