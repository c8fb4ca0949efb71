"""The host and the log, with a store that the test controls."""

import asyncio
import io
import threading

import pytest

from fogline_engines import Arena, Clock, HouseBot
from fogline_server.cluster.ownership import LeasedOwnership
from fogline_server.matches.bus import Bus, match_address, player_address
from fogline_server.matches.commands import Act, Request, Resign, Watch
from fogline_server.matches.hosting import log as log_module
from fogline_server.matches.hosting.host import Host
from fogline_server.matches.hosting.house_seats import HOUSE_THREADS
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.model import Caller
from fogline_server.matches.referee.records import Abort, Move, Transcript, unpack
from fogline_server.matches.replays.file import read_replay, write_replay
from fogline_server.matches.replays.frames import frames
from tests.polling import eventually_async
from tests.server.matches.toy import (
    BREAK_THE_ENGINE,
    BREAK_THE_VIEW,
    SHOUT,
    TOY,
    EndlessLeases,
    Toy,
    make_match,
)


class Rig:
    def __init__(self, in_cluster):
        self.bus, self.commits, self.ends, self.broken = Bus(), [], {}, False
        self.claimed_by_others, self.database_down = set(), False
        self.disk_is_free = asyncio.Event()
        self.disk_is_free.set()
        self.commit_attempts = self.clock_ticks = 0
        log = Log(self.commit, self.database_is_down)
        ownership = LeasedOwnership(EndlessLeases(), self.bus, log) if in_cluster else None
        self.host = Host(self.bus, log, ownership=ownership)
        self.mail = []
        for player in "ab":
            self.bus.subscribe(player_address(player), self.mail.append)

    def database_is_down(self):
        """The host asks on each tick of its clock."""
        self.clock_ticks += 1
        return self.database_down

    async def commit(self, rows, ends):
        self.commit_attempts += 1
        await self.disk_is_free.wait()
        if self.broken:
            raise OSError("the disk is full")
        self.commits.append([row for row in rows if row.match_id not in self.claimed_by_others])
        self.ends |= {end.match_id: end for end in ends}
        return self.claimed_by_others

    def open(self, match_id="m", players="ab", game=TOY, records=None, **clock):
        match = make_match(players, game, match_id, Clock(**clock))
        self.host.adopt(match, records)
        return match

    def send(self, player, command):
        request = Request(command, Caller(player), player_address(player))
        return self.bus.publish(match_address(command.match), request)

    def act(self, player, turn, action, match="m"):
        return self.send(player, Act(match=match, turn=turn, action=action, id=turn))

    def records(self, match="m"):
        return unpack([row.data for rows in self.commits for row in rows if row.match_id == match])

    async def until(self, kind, count=1):
        def received():
            return [message for message in self.mail if message["type"] == kind]

        await eventually_async(lambda: len(received()) >= count)
        return received()

    async def until_ticks(self, count):
        """Each tick is worth 20 ms or more on a clock that runs."""
        goal = self.clock_ticks + count
        await eventually_async(lambda: self.clock_ticks >= goal)


class GatedToy(Toy):
    """Its house bot `blocked` answers only once the gate is open."""

    def __init__(self):
        super().__init__()
        self.gate, self.blocked = gate, blocked = threading.Event(), []

        class Blocked(HouseBot):
            def act(self, view, legal):
                blocked.append(self)
                gate.wait()
                return SHOUT

        self.house_bots["blocked"] = Blocked


@pytest.fixture
def gated():
    game = GatedToy()
    yield game
    game.gate.set()


@pytest.fixture
async def rig(request):
    rig = Rig(in_cluster=getattr(request, "param", None) == "leased")
    async with rig.host.running():
        yield rig


@pytest.mark.parametrize("trouble", ["slow", "failing"])
async def test_nothing_is_shown_before_it_is_stored(rig, trouble, monkeypatch):
    monkeypatch.setattr(log_module, "RETRY_INTERVAL_S", 0.005)
    rig.open()
    await rig.until("turn")
    rig.mail.clear()
    rig.broken = trouble == "failing"
    if trouble == "slow":
        rig.disk_is_free.clear()
    rig.act("a", 0, SHOUT)
    rig.act("a", 0, SHOUT)
    rig.act("b", 5, SHOUT)  # even a refusal would tell that the turn has moved on
    await eventually_async(lambda: rig.commit_attempts >= (3 if rig.broken else 1))
    assert rig.mail == []
    rig.broken = False
    rig.disk_is_free.set()
    await rig.until("error")
    assert sorted(m["type"] for m in rig.mail) == ["ack", "ack", "error", "turn", "view"]
    assert len(rig.records()) == 1


async def test_matches_that_are_ready_together_share_one_step_and_one_commit(rig):
    sizes = []

    class Counting(Arena):
        def apply(self, steps):
            sizes.append(len(steps))
            return super().apply(steps)

    class Batched(Toy):
        def arena(self, device="cpu"):
            return Counting(self)

    game = Batched()
    for number in range(20):
        rig.open(f"m{number}", game=game)
    await rig.until("turn", 20)
    for number in range(20):
        rig.act("a", 0, SHOUT, f"m{number}")
    await rig.until("turn", 40)
    assert sizes == [20]
    assert [len(rows) for rows in rig.commits] == [20]


