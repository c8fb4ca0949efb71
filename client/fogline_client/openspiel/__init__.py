"""Lets a policy or a bot that was written for OpenSpiel play `openspiel.NAME`.

Both are told only what the seat's views hold.
"""

from fogline_client.openspiel.bots import PolicyBot, SpielBot
from fogline_client.openspiel.seat_state import SeatState

__all__ = ["PolicyBot", "SeatState", "SpielBot"]
