"""Hexwar, a hex wargame with fog and no dice, after `YesCmdrEnv` in yes_cmdr."""

from typing import TYPE_CHECKING

from fogline_engines.core.lazy import lazy_exports

if TYPE_CHECKING:
    from fogline_engines.hexwar.bots.commands import NoPlan, Plan
    from fogline_engines.hexwar.bots.planner import Planner
    from fogline_engines.hexwar.formats.briefing import format_agents, format_battlefield
    from fogline_engines.hexwar.game import GAME
    from fogline_engines.hexwar.rules.hexes import distance
    from fogline_engines.hexwar.training.env import HexwarEnv
else:
    __getattr__ = lazy_exports(
        __name__,
        GAME="game",
        NoPlan="bots.commands",
        Plan="bots.commands",
        Planner="bots.planner",
        format_agents="formats.briefing",
        format_battlefield="formats.briefing",
        distance="rules.hexes",
        HexwarEnv="training.env",
    )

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
