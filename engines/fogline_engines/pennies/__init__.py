"""Pennies, the majority game, after `NPlayerMatchingPennies` in thrust-rl."""

from typing import TYPE_CHECKING

from fogline_engines.core.lazy import lazy_exports

if TYPE_CHECKING:
    from fogline_engines.pennies.game import GAME
else:
    __getattr__ = lazy_exports(__name__, GAME="game")

__all__ = ["GAME"]
