"""Who is who: registration, tokens and their revocation."""

import hashlib
import hmac
import secrets
import unicodedata

import sqlalchemy as sa

from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus, player_address
from fogline_server.matches.model import Caller
from fogline_server.settings import Settings
from fogline_server.store import players
from fogline_server.store.database import Database

LONGEST_NAME = 32
_JOINERS = "_-. "


class Identities:
    def __init__(self, database: Database, bus: Bus, settings: Settings) -> None:
        self._database, self._bus, self._settings = database, bus, settings
        self._admin_hash = ""

    async def settle_admin_token(self) -> str | None:
        """Returns the token if it had to be made, since it can never be shown again."""
        if self._settings.admin_token:
            self._admin_hash = _hashed(self._settings.admin_token.get_secret_value().strip())
            return None
        token = _new_token()
        self._admin_hash = await self._database.write(
            players.settle_secret, "admin", _hashed(token)
        )
        return token if self._admin_hash == _hashed(token) else None

    async def identify(self, authorization: str | None) -> Caller:
        if authorization is None:
            return Caller()
        scheme, _, token = authorization.partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise Refusal("unauthorized", "send the token as 'Authorization: Bearer TOKEN'")
        token_hash = _hashed(token.strip())
        if hmac.compare_digest(token_hash, self._admin_hash):
            return Caller(organizer=True)
        if player := await self._database.read(players.holding, token_hash):
            return Caller(player)
        raise Refusal("unauthorized", "this token is unknown, or was revoked")

    async def register(self, name: str, invite: str | None, caller: Caller) -> tuple[str, str]:
        """Create a bot, and return its name and token."""
        if not caller.organizer:
            self._check_admission(invite)
        name, token = _checked_name(name), _new_token()

        def add(connection: sa.Connection) -> None:
            if existing := players.named(connection, name):
                raise Refusal("conflict", f"the name {existing!r} is taken")
            players.add(connection, name, _hashed(token))

        await self._database.write(add)
        return name, token

    async def renew_token(self, name: str, caller: Caller) -> tuple[str, str]:
        token = _new_token()
        return await self._set_token_hash(name, _hashed(token), caller), token

    async def revoke_token(self, name: str, caller: Caller) -> None:
        await self._set_token_hash(name, None, caller)

    async def _set_token_hash(self, name: str, token_hash: str | None, caller: Caller) -> str:
        player = await self._database.read(players.named, name)
        if player is None:
            raise Refusal("not_found", f"there is no bot {name[:64]!r}")
        if not caller.organizer and caller.player != player:
            raise Refusal("forbidden", "only the bot itself or the organizer may change its token")
        await self._database.write(players.set_token_hash, player, token_hash)
        notice = {"type": "error", "code": "revoked", "message": "this bot's token was revoked"}
        self._bus.publish(player_address(player), notice)
        return player

    def _check_admission(self, invite: str | None) -> None:
        registration, code = self._settings.registration, self._settings.invite_code
        if registration == "closed":
            raise Refusal("forbidden", "registration is closed; ask the organizer for a token")
        if registration == "invite" and code is not None:
            expected = _hashed(code.get_secret_value().strip())
            if not hmac.compare_digest(_hashed((invite or "").strip()), expected):
                raise Refusal("forbidden", "registration needs the organizer's invite code")


def _new_token() -> str:
    return "fog_" + secrets.token_hex(24)


def _hashed(token: str) -> str:
    # A token is random and long, so unlike a password it needs no salt or slow hash.
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def _checked_name(typed: str) -> str:
    name = unicodedata.normalize("NFC", typed.strip())
    if not 1 <= len(name) <= LONGEST_NAME:
        raise Refusal("bad_request", f"a name has 1 to {LONGEST_NAME} characters")
    letters = all(unicodedata.category(c)[0] in "LMN" or c in _JOINERS for c in name)
    if not letters or not name[0].isalnum() or name[-1] in _JOINERS or "  " in name:
        raise Refusal(
            "bad_request", "a name is letters and digits, with _ - . or single spaces between them"
        )
    return name
