"""The organizer's list of players, and what the organizer may change about one."""

from collections.abc import Mapping, Sequence
from datetime import datetime

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server.accounts.credentials import validate_details, validate_name
from fogline_server.accounts.identities import disconnect
from fogline_server.accounts.members import Member, new_links
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus
from fogline_server.store import audit, players, sessions
from fogline_server.store.accounts import details, renaming
from fogline_server.store.contests import tournaments
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.maintenance import erasure
from fogline_server.store.players import Kind, Player


class ListedPlayer(BaseModel):
    name: str
    kind: Kind
    real_name: str
    email: str
    student_id: str
    owner: str | None
    members: list[Member]
    bots: list[str]
    has_token: bool
    has_password: bool
    suspended: bool
    created_at: datetime


class Directory:
    def __init__(self, database: Database, bus: Bus) -> None:
        self._database, self._bus = database, bus

    async def page(
        self, search: str, after: str, limit: int
    ) -> tuple[list[ListedPlayer], str | None]:
        """Players by name, and the `after` of the next page."""

        def read(connection: sa.Connection) -> tuple[list[ListedPlayer], str | None]:
            found = players.page(connection, search.strip(), after, limit + 1)
            following = found[limit - 1].name if len(found) > limit else None
            return _listed(connection, found[:limit]), following

        return await self._database.read(read)

    async def change(
        self, name: str, new_name: str | None, suspended: bool | None, typed: Mapping[str, str]
    ) -> ListedPlayer:
        """None leaves a thing as it is. `typed` has the private details that are to change."""

        def write(connection: sa.Connection) -> tuple[Player, ListedPlayer]:
            advisory_lock(connection, "new players")
            player = players.require(connection, name)
            if erasure.stage_of(connection, player.name):
                raise Refusal("conflict", f"{player.name} is deleted")
            _correct_details(connection, player, typed)
            if suspended is not None and suspended != player.suspended:
                _check_not_local(connection, player)
                players.set_suspended(connection, player.name, suspended)
                action = "suspended a player" if suspended else "lifted a suspension"
                audit.record(connection, action, player=player.name)
            now = player.name if new_name in (None, player.name) else validate_name(str(new_name))
            if now != player.name:
                renaming.rename(connection, player.name, now)
                audit.record(connection, "renamed a player", player=now, former_name=player.name)
            return player, _listed(connection, [players.require(connection, now)])[0]

        before, after = await self._database.write(write)
        if after.suspended:
            disconnect(self._bus, before.name, f"the organizer has suspended {after.name}")
        elif after.name != before.name:
            why = f"the organizer has renamed this player to {after.name}; connect again"
            disconnect(self._bus, before.name, why)
        return after

    async def reset_password(self, name: str, site: str) -> Member:
        """The old password stops working at once, and the person is signed out everywhere."""

        def write(connection: sa.Connection) -> Member:
            person = players.require(connection, name)
            if not person.is_person:
                raise Refusal("not_found", f"{person.name} is a bot, and has no password")
            advisory_lock(connection, f"password/{person.name}")
            players.set_password_hash(connection, person.name, None)
            sessions.remove_others(connection, person.name)
            audit.record(connection, "reset a password", player=person.name)
            link = new_links(connection, [person.name], site)[person.name]
            return Member(name=person.name, link=link, **vars(details.of(connection, person.name)))

        member = await self._database.write(write)
        disconnect(self._bus, member.name, "the organizer has reset your password")
        return member


def _check_not_local(connection: sa.Connection, player: Player) -> None:
    """Refusing its token would stop the command that runs all the local bots."""
    if not player.suspended and (running := tournaments.running_locally(connection, player.name)):
        cause = f"{player.name} is a local bot of tournament {running}"
        raise Refusal("conflict", f"{cause}; withdraw or disqualify it there")


def _correct_details(connection: sa.Connection, player: Player, typed: Mapping[str, str]) -> None:
    before = details.of(connection, player.name)
    after = validate_details(**vars(before) | dict(typed))
    if after == before:
        return
    if player.is_person and after.email and after.email != before.email:
        for other in details.with_email(connection, after.email).keys() - {player.name}:
            raise Refusal("conflict", f"{other} has that e-mail address")
    details.save(connection, {player.name: after})
    changed = [field for field, value in vars(after).items() if value != getattr(before, field)]
    audit.record(connection, "corrected private details", player=player.name, fields=changed)


def _listed(connection: sa.Connection, found: Sequence[Player]) -> list[ListedPlayer]:
    private = details.of_each(connection, {name for p in found for name in (p.name, *p.members)})
    listed = []
    for player in found:
        team = [Member(name=name, **vars(private[name])) for name in player.members]
        bots = players.bots_of(connection, player.name) if player.is_person else []
        related = {"members": team, "bots": [bot.name for bot in bots]}
        listed.append(
            ListedPlayer.model_validate(player._asdict() | vars(private[player.name]) | related)
        )
    return listed
