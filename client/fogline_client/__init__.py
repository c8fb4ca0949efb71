"""The SDK for Fogline bots: subclass `Bot`, then run `fogline bot` or `fogline play`."""

from fogline_client.bot import BatchTurn, Bot, Ending, Match, Resign, Turn
from fogline_client.client import Client
from fogline_client.errors import ClientError, Refused, Unreachable
from fogline_client.player import Player

__all__ = [
    "BatchTurn",
    "Bot",
    "Client",
    "ClientError",
    "Ending",
    "Match",
    "Player",
    "Refused",
    "Resign",
    "Turn",
    "Unreachable",
]
