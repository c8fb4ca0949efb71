"""Lux AI Season 3, after the Lux AI Challenge's rules, as launched and as finally played."""

from fogline_engines.core.lazy import on_first_use

__getattr__ = on_first_use("fogline_engines.lux.game", "GAME")
