"""Lux AI Season 3, after the Lux AI Challenge's rules, as launched and as finally played."""

from typing import TYPE_CHECKING

from fogline_engines.core.lazy import lazy_exports

if TYPE_CHECKING:
    from fogline_engines.lux.game import GAME
else:
    __getattr__ = lazy_exports(__name__, GAME="game")

__all__ = ["GAME"]
