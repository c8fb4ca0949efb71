"""All lobbies. A change is one transaction, which also creates the match when seats fill."""

import asyncio
import time
from collections.abc import Callable, Iterable
from typing import Any

import sqlalchemy as sa

from fogline_engines import get_game
from fogline_server.errors import Refusal
from fogline_server.matches.bus import NEW_MATCHES, Bus, player_address
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.lobbies.lobby import Lobby, Proposal, PublicLobby
from fogline_server.matches.model import HOUSE, Caller, Match, derived_id, house_bot_name
from fogline_server.offered_games import OfferedGames
from fogline_server.store import lobbies, matches, players
from fogline_server.store.contests import ratings, tournaments
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.players import Player

MAX_LISTED = 200
#: Of those that one player has created.
MAX_OPEN_LOBBIES, MAX_LIVE_MATCHES = 20, 200
#: Anyone may ask for an exhibition, so all who ask within this many seconds share one.
EXHIBITION_INTERVAL_S = 600


class Lobbies:
    def __init__(self, database: Database, bus: Bus, games: OfferedGames) -> None:
        self._database, self._bus, self._games = database, bus, games

    async def get(self, lobby_id: str) -> PublicLobby:
        return (await self._database.read(_load, lobby_id)).public()

    async def open(self, game: str | None) -> list[PublicLobby]:
        documents = await self._database.read(lobbies.newest_open, game, MAX_LISTED)
        found = map(Lobby.model_validate, documents)
        return [lobby.public(brief=True) for lobby in found if lobby.game in self._games.names]

    async def create(self, proposal: Proposal, caller: Caller) -> PublicLobby:
        self._games.check(proposal.game)
        lobby = await self._database.read(_propose, proposal, caller)
        return await self._save(lambda _: lobby, lobby)

    async def quick(self, game: str, caller: Caller, setup: object) -> PublicLobby:
        self._games.check(game)
        fresh = await self._database.read(_propose, Proposal(game=game, setup=setup), caller)
        fresh.quick = True

        def join_or_open(connection: sa.Connection) -> Lobby:
            advisory_lock(connection, f"quick/{game}")
            document = lobbies.oldest_quick(connection, game)
            if document is None:
                return fresh
            lobby = Lobby.model_validate(document)
            lobby.join(_acting_player(connection, caller, None), None, fresh.seats[0].setup)
            return lobby

        return await self._save(join_or_open, fresh)

    async def rematch(self, match: Match, caller: Caller, setup: object) -> PublicLobby:
        def propose(connection: sa.Connection) -> Lobby:
            return Lobby.rematch(
                match, caller, _registered_players(connection, match.players), setup
            )

        self._games.check(match.game)
        fresh = await self._database.read(propose)

        def join_or_open(connection: sa.Connection) -> Lobby:
            advisory_lock(connection, fresh.id)
            document = lobbies.get(connection, fresh.id, lock=True)
            if document is None or document["status"] == "closed":
                return fresh
            lobby = Lobby.model_validate(document)
            lobby.take_seats_of(fresh)
            return lobby

        return await self._save(join_or_open, fresh)

    async def exhibition(self, name: str) -> str:
        """A recent match between the game's strongest house bots."""
        self._games.check(name)
        game = get_game(name)
        seats = [HOUSE + [*game.house_bots][-1]] * game.seat_range(game.config_model()).default
        proposal = Proposal.model_validate({"game": name, "seats": seats})
        fresh = await self._database.read(_propose, proposal, Caller())
        fresh.id = derived_id(f"exhibition/{name}/{time.time() // EXHIBITION_INTERVAL_S}")

        def find_or_open(connection: sa.Connection) -> Lobby:
            advisory_lock(connection, fresh.id)
            document = lobbies.get(connection, fresh.id, lock=True)
            return Lobby.model_validate(document) if document else fresh

        return str((await self._save(find_or_open)).match)

    async def join(
        self, lobby_id: str, caller: Caller, name: str | None, seat: int | None, setup: Any
    ) -> PublicLobby:
        player = await self._database.read(_acting_player, caller, name)
        stored = await self._database.read(_load, lobby_id)
        self._games.check(stored.game)
        checked = await asyncio.to_thread(stored.check_setup, setup)
        return await self._change(lobby_id, lambda lobby: lobby.join(player, seat, checked))

    async def leave(self, lobby_id: str, caller: Caller, name: str | None) -> PublicLobby:
        player = await self._database.read(_acting_player, caller, name)
        return await self._change(lobby_id, lambda lobby: lobby.leave(player.name))

    async def close(self, lobby_id: str, caller: Caller) -> None:
        await self._change(lobby_id, lambda lobby: lobby.close(caller))

    async def _change(self, lobby_id: str, change: Callable[[Lobby], None]) -> PublicLobby:
        def changed(connection: sa.Connection) -> Lobby:
            lobby = _load(connection, lobby_id, lock=True)
            change(lobby)
            return lobby

        return await self._save(changed)

    async def _save(
        self, make: Callable[[sa.Connection], Lobby], fresh: Lobby | None = None
    ) -> PublicLobby:
        def transaction(connection: sa.Connection) -> tuple[Lobby, Match | None]:
            lobby = make(connection)
            if lobby is fresh and lobby.creator:
                _check_quota(connection, lobby.creator)
            if match := lobby.start_if_full():
                kind_of(match).check_quota(connection, match, lobby.creator)
                matches.add(connection, match.to_row() | {"creator": lobby.creator})
                if match.rated:
                    by: ratings.Arranger = "players" if lobby.creator else "organizer"
                    ratings.enter(connection, match.id, match.game, match.players, by)
            lobbies.save(connection, lobby.model_dump(mode="json"))
            return lobby, match

        lobby, match = await self._database.write(transaction)
        public = lobby.public()
        message = {"type": "lobby", **public.model_dump(mode="json")}
        for player in lobby.players | ({lobby.creator} if lobby.creator else set()):
            self._bus.publish(player_address(player), message)
        if match:
            self._bus.publish(NEW_MATCHES, match)
        return public


