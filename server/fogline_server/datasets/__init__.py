"""Data sets for imitation learning, from replays."""

from fogline_server.datasets.moves import Decision, SeatResult, decisions
from fogline_server.matches.replays.file import BadReplay

__all__ = ["BadReplay", "Decision", "SeatResult", "decisions"]
