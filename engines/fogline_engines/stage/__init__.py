"""Stage, a card game for two. Its action ids, opcodes, reward and observations follow rabukasim."""

from fogline_engines.core.lazy import on_first_use

__getattr__ = on_first_use("fogline_engines.stage.game", "GAME")
