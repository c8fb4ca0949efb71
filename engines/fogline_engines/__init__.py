"""The rules of Fogline's games, behind one contract. No network, database or clock."""

from typing import TYPE_CHECKING

from fogline_engines.core.chance import Chance, Seed
from fogline_engines.core.lazy import lazy_exports
from fogline_engines.core.registry import all_games, game_names, get_game
from fogline_engines.errors import (
    BadConfig,
    DeviceUnavailable,
    EngineError,
    IllegalAction,
    UnknownGame,
)
from fogline_engines.training.batch import Batch, Batched, LockstepBatch, Snapshot, Step
from fogline_engines.training.factory import make_batch

if TYPE_CHECKING:
    from fogline_engines.core.contract import (
        Action,
        Arena,
        Clock,
        Config,
        Game,
        HouseBot,
        RandomBot,
        SeatRange,
        Standing,
        State,
        View,
        Viewer,
    )
    from fogline_engines.core.search import Determinizable, Determinizer

__all__ = [
    "Action",
    "Arena",
    "BadConfig",
    "Batch",
    "Batched",
    "Chance",
    "Clock",
    "Config",
    "Determinizable",
    "Determinizer",
    "DeviceUnavailable",
    "EngineError",
    "Game",
    "HouseBot",
    "IllegalAction",
    "LockstepBatch",
    "RandomBot",
    "SeatRange",
    "Seed",
    "Snapshot",
    "Standing",
    "State",
    "Step",
    "UnknownGame",
    "View",
    "Viewer",
    "all_games",
    "game_names",
    "get_game",
    "make_batch",
]

if not TYPE_CHECKING:
    _MODULES = dict.fromkeys(__all__, "core.contract")
    _MODULES |= dict.fromkeys(("Determinizable", "Determinizer"), "core.search")
    __getattr__ = lazy_exports(__name__, **_MODULES)
