"""The SDK for Fogline bots: subclass `Bot`, then run `fogline bot` or `fogline play`."""

from importlib import import_module
from typing import TYPE_CHECKING

from fogline_client.bot import BatchTurn, Bot, Ending, Match, Resign, Turn
from fogline_client.errors import ClientError, Refused, Unreachable
from fogline_client.notes.methods import Notes

if TYPE_CHECKING:
    from fogline_client.client import Client
    from fogline_client.player import Player
else:

    def __getattr__(name):
        # A bot's own process never connects, and starts several times faster without these.
        if name not in ("Client", "Player"):
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{name.lower()}"), name)


__all__ = [
    "BatchTurn",
    "Bot",
    "Client",
    "ClientError",
    "Ending",
    "Match",
    "Notes",
    "Player",
    "Refused",
    "Resign",
    "Turn",
    "Unreachable",
]
