"""Guests and accounts, their passwords, and the sessions that their cookies stand for."""

import asyncio
import secrets
import unicodedata
from collections.abc import Callable
from typing import TypeVar

import sqlalchemy as sa
from pwdlib import PasswordHash

from fogline_server.accounts.credentials import checked_name, hashed, new_token
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus
from fogline_server.matches.model import Caller
from fogline_server.rates import Rate
from fogline_server.store import players, sessions
from fogline_server.store.database import Database, take_turns

Value = TypeVar("Value")

SHORTEST_PASSWORD, LONGEST_PASSWORD = 8, 256
_SIGNED_OUT = {"type": "error", "code": "revoked", "message": "you were signed out"}


def session_address(session: str) -> str:
    return f"session.{session}"


class People:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus
        self._passwords = PasswordHash.recommended()
        self._hashing = asyncio.Lock()  # each hash takes a core and 64 MiB
        # The tight limit is by address too, so that a stranger's guesses do not lock anyone out.
        self._tries_from_one_place = Rate("wrong passwords", burst=5, per_second=1 / 30)
        self._tries = Rate("wrong passwords", burst=50, per_second=1 / 3)

    async def admit_guest(self, typed: str | None) -> tuple[str, str]:
        """A new guest's name and cookie."""
        chosen, cookie = None if typed is None else checked_name(typed), new_token()

        def add(connection: sa.Connection) -> str:
            name = chosen or _free_guest_name(connection)
            players.add(connection, name, None, "guest")
            sessions.add(connection, hashed(cookie), name)
            return name

        return await self._database.write(add), cookie

    async def sign_in(self, typed: str, password: str, address: str) -> tuple[str, str]:
        """The account's name, and a new cookie."""
        player = await self._database.read(players.named, typed)
        if player is None or player.kind != "account":  # who exists is public
            raise Refusal("unauthorized", f"there is no account {typed[:64]!r}")
        checked = await self._check_password(player.name, password, address)
        cookie = new_token()

        def begin(connection: sa.Connection) -> None:
            _check_unchanged(connection, player.name, checked)
            sessions.add(connection, hashed(cookie), player.name)

        await self._database.write(begin)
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
        if not SHORTEST_PASSWORD <= len(password) <= LONGEST_PASSWORD:
            span = f"{SHORTEST_PASSWORD} to {LONGEST_PASSWORD}"
            raise Refusal("bad_request", f"a password has {span} characters")
        checked = await self._check_password(name, current or "", address)
        new_hash = await self._slowly(self._passwords.hash, _as_typed_anywhere(password))

        def change(connection: sa.Connection) -> list[str]:
            _check_unchanged(connection, name, checked)
            players.set_password_hash(connection, name, new_hash)
            return sessions.remove_others(connection, name, session)

        for ended in await self._database.write(change):
            self._bus.publish(session_address(ended), _SIGNED_OUT)

    async def _check_password(self, name: str, password: str, address: str) -> str | None:
        """Returns the hash that it matched. A guest has none."""
        stored = await self._database.read(players.password_hash, name)
        if stored is None:
            return None
        self._tries_from_one_place.spend((name, address))
        self._tries.spend(name)
        if not await self._slowly(self._passwords.verify, _as_typed_anywhere(password), stored):
            raise Refusal("unauthorized", "the password is wrong")
        self._tries_from_one_place.forgive((name, address))
        return stored

    async def _slowly(self, work: Callable[..., Value], *arguments: str) -> Value:
        async with self._hashing:
            return await asyncio.to_thread(work, *arguments)


def _check_unchanged(connection: sa.Connection, name: str, checked: str | None) -> None:
    """Hashing is slow, and whoever knew the old password must not get in behind a change."""
    take_turns(connection, f"password/{name}")
    if players.password_hash(connection, name) != checked:
        raise Refusal("unauthorized", "the password has just been changed")


def _as_typed_anywhere(password: str) -> str:
    return unicodedata.normalize("NFKC", password)


def _free_guest_name(connection: sa.Connection) -> str:
    digits = 3
    while players.named(connection, name := f"Guest {secrets.randbelow(10**digits):0{digits}}"):
        digits += 1
    return name
