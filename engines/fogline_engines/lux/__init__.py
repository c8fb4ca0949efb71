"""Lux AI Season 3, after the Lux AI Challenge's rules, as launched and as finally played."""

from fogline_engines.lux.game import Lux

GAME = Lux()
