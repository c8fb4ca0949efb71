"""Whose data a request is about, and who may ask."""

from dataclasses import dataclass

import sqlalchemy as sa

from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller
from fogline_server.store import players
from fogline_server.store.maintenance import erasure
from fogline_server.store.players import Player


@dataclass(frozen=True)
class Subject:
    player: Player
    #: The bots of which it is the only author.
    own_bots: list[Player]
    #: The bots that it shares with others.
    teams: list[Player]

    @property
    def names(self) -> list[str]:
        """Of all whose data is its own."""
        return [self.player.name, *(bot.name for bot in self.own_bots)]


def subject(connection: sa.Connection, name: str, caller: Caller) -> Subject:
    player = players.require(connection, name)
    # A token may have leaked, and no member decides for a whole team.
    if not (caller.organizer or set(player.authors or [player.name]) == {caller.player}):
        who = "its only author" if player.authors else player.name
        raise Refusal("forbidden", f"only {who} or the organizer may download or delete this data")
    if player.suspended and not caller.organizer:
        raise Refusal("forbidden", f"the organizer has suspended {player.name}, and must be asked")
    if erasure.stage_of(connection, player.name):
        raise Refusal("conflict", f"{player.name} is deleted already")
    bots = players.bots_of(connection, player.name)
    own = [bot for bot in bots if set(bot.authors) == {player.name}]
    return Subject(player, own, [bot for bot in bots if bot not in own])
