"""The rules of Fogline's games, behind one contract. No network, database or clock."""

from fogline_engines.chance import Chance, Seed
from fogline_engines.contract import (
    Action,
    Arena,
    Clock,
    Config,
    Game,
    HouseBot,
    SeatRange,
    Standing,
    State,
    View,
    Viewer,
)
from fogline_engines.errors import BadConfig, EngineError, IllegalAction, UnknownGame
from fogline_engines.registry import all_games, game_names, get_game

__all__ = [
    "Action",
    "Arena",
    "BadConfig",
    "Chance",
    "Clock",
    "Config",
    "EngineError",
    "Game",
    "HouseBot",
    "IllegalAction",
    "SeatRange",
    "Seed",
    "Standing",
    "State",
    "UnknownGame",
    "View",
    "Viewer",
    "all_games",
    "game_names",
    "get_game",
]
