"""Guests and accounts, their passwords, and the sessions that their cookies stand for."""

import asyncio
import unicodedata
from collections.abc import Callable
from typing import TypeVar

import sqlalchemy as sa
from pwdlib import PasswordHash

from fogline_server.accounts.credentials import hash_token, new_token, validate_name
from fogline_server.accounts.identities import check_not_suspended
from fogline_server.accounts.members import has_made_up_name
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus
from fogline_server.matches.model import Caller
from fogline_server.rates import RateLimiter
from fogline_server.store import players, sessions
from fogline_server.store.accounts import details, password_links, renaming
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.players import Player

Value = TypeVar("Value")

MIN_PASSWORD_LENGTH, MAX_PASSWORD_LENGTH = 8, 256
_SIGNED_OUT = {"type": "error", "code": "revoked", "message": "you were signed out"}
_WRONG_PASSWORD = "the password is wrong"
_DEAD_LINK = "this link was used or replaced, or has expired; the organizer can make a new one"


def session_address(session: str) -> str:
    return f"session.{session}"


class People:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus
        self._passwords = PasswordHash.recommended()
        self._hashing = asyncio.Lock()  # each hash takes a core and 64 MiB
        # The tight limit is by address too, so that a stranger's guesses do not lock anyone out.
        self._attempts_by_address = RateLimiter("wrong passwords", burst=5, per_second=1 / 30)
        self._attempts = RateLimiter("wrong passwords", burst=50, per_second=1 / 3)

    async def create_guest(self, typed: str | None) -> tuple[str, str]:
        """A new guest's name and cookie."""
        chosen, cookie = None if typed is None else validate_name(typed), new_token()

        def add(connection: sa.Connection) -> str:
            name = chosen or players.free_names(connection, "Guest", 1, digits=3)[0]
            players.add(connection, name, None, "guest")
            sessions.add(connection, hash_token(cookie), name)
            return name

        return await self._database.write(add), cookie

    async def sign_in(self, typed: str, password: str, address: str) -> tuple[str, str]:
        """The account's name, and a new cookie. `typed` is its name or its e-mail address."""
        player = await self._database.read(_account, typed)
        if "@" in typed and not (player and player.has_password):
            # Whose address is known here is private, so this looks like a wrong password.
            self._attempts_by_address.spend((players.folded(typed), address))
            await self._run_hasher(self._passwords.hash, password)
            raise Refusal("unauthorized", _WRONG_PASSWORD)
        if player is None or player.kind != "account":  # who exists is public
            raise Refusal("unauthorized", f"there is no account {typed[:64]!r}")
        checked = await self._check_password(player.name, password, address)
        if checked is None:
            raise Refusal("unauthorized", "set a password first, by the link from the organizer")
        check_not_suspended(player)
        cookie = new_token()

        def add_session(connection: sa.Connection) -> None:
            _check_unchanged(connection, player.name, checked)
            sessions.add(connection, hash_token(cookie), player.name)

        await self._database.write(add_session)
        return player.name, cookie

    async def sign_out(self, caller: Caller) -> None:
        if caller.session:
            await self._database.write(sessions.remove, caller.session)
            self._bus.publish(session_address(caller.session), _SIGNED_OUT)

    async def set_password(
        self, caller: Caller, password: str, current: str | None, address: str
    ) -> None:
        """Make a guest an account, or change an account's password and end its other sessions."""
        name, session = caller.player, caller.session
        if name is None or session is None:
            raise Refusal("forbidden", "only people have passwords")
        _check_length(password)
        checked = await self._check_password(name, current or "", address)
        new_hash = await self._run_hasher(self._passwords.hash, _normalized(password))

        def change(connection: sa.Connection) -> list[str]:
            _check_unchanged(connection, name, checked)
            players.set_password_hash(connection, name, new_hash)
            password_links.remove(connection, name)
            return sessions.remove_others(connection, name, session)

        for ended in await self._database.write(change):
            self._bus.publish(session_address(ended), _SIGNED_OUT)

    async def confirm(self, caller: Caller, password: str, address: str) -> None:
        """Before what cannot be undone, someone who has a password gives it again."""
        if caller.is_person and caller.player:
            await self._check_password(caller.player, password, address)

    async def holder_of_link(self, secret: str) -> Player:
        return await self._database.read(_holder_of_link, secret)

    async def use_link(self, secret: str, password: str, typed: str | None) -> tuple[str, str]:
        """Set a password and sign in. A member may replace the name that a roster made up."""
        await self.holder_of_link(secret)
        _check_length(password)
        chosen, cookie = typed and validate_name(typed), new_token()
        new_hash = await self._run_hasher(self._passwords.hash, _normalized(password))

        def change(connection: sa.Connection) -> str:
            person = _holder_of_link(connection, secret)
            if not password_links.use_up(connection, hash_token(secret)):
                raise Refusal("not_found", _DEAD_LINK)
            name = chosen or person.name
            if name != person.name:
                if not has_made_up_name(person):
                    raise Refusal("forbidden", "only the organizer may change your name")
                renaming.rename(connection, person.name, name)
            players.set_password_hash(connection, name, new_hash)
            sessions.remove_others(connection, name)
            sessions.add(connection, hash_token(cookie), name)
            return name

        return await self._database.write(change), cookie

    async def _check_password(self, name: str, password: str, address: str) -> str | None:
        """Returns the hash that it matched. A guest has none."""
        stored = await self._database.read(players.password_hash, name)
        if stored is None:
            return None
        self._attempts_by_address.spend((name, address))
        self._attempts.spend(name)
        if not await self._run_hasher(self._passwords.verify, _normalized(password), stored):
            raise Refusal("unauthorized", _WRONG_PASSWORD)
        self._attempts_by_address.reset((name, address))
        return stored

    async def _run_hasher(self, work: Callable[..., Value], *arguments: str) -> Value:
        async with self._hashing:
            return await asyncio.to_thread(work, *arguments)


def _check_unchanged(connection: sa.Connection, name: str, checked: str | None) -> None:
    """Hashing is slow, and the old password must stop working the moment that it is changed."""
    advisory_lock(connection, f"password/{name}")
    if players.password_hash(connection, name) != checked:
        raise Refusal("unauthorized", "the password has just been changed")


def _normalized(password: str) -> str:
    return unicodedata.normalize("NFKC", password)


def _check_length(password: str) -> None:
    if not MIN_PASSWORD_LENGTH <= len(password) <= MAX_PASSWORD_LENGTH:
        span = f"{MIN_PASSWORD_LENGTH} to {MAX_PASSWORD_LENGTH}"
        raise Refusal("bad_request", f"a password has {span} characters")


def _account(connection: sa.Connection, typed: str) -> Player | None:
    if "@" in typed:
        typed = next(iter(details.with_email(connection, typed)), "")
    return players.named(connection, typed)


def _holder_of_link(connection: sa.Connection, secret: str) -> Player:
    name = password_links.player_of(connection, hash_token(secret))
    if name is None:
        raise Refusal("not_found", _DEAD_LINK)
    check_not_suspended(person := players.require(connection, name))
    return person
