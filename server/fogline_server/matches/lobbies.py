"""All lobbies. A change is one transaction, which also creates the match when seats fill."""

import asyncio
from collections.abc import Callable
from typing import Any

import sqlalchemy as sa

from fogline_server.errors import Refusal
from fogline_server.matches.bus import NEW_MATCHES, Bus, player_address
from fogline_server.matches.lobby import Lobby, Proposal, PublicLobby
from fogline_server.matches.model import Caller, Match, house_bot_name
from fogline_server.store import lobbies, matches, players
from fogline_server.store.database import Database

MOST_LISTED = 200


class Lobbies:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus

    async def get(self, lobby_id: str) -> PublicLobby:
        return (await self._database.read(_load, lobby_id)).public()

    async def open(self, game: str | None) -> list[PublicLobby]:
        documents = await self._database.read(lobbies.newest_open, game, MOST_LISTED)
        return [Lobby.model_validate(document).public() for document in documents]

    async def create(self, proposal: Proposal, caller: Caller) -> PublicLobby:
        lobby = await self._database.read(_propose, proposal, caller)
        return await self._save(lambda _: lobby)

    async def quick(self, game: str, player: str, setup: object) -> PublicLobby:
        proposal = Proposal(game=game, setup=setup)
        fresh = await asyncio.to_thread(Lobby.propose, proposal, Caller(player))
        fresh.quick = True

        def join_or_open(connection: sa.Connection) -> Lobby:
            document = lobbies.oldest_quick(connection, game)
            if document is None:
                return fresh
            lobby = Lobby.model_validate(document)
            lobby.join(player, None, fresh.seats[0].setup)
            return lobby

        return await self._save(join_or_open)

    async def join(self, lobby_id: str, player: str, seat: int | None, setup: Any) -> PublicLobby:
        checked = await self._database.read(lambda c: _load(c, lobby_id).check_setup(setup))
        return await self._change(lobby_id, lambda lobby: lobby.join(player, seat, checked))

    async def leave(self, lobby_id: str, player: str) -> PublicLobby:
        return await self._change(lobby_id, lambda lobby: lobby.leave(player))

    async def close(self, lobby_id: str, caller: Caller) -> None:
        await self._change(lobby_id, lambda lobby: lobby.close(caller))

    async def _change(self, lobby_id: str, change: Callable[[Lobby], None]) -> PublicLobby:
        def changed(connection: sa.Connection) -> Lobby:
            lobby = _load(connection, lobby_id, lock=True)
            change(lobby)
            return lobby

        return await self._save(changed)

    async def _save(self, make: Callable[[sa.Connection], Lobby]) -> PublicLobby:
        def transaction(connection: sa.Connection) -> tuple[Lobby, Match | None]:
            lobby = make(connection)
            if match := lobby.start_if_full():
                matches.add(connection, match.to_row())
            lobbies.save(connection, lobby.model_dump(mode="json"))
            return lobby, match

        lobby, match = await self._database.write(transaction)
        public = lobby.public()
        message = {"type": "lobby", **public.model_dump(mode="json")}
        for player in lobby.players:
            self._bus.publish(player_address(player), message)
        if match:
            self._bus.publish(NEW_MATCHES, match)
        return public


def _load(connection: sa.Connection, lobby_id: str, *, lock: bool = False) -> Lobby:
    document = lobbies.get(connection, lobby_id, lock=lock)
    if document is None:
        raise Refusal("not_found", f"there is no lobby {lobby_id[:64]!r}")
    return Lobby.model_validate(document)


def _propose(connection: sa.Connection, proposal: Proposal, caller: Caller) -> Lobby:
    def registered(name: str | None) -> str | None:
        if name is None or house_bot_name(name):
            return name
        if found := players.named(connection, name):
            return found
        raise Refusal("bad_request", f"seats: there is no player {name[:64]!r}")

    if proposal.seats is not None:
        proposal = proposal.model_copy(update={"seats": list(map(registered, proposal.seats))})
    return Lobby.propose(proposal, caller)
