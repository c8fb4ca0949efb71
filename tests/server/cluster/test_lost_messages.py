"""Between a socket and its match, the bus loses, repeats and reorders. Play goes on regardless."""

import asyncio
import random
from contextlib import asynccontextmanager
from functools import partial

import pytest
import sqlalchemy as sa

from fogline_engines import Clock
from fogline_server.cluster import connection as connection_module
from fogline_server.cluster import ownership as ownership_module
from fogline_server.cluster.connection import RelayedConnection
from fogline_server.cluster.ownership import LeasedOwnership
from fogline_server.cluster.packing import Reassembly, pack, split, unpack
from fogline_server.matches.archive import Archive
from fogline_server.matches.bus import Bus, player_address
from fogline_server.matches.commands import Act, Watch
from fogline_server.matches.hosting.connection import MatchConnection
from fogline_server.matches.hosting.host import Host
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.model import Caller
from fogline_server.matches.referee.records import Move
from fogline_server.store import log, matches
from fogline_server.store.database import open_database
from fogline_server.workers.pools import Workers
from tests.server.matches.toy import EndlessLeases, make_match

ROUNDS = 16


class BadBus(Bus):
    def __init__(self, seed):
        super().__init__()
        self._chance = random.Random(seed)

    def publish(self, address, message):
        for _ in range(self._chance.choice([0, 0, 1, 1, 1, 2])):
            deliver = partial(super().publish, address, unpack(pack(message)))
            asyncio.get_running_loop().call_later(self._chance.uniform(0, 0.01), deliver)
        return True


async def follow_match(bus, archive, name):
    """As a player who answers each turn once, or as a spectator. Returns all that it received."""
    mail, received = asyncio.Queue(), []
    connection = RelayedConnection(bus, archive, Caller(name), mail.put_nowait)
    for address in (connection.address, player_address(name)):
        bus.subscribe(address, connection.receive)
    if name is None:
        await connection.send(Watch(match="m"))
    elif name == "a":  # it connects just as the match begins
        assert connection.rejoin("m")
    while not received or received[-1]["type"] != "end":
        await asyncio.sleep(0.002)
        await connection.tick()
        while not mail.empty() and (not received or received[-1]["type"] != "end"):
            received.append(message := mail.get_nowait())
            if message["type"] == "turn":
                await connection.send(
                    Act(match="m", turn=message["turn"], action=message["turn"] % 2)
                )
    return received


@asynccontextmanager
async def hosting(bus, folder):
    with open_database(sa.URL.create("sqlite", database=str(folder / "db"))) as database:
        match_log = Log(partial(log.commit, database))
        host = Host(
            bus,
            match_log,
            Workers.on_threads(),
            ownership=LeasedOwnership(EndlessLeases(), bus, match_log),
        )
        match = make_match("ab", "pennies", clock=Clock())
        await database.write(matches.add, match.to_row())
        async with host.running():
            host.adopt(match)
            yield Archive(database)


@pytest.mark.parametrize("seed", range(5))
async def test_everyone_gets_each_turn_once_and_the_end(seed, tmp_path, monkeypatch):
    monkeypatch.setattr(connection_module, "RESEND_AFTER_S", 0.015)
    monkeypatch.setattr(connection_module, "SYNC_AFTER_S", 0.03)
    monkeypatch.setattr(ownership_module, "REMINDER_INTERVAL_MS", 30)
    bus = BadBus(seed)
    async with hosting(bus, tmp_path) as archive, asyncio.timeout(60):
        *players, spectator = await asyncio.gather(
            *(follow_match(bus, archive, name) for name in ("a", "b", None))
        )
        moves = [r for r in (await archive.transcript("m")).records if isinstance(r, Move)]
    for seat, received in enumerate(players):
        assert [message["type"] for message in received] == ["start", *["turn"] * ROUNDS, "end"]
        assert [move.action for move in moves if move.seat == seat] == [0, 1] * (ROUNDS // 2)
    frames = [message["frame"] for message in spectator[1:]]
    assert frames == sorted(set(frames)) and frames[-1] == ROUNDS


@pytest.mark.parametrize("connection_type", [MatchConnection, RelayedConnection])
async def test_connecting_as_a_match_begins_repeats_nothing_until_asked(connection_type, tmp_path):
    bus, mail = Bus(), asyncio.Queue()
    async with hosting(bus, tmp_path) as archive, asyncio.timeout(60):
        connection = connection_type(bus, archive, Caller("a"), mail.put_nowait)
        for address in (connection.address, player_address("a")):
            bus.subscribe(address, connection.receive)
        assert connection.rejoin("m")
        await connection.send(Act(match="m", turn=0, action=0, id=1))
        assert [(await mail.get())["type"] for _ in range(3)] == ["start", "turn", "ack"]
        await connection.send(Watch(match="m"))
        assert [(await mail.get())["type"] for _ in range(2)] == ["start", "view"]


@pytest.mark.parametrize("connection_type", [MatchConnection, RelayedConnection])
async def test_each_watch_is_answered_and_nothing_else_is_repeated(connection_type, tmp_path):
    bus, mail = Bus(), asyncio.Queue()
    async with hosting(bus, tmp_path) as archive, asyncio.timeout(60):
        connection = connection_type(bus, archive, Caller(), mail.put_nowait)
        bus.subscribe(connection.address, connection.receive)
        for _ in range(2):
            await connection.send(Watch(match="m"))
        answers = [await mail.get() for _ in range(4)]
        assert [answer["type"] for answer in answers] == ["start", "view"] * 2
        for answer in answers:
            connection.receive(answer)
        assert mail.empty()


def test_a_message_past_the_payload_limit_arrives_whole_or_not_at_all():
    packed, parts = random.Random(0).randbytes(2_500_000), Reassembly()
    lossy, whole = list(split(packed, 2**20)), list(split(packed, 2**20))
    assert max(len(part) for part, _ in whole) < 2**20
    assert not any(parts.add("here", *part) for part in lossy[:1] + lossy[2:])
    assert [parts.add("here", *part) for part in whole] == [None, None, packed]
