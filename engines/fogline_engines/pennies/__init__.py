"""Pennies, the majority game, after `NPlayerMatchingPennies` in thrust-rl."""

from fogline_engines.pennies.game import Pennies

GAME = Pennies()
