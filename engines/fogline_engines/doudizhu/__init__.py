"""Dou Dizhu for four players with two decks, after the four-player adaptations of DouZero."""

from fogline_engines.doudizhu.game import GAME
from fogline_engines.doudizhu.rules.moves import MOVES, Move
from fogline_engines.doudizhu.training.encoding import Encoder
from fogline_engines.doudizhu.training.env import Env
from fogline_engines.doudizhu.training.layouts import ENCODINGS

__all__ = ["ENCODINGS", "GAME", "MOVES", "Encoder", "Env", "Move"]
