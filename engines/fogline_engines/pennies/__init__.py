"""Pennies, the majority game, after `NPlayerMatchingPennies` in thrust-rl."""

from fogline_engines.core.lazy import on_first_use

__getattr__ = on_first_use("fogline_engines.pennies.game", "GAME")
