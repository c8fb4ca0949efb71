"""Dou Dizhu for four players with two decks, after the four-player adaptations of DouZero."""

from fogline_engines.doudizhu.encoding import Encoder
from fogline_engines.doudizhu.env import Env
from fogline_engines.doudizhu.game import GAME
from fogline_engines.doudizhu.layouts import ENCODINGS
from fogline_engines.doudizhu.moves import MOVES, Move

__all__ = ["ENCODINGS", "GAME", "MOVES", "Encoder", "Env", "Move"]