async def test_a_resignation_just_behind_a_move_comes_after_its_step(rig):
    match = rig.open()
    rig.act("a", 0, SHOUT)
    rig.send("b", Resign(match="m"))
    end = (await rig.until("end"))[0]
    assert end["view"]["shouts"] == 1
    assert list(frames(Transcript(match, rig.records()), 0))[-1].view == end["view"]
    assert not rig.act("a", 1, SHOUT), "the host has let go of it"


@pytest.mark.parametrize("fault", [BREAK_THE_ENGINE, BREAK_THE_VIEW])
async def test_an_engine_fault_aborts_that_match_alone_and_keeps_its_replay(
    rig, fault, monkeypatch
):
    broken, _ = rig.open("broken"), rig.open("sound")
    for match in ("broken", "sound"):
        rig.act("a", 0, SHOUT, match)
    for match, second in (("broken", fault), ("sound", SHOUT)):
        rig.act("b", 0, second, match)
    ends = await rig.until("end", 2)
    assert {(end["match"], end["result"]["reason"]) for end in ends} == {("broken", "aborted")}
    assert ends[0]["view"]["shouts"] == 1
    assert rig.ends["broken"].status == "aborted"
    assert rig.act("a", 1, SHOUT, "sound")
    monkeypatch.setattr("fogline_server.matches.model.get_game", lambda *_: TOY)
    replayed = read_replay(io.BytesIO(write_replay(Transcript(broken, rig.records("broken")))))
    assert [frame.view["said"] for frame in frames(replayed, "full")] == [[], [SHOUT]]


@pytest.mark.parametrize("bot", ["crasher", "cheat"])
async def test_a_broken_house_bot_aborts_the_match(rig, bot):
    rig.open(players=[f"house:{bot}", "b"])
    assert (await rig.until("end"))[0]["result"]["reason"] == "aborted"


async def test_a_recovered_house_bot_remembers_the_views_before_the_restart(rig):
    rig.open(players=["house:counter", "b"], records=[Move(0, SHOUT, 1), Move(1, SHOUT, 1)])
    assert (await rig.until("turn"))[0]["view"]["shouts"] == 3
    assert rig.commits[0][0].sequence == 2


async def test_a_match_that_cannot_be_recovered_is_aborted(rig):
    rig.open(records=[Move(1, SHOUT, 1)])
    assert (await rig.until("end"))[0]["result"]["reason"] == "aborted"
    assert rig.records() == [Abort(steps=0)]


async def test_a_slow_house_bot_runs_out_of_its_own_time_and_holds_up_nobody(rig, gated):
    rig.database_down = True  # no clock runs out before the brisk bot has moved
    rig.open("slow", ["house:blocked", "b"], gated, first_move_ms=50, bank_ms=0)
    await eventually_async(lambda: gated.blocked)
    rig.open("brisk", ["house:counter", "a"])
    await rig.until("turn")
    rig.database_down = False
    turns = await rig.until("turn", 2)
    assert [turn["match"] for turn in turns] == ["brisk", "slow"]
    assert rig.records("slow")[0].by == "timeout"


async def test_a_house_bot_is_not_charged_for_waiting_behind_slow_ones(rig, gated):
    for number in range(2 * HOUSE_THREADS):
        rig.open(f"slow{number}", ["house:blocked", "b"], gated)
    rig.open("last", ["house:counter", "a"])
    await eventually_async(lambda: len(gated.blocked) == HOUSE_THREADS)
    await rig.until_ticks(20)
    gated.gate.set()
    await rig.until("turn", 2 * HOUSE_THREADS + 1)
    assert rig.records("last")[0].ms < rig.records("slow0")[0].ms / 2


async def test_a_match_that_another_has_claimed_is_dropped_unshown_and_alone(rig):
    rig.open("claimed"), rig.open("kept")
    await rig.until("turn", 2)
    rig.mail.clear()
    rig.claimed_by_others.add("claimed")
    for match in ("claimed", "kept"):
        rig.act("a", 0, SHOUT, match)
    await rig.until("turn")
    assert sorted((m["type"], m.get("match")) for m in rig.mail) == [
        ("ack", None),
        ("turn", "kept"),
        ("view", "kept"),
    ]
    assert not rig.act("b", 0, SHOUT, "claimed")


async def test_clocks_stand_while_the_database_turns_players_away(rig):
    rig.database_down = True
    rig.open(first_move_ms=100, bank_ms=0)
    await rig.until_ticks(15)
    assert rig.records() == []
    rig.database_down = False
    await rig.until("turn", 2)
    assert rig.records()[0].by == "timeout"


@pytest.mark.parametrize("rig", ["leased"], indirect=True)
async def test_repeats_from_another_node_do_not_pile_up_in_an_outage(rig, monkeypatch):
    monkeypatch.setattr(log_module, "RETRY_INTERVAL_S", 0.005)
    rig.open()
    rig.broken = True
    rig.act("a", 0, SHOUT)
    await eventually_async(lambda: rig.commit_attempts >= 2)
    repeated = Request(Watch(match="m"), Caller("b"), player_address("b"), receipt=7)
    for _ in range(100):
        rig.bus.publish(match_address("m"), repeated)
    rig.broken = False
    await rig.until("ack", 2)
    assert sum("receipt" in message for message in rig.mail) == 1
