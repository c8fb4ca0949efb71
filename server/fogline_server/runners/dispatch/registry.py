"""Runners' names and tokens."""

import sqlalchemy as sa

from fogline_server.accounts.credentials import hash_token, new_token, validate_name
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus
from fogline_server.runners.dispatch.slots import drop_instances
from fogline_server.settings import Settings
from fogline_server.store import audit
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.players import folded
from fogline_server.store.runners import runners

#: The runners whose tokens are not stored. `validate_name` gives no one else these names.
CONFIGURED, BUILT_IN = "(FOGLINE_RUNNER_TOKEN)", "(beside the server)"


class Registry:
    def __init__(self, database: Database, bus: Bus, settings: Settings) -> None:
        self._database, self._bus = database, bus
        self._is_alone = settings.nats_url is None
        #: By the hash of their token.
        self._unstored: dict[str, str] = {}
        if settings.runner_token:
            self._unstored[hash_token(settings.runner_token.get_secret_value())] = CONFIGURED

    async def identify(self, authorization: str | None) -> str:
        """The name of the runner that a request is from."""
        scheme, _, token = (authorization or "").partition(" ")
        token_hash = hash_token(token)
        name = self._unstored.get(token_hash) or await self._database.read(
            runners.with_token, token_hash
        )
        if scheme.lower() != "bearer" or name is None:
            raise Refusal("unauthorized", "this takes a runner's token, and that is none")
        return name

    async def add(self, typed: str) -> tuple[str, str]:
        """Its name and token."""
        name, token = validate_name(typed), new_token()

        def add(connection: sa.Connection) -> None:
            advisory_lock(connection, "new runners")
            if _named(connection, name):
                raise Refusal("conflict", f"there is already a runner {name!r}")
            runners.ensure(connection, name, hash_token(token))
            audit.record(connection, "added a runner", runner=name)

        await self._database.write(add)
        return name, token

    async def add_built_in(self) -> str:
        """A token that lasts as long as this process does."""
        token = new_token()
        self._unstored[hash_token(token)] = BUILT_IN
        await self._database.write(runners.ensure, BUILT_IN)
        if self._is_alone:  # so an earlier instance has died with an earlier run of this server
            earlier = await self._database.read(_instances_of, BUILT_IN)
            await drop_instances(self._database, self._bus, earlier)
        return token

    async def remove(self, typed: str) -> str:
        if (name := await self._database.read(_named, typed)) is None:
            raise Refusal("not_found", f"there is no runner {typed[:64]!r}")

        def remove(connection: sa.Connection) -> None:
            runners.remove_instances(connection, _instances_of(connection, name))
            runners.remove(connection, name)
            audit.record(connection, "removed a runner", runner=name)

        instances = await self._database.read(_instances_of, name)
        await drop_instances(self._database, self._bus, instances)
        await self._database.write(remove)
        return name


def _named(connection: sa.Connection, typed: str) -> str | None:
    names = (each["name"] for each in runners.everyone(connection))
    return next((name for name in names if folded(name) == folded(typed)), None)


def _instances_of(connection: sa.Connection, name: str) -> list[str]:
    return [each["id"] for each in runners.all_instances(connection) if each["runner"] == name]