def _load(connection: sa.Connection, lobby_id: str, *, lock: bool = False) -> Lobby:
    document = lobbies.get(connection, lobby_id, lock=lock)
    if document is None:
        raise Refusal("not_found", f"there is no lobby {lobby_id[:64]!r}")
    return Lobby.model_validate(document)


def _check_quota(connection: sa.Connection, creator: str) -> None:
    if lobbies.count_open(connection, creator) >= MAX_OPEN_LOBBIES:
        raise Refusal("rate_limited", f"you already have {MAX_OPEN_LOBBIES} open lobbies")
    if matches.count_live(connection, creator) >= MAX_LIVE_MATCHES:
        raise Refusal("rate_limited", f"{MAX_LIVE_MATCHES} matches that you created are still live")


def _registered(connection: sa.Connection, name: str) -> Player:
    if player := players.named(connection, name):
        # Its team must not keep the organizer's machine busy with matches of their own.
        is_local = player.members and tournaments.running_locally(connection, player.name)
        return player._replace(members=()) if is_local else player
    raise Refusal("bad_request", f"there is no player {name[:64]!r}")


def _acting_player(connection: sa.Connection, caller: Caller, name: str | None) -> Player:
    """The player named, or else the caller."""
    name = name or caller.player
    if name is None:
        raise Refusal("forbidden", "the organizer takes no seat; name a player")
    player = _registered(connection, name)
    if not caller.may_act_for(player):
        raise Refusal("forbidden", f"{player.name} is neither you nor a bot of yours")
    return player


def _registered_players(
    connection: sa.Connection, names: Iterable[str | None]
) -> dict[str, Player]:
    """The players that these names stand for, by the names as given."""
    return {
        name: _registered(connection, name)
        for name in dict.fromkeys(names)
        if name is not None and not house_bot_name(name)
    }


def _propose(connection: sa.Connection, proposal: Proposal, caller: Caller) -> Lobby:
    registered = _registered_players(connection, proposal.seats or [caller.player])
    return Lobby.propose(proposal, caller, registered)
