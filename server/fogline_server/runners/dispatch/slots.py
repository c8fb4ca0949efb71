"""Giving matches to runners that have a free slot, and taking them from those that are gone."""

import logging
from collections.abc import Collection
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa

from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus, given_seat_address
from fogline_server.matches.model import GivenSeat, Match
from fogline_server.runners.protocol import HEARTBEAT_INTERVAL_S, Purpose
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.runners import assignments, runners, seats

log = logging.getLogger("fogline")

#: An instance that has been silent for longer is given nothing new.
_RESPONSIVE = timedelta(seconds=3 * HEARTBEAT_INTERVAL_S)
_TAKEN_AWAY = {"type": "error", "code": "revoked", "message": "this seat was taken away"}


def instance_address(instance: str) -> str:
    return f"runner.{instance}"


def responsive_instances(connection: sa.Connection) -> list[sa.RowMapping]:
    since = datetime.now(UTC) - _RESPONSIVE
    return [each for each in runners.all_instances(connection) if each["seen_at"] > since]


class Slots:
    """The slots of one round of dispatch, in which the most urgent work asks first.

    A slot that frees up meanwhile waits for the next round, or the least urgent would get it.
    """

    def __init__(self, connection: sa.Connection) -> None:
        instances = responsive_instances(connection)
        self.total: int = sum(each["slots"] for each in instances)
        self.free: int = sum(max(each["slots"] - each["busy"], 0) for each in instances)
        self.held = assignments.everyone(connection)
        self._friendlies = sum(each["purpose"] == "friendly" for each in self.held)
        self._given_work: set[str] = set()

    def assign(self, connection: sa.Connection, match: Match, purpose: Purpose) -> None:
        """In the transaction that stores the match. One slot holds all its uploaded bots."""
        if not match.submissions:
            return
        self.hand_over(connection, match.id, purpose)
        self._friendlies += purpose == "friendly"
        common = {"match_id": match.id, "purpose": purpose}
        rows = [
            common | {"seat": seat, "bot": match.players[seat], "submission": number}
            for seat, number in enumerate(match.submissions)
            if number
        ]
        seats.add(connection, rows)

    def hand_over(self, connection: sa.Connection, match_id: str, purpose: Purpose) -> None:
        advisory_lock(connection, "slots")
        free = [each for each in responsive_instances(connection) if each["busy"] < each["slots"]]
        if not free:
            raise Refusal("unavailable", "the runner that had a free slot is gone")
        instance = min(free, key=lambda each: each["busy"] / each["slots"])["id"]
        assignments.assign(connection, match_id, instance, purpose)
        self._given_work.add(instance)
        self.free -= 1

    def wake_runners(self, bus: Bus) -> None:
        while self._given_work:
            bus.publish(instance_address(self._given_work.pop()), None)

    @property
    def has_room_for_a_friendly(self) -> bool:
        """People take minutes over a match, so such matches may hold only half of the slots."""
        return self.free > 0 and self._friendlies < max(self.total // 2, 1)


async def drop_instances(database: Database, bus: Bus, ids: Collection[str]) -> None:
    def drop(connection: sa.Connection) -> list[GivenSeat]:
        advisory_lock(connection, "slots")
        held = assignments.seats_of(connection, ids)
        runners.remove_instances(connection, ids)
        return [GivenSeat(seat["match_id"], seat["seat"]) for seat in held]

    for given in await database.write(drop):
        bus.publish(given_seat_address(given), _TAKEN_AWAY)


class Takeovers:
    """Finds the runners that have died, and gives their matches to others."""

    def __init__(self, database: Database, bus: Bus, timeout_s: float) -> None:
        self._database, self._bus, self._timeout = database, bus, timedelta(seconds=timeout_s)
        self._watching_since = self._last_look = datetime.now(UTC)

    async def drop_the_dead(self) -> None:
        instances, now = await self._database.read(runners.all_instances), datetime.now(UTC)
        if now - self._last_look > self._timeout / 2:  # the site was down, and heard nobody
            self._watching_since = now
        self._last_look = now
        for each in instances:
            if now - max(each["seen_at"], self._watching_since) > self._timeout:
                log.warning("runner %s is gone, and loses its matches", each["runner"])
                await drop_instances(self._database, self._bus, [each["id"]])

    async def reassign(self, slots: Slots) -> None:
        for each in slots.held:
            if each["instance"] is None and each["status"] != "live":
                await self._database.write(assignments.release, each["match_id"])
            elif each["instance"] is None and slots.free > 0:
                await self._database.write(slots.hand_over, each["match_id"], each["purpose"])
