"""Hexwar, a hex wargame with fog and no dice, after `YesCmdrEnv` in yes_cmdr."""

from fogline_engines.hexwar.bots.commands import NoPlan, Plan
from fogline_engines.hexwar.bots.planner import Planner
from fogline_engines.hexwar.formats.briefing import format_agents, format_battlefield
from fogline_engines.hexwar.game import GAME
from fogline_engines.hexwar.rules.hexes import distance
from fogline_engines.hexwar.training.env import HexwarEnv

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
