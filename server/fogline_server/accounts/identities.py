"""Who is calling, and bots' registration and tokens."""

import hmac
from dataclasses import replace

import sqlalchemy as sa
from starlette.requests import HTTPConnection

from fogline_client.wire import RUNNER_HEADER
from fogline_server.accounts.credentials import hash_token, new_token, validate_name
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus, player_address
from fogline_server.matches.model import Caller
from fogline_server.rates import RateLimiter
from fogline_server.settings import Settings
from fogline_server.store import audit, players, sessions
from fogline_server.store.contests import tournaments
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.players import Player

COOKIE = "fogline_session"
MAX_BOTS_PER_OWNER = 50
#: Tokens that the server makes are longer. A shorter one is an organizer's choice, or a guess.
MIN_UNGUESSABLE_LENGTH = 32


def address_of(connection: HTTPConnection) -> str:
    return connection.client.host if connection.client else ""


def check_not_suspended(player: Player) -> None:
    if player.suspended:
        raise Refusal("forbidden", f"the organizer has suspended {player.name}")


def disconnect(bus: Bus, player: str, why: str) -> None:
    bus.publish(player_address(player), {"type": "error", "code": "revoked", "message": why})


class Identities:
    def __init__(self, database: Database, bus: Bus, settings: Settings) -> None:
        self._database, self._bus, self._settings = database, bus, settings
        self._admin_hash = ""
        self._token_attempts = RateLimiter("wrong tokens", burst=100, per_second=1)

    async def ensure_admin_token(self) -> str | None:
        """Returns the token if it had to be made, since it can never be shown again."""
        if self._settings.admin_token:
            self._admin_hash = hash_token(self._settings.admin_token.get_secret_value())
            return None
        token = new_token()
        self._admin_hash = await self._database.write(
            players.ensure_secret, "admin", hash_token(token)
        )
        return token if self._admin_hash == hash_token(token) else None

    async def identify(self, connection: HTTPConnection) -> Caller:
        if (authorization := connection.headers.get("authorization")) is not None:
            caller = await self._bearer(authorization, address_of(connection))
            if (runner_token := connection.headers.get(RUNNER_HEADER)) is None:
                return caller
            if not (await self._bearer(f"Bearer {runner_token}", address_of(connection))).organizer:
                raise Refusal("unauthorized", f"{RUNNER_HEADER} takes the organizer's token")
            return replace(caller, via_runner=True)
        # Browsers send a host's cookies to all of its ports, so an unknown one is no error.
        if cookie := connection.cookies.get(COOKIE):
            session = hash_token(cookie)
            if person := await self._database.read(sessions.player_of, session):
                return Caller(person, session=session)
        return Caller()

    async def _bearer(self, authorization: str, address: str) -> Caller:
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise Refusal("unauthorized", "send the token as 'Authorization: Bearer TOKEN'")
        if len(token.strip()) < MIN_UNGUESSABLE_LENGTH:
            self._token_attempts.spend(address)
        if hmac.compare_digest(hash_token(token), self._admin_hash):
            self._token_attempts.reset(address)
            return Caller(organizer=True)
        if player := await self._database.read(players.with_token, hash_token(token)):
            check_not_suspended(player)
            if player.token_unused:
                await self._database.write(players.mark_token_used, hash_token(token))
            return Caller(player.name)
        raise Refusal("unauthorized", "this token is unknown, or was revoked")

    async def player(self, name: str) -> Player:
        return await self._database.read(players.require, name)

    async def bots_of(self, person: str) -> list[Player]:
        return await self._database.read(players.bots_of, person)

    def check_may_register(self, invite: str | None) -> None:
        registration, code = self._settings.registration, self._settings.invite_code
        if registration == "closed":
            raise Refusal("forbidden", "registration is closed; ask the organizer for a token")
        if registration == "invite" and code is not None:
            expected = hash_token(code.get_secret_value())
            if not hmac.compare_digest(hash_token(invite or ""), expected):
                raise Refusal("forbidden", "registration needs the organizer's invite code")

    async def register(self, name: str, invite: str | None, caller: Caller) -> tuple[str, str]:
        """Create a bot, and return its name and token."""
        owner = caller.player if caller.is_person else None
        already_invited = owner is not None and self._settings.registration == "invite"
        if not (caller.organizer or already_invited):
            self.check_may_register(invite)
        name, token = validate_name(name), new_token()

        def add(connection: sa.Connection) -> None:
            if owner and len(players.owned_by(connection, owner)) >= MAX_BOTS_PER_OWNER:
                raise Refusal("conflict", f"one person may own {MAX_BOTS_PER_OWNER} bots")
            players.add(connection, name, hash_token(token), owner=owner)
            if caller.organizer:
                audit.record(connection, "registered a bot", player=name)

        await self._database.write(add)
        return name, token

    async def renew_token(self, name: str, caller: Caller) -> tuple[str, str]:
        token = new_token()
        return await self._set_token_hash(name, hash_token(token), caller), token

    async def revoke_token(self, name: str, caller: Caller) -> None:
        await self._set_token_hash(name, None, caller)

    async def _set_token_hash(self, name: str, token_hash: str | None, caller: Caller) -> str:
        def replace_token(connection: sa.Connection) -> str:
            advisory_lock(connection, "new players")  # a roster may be making it a local bot
            bot = players.require(connection, name)
            if bot.is_person:
                raise Refusal("not_found", f"{bot.name} is a person, and has no token")
            if caller.organizer:
                action = "replaced a token" if token_hash else "revoked a token"
                audit.record(connection, action, player=bot.name)
            else:
                _check_may_replace_token(connection, bot, caller)
            players.set_token_hash(connection, bot.name, token_hash)
            return bot.name

        bot = await self._database.write(replace_token)
        disconnect(self._bus, bot, "this bot's token was revoked")
        return bot


def _check_may_replace_token(connection: sa.Connection, bot: Player, caller: Caller) -> None:
    check_not_suspended(bot)
    if not caller.may_act_for(bot):
        raise Refusal("forbidden", "only the bot, its authors or the organizer may do this")
    # With a new token, an author could take the seat and play in place of what was handed in.
    if tournament := tournaments.running_locally(connection, bot.name):
        cause = f"the organizer runs {bot.name} in tournament {tournament}"
        raise Refusal("conflict", f"{cause}, and holds its token until that is over")
