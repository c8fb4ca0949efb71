"""All lobbies. A change is one transaction, which also creates the match when seats fill."""

import asyncio
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, TypeAlias

import sqlalchemy as sa

from fogline_engines import get_game
from fogline_server.errors import Refusal
from fogline_server.matches.bus import NEW_MATCHES, RUNNER_CHANGES, Bus, player_address
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.lobbies.lobby import (
    Lobby,
    Proposal,
    PublicLobby,
    rematch_id,
    seat_names,
)
from fogline_server.matches.model import HOUSE, UPLOADED, Caller, Match, derived_id, house_bot_name
from fogline_server.matches.seals import is_private, seal_setups_in_use
from fogline_server.offered_games import OfferedGames
from fogline_server.store import lobbies, matches, players
from fogline_server.store.contests import ratings, tournaments
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.players import Player
from fogline_server.store.submissions import uploaded_bots

MAX_LISTED = 200
#: Of those that one player has created.
MAX_OPEN_LOBBIES, MAX_LIVE_MATCHES = 20, 200
#: As JSON. A map takes about fifty times that in memory.
MAX_LIVE_OPTIONS_BYTES = 4 * 2**20
#: Anyone may ask for an exhibition, so all who ask within this many seconds share one.
EXHIBITION_INTERVAL_S = 600

#: Is called in the transaction that stores a lobby's match.
OnStart: TypeAlias = Callable[[sa.Connection, Match], None]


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
        await self._games.until_playable(proposal.game)
        lobby = await self._database.read(_propose, proposal, caller)
        return await self._save(lambda _: lobby, lobby)

    async def quick(self, game: str, caller: Caller, setup: object) -> PublicLobby:
        await self._games.until_playable(game)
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
            registered = _registered_players(connection, seat_names(match))
            lobby = Lobby.rematch(match, caller, registered, setup)
            _reserve_uploaded_bots(connection, lobby, caller)
            return lobby

        await self._games.until_playable(match.game)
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

    async def offered_rematch(self, match_id: str) -> PublicLobby | None:
        document = await self._database.read(lobbies.get, rematch_id(match_id))
        return Lobby.model_validate(document).public(brief=True) if document else None

    async def exhibition(self, name: str) -> str:
        """A recent match in which the game's default house bot plays itself."""
        await self._games.until_playable(name)
        game = get_game(name)
        seats = [HOUSE + game.default_house_bot] * game.seat_range(game.config_model()).default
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
        await self._games.until_playable(stored.game)
        checked = await asyncio.to_thread(stored.check_setup, setup)
        return await self._change(lobby_id, lambda lobby: lobby.join(player, seat, checked))

    async def leave(self, lobby_id: str, caller: Caller, name: str | None) -> PublicLobby:
        player = await self._database.read(_acting_player, caller, name)
        return await self._change(lobby_id, lambda lobby: lobby.leave(player.name))

    async def close(self, lobby_id: str, caller: Caller) -> None:
        await self._change(lobby_id, lambda lobby: lobby.close(caller))

    async def start_on_runner(self, lobby_id: str, assign: OnStart) -> None:
        """Seat the uploaded bots of a lobby that awaits a runner."""

        def seated(connection: sa.Connection) -> Lobby:
            lobby = _load(connection, lobby_id, lock=True)
            for seat in lobby.seats if lobby.awaits_runner else ():
                if seat.uploaded:
                    uploaded = uploaded_bots.get(connection, str(seat.player), lobby.game)
                    if uploaded and uploaded["active"]:
                        seat.submission, seat.taken = uploaded["active"], True
                    else:
                        lobby.status = "closed"
            return lobby

        await self._save(seated, on_start=assign)

    async def close_all_of(self, creator: str) -> None:
        for lobby_id in await self._database.read(lobbies.open_ids, creator):
            with suppress(Refusal):  # it has started meanwhile
                await self.close(lobby_id, Caller(organizer=True))

    async def _change(self, lobby_id: str, change: Callable[[Lobby], None]) -> PublicLobby:
        def changed(connection: sa.Connection) -> Lobby:
            lobby = _load(connection, lobby_id, lock=True)
            change(lobby)
            return lobby

        return await self._save(changed)

    async def _save(
        self,
        make: Callable[[sa.Connection], Lobby],
        fresh: Lobby | None = None,
        on_start: OnStart = lambda *_: None,
    ) -> PublicLobby:
        def transaction(connection: sa.Connection) -> tuple[Lobby, Match | None]:
            lobby = make(connection)
            if lobby is fresh and lobby.creator:
                _check_quota(connection, lobby.creator)
            if match := lobby.start_if_full():
                kind_of(match).check_quota(connection, match, lobby.creator)
                _check_options_quota(connection, match, lobby.creator)
                match.creator = lobby.creator
                matches.add(connection, match.to_row())
                seal_setups_in_use(connection, match)
                if match.rated:
                    by: ratings.Arranger = "players" if lobby.creator else "organizer"
                    ratings.enter(
                        connection, match.id, match.game, match.players, by, match.submissions
                    )
                on_start(connection, match)
            lobbies.save(connection, lobby.model_dump(mode="json"), lobby.awaits_runner)
            return lobby, match

        lobby, match = await self._database.write(transaction)
        public = lobby.public()
        message = {"type": "lobby", **public.model_dump(mode="json")}
        for player in lobby.players | ({lobby.creator} if lobby.creator else set()):
            self._bus.publish(player_address(player), message)
        if match:
            self._bus.publish(NEW_MATCHES, match)
        elif lobby.awaits_runner:
            self._bus.publish(RUNNER_CHANGES, lobby.id)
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


def _check_options_quota(connection: sa.Connection, match: Match, creator: str | None) -> None:
    if creator and match.has_large_options:
        used = matches.live_options_size(connection, creator) + match.options_size
        if used > MAX_LIVE_OPTIONS_BYTES:
            limit = f"{MAX_LIVE_OPTIONS_BYTES // 2**20} MiB of options, such as maps"
            raise Refusal(
                "rate_limited", f"the live matches that {creator} created may have {limit}"
            )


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
        name: _registered(connection, name.removeprefix(UPLOADED))
        for name in dict.fromkeys(names)
        if name is not None and not house_bot_name(name)
    }


def _propose(connection: sa.Connection, proposal: Proposal, caller: Caller) -> Lobby:
    registered = _registered_players(connection, proposal.seats or [caller.player])
    lobby = Lobby.propose(proposal, caller, registered)
    _reserve_uploaded_bots(connection, lobby, caller)
    return lobby


def _reserve_uploaded_bots(connection: sa.Connection, lobby: Lobby, caller: Caller) -> None:
    for seat in lobby.seats:
        if not seat.uploaded:
            continue
        bot = _registered(connection, str(seat.player))
        uploaded = uploaded_bots.get(connection, bot.name, lobby.game)
        if not (caller.may_act_for(bot) or (uploaded and uploaded["open"])):
            raise Refusal("forbidden", f"{bot.name}'s authors have not opened it to others")
        if not (uploaded and uploaded["active"]):
            raise Refusal("conflict", f"{bot.name} has no submission that plays {lobby.game}")
        is_guarded = is_private(lobby.game, uploaded["setup"]) and not caller.may_act_for(bot)
        if is_guarded and not lobby.is_ordinary:
            raise Refusal(
                "forbidden",
                f"{bot.name}'s setup is secret, so its lobby must have the usual options, "
                "and neither a seed nor open_view",
            )
        seat.setup = lobby.check_setup(uploaded["setup"])
