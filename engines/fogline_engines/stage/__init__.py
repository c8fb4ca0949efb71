"""Stage, a card game for two. Its action ids, opcodes, reward and observations follow rabukasim."""

from typing import TYPE_CHECKING

from fogline_engines.core.lazy import lazy_exports

if TYPE_CHECKING:
    from fogline_engines.stage.game import GAME
else:
    __getattr__ = lazy_exports(__name__, GAME="game")

__all__ = ["GAME"]
