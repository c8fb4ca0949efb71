"""Hexwar, a hex wargame with fog and no dice, after `YesCmdrEnv` in yes_cmdr."""

from fogline_engines.hexwar.briefing import format_agents, format_battlefield
from fogline_engines.hexwar.commands import NoPlan, Plan
from fogline_engines.hexwar.env import HexwarEnv
from fogline_engines.hexwar.game import Hexwar
from fogline_engines.hexwar.hexes import distance
from fogline_engines.hexwar.planner import Planner

GAME = Hexwar()

__all__ = [
    "GAME",
    "HexwarEnv",
    "NoPlan",
    "Plan",
    "Planner",
    "distance",
    "format_agents",
    "format_battlefield",
]
