"""The host and the log, with a store that the test controls."""

import asyncio
import io
import math
import threading
import time

import pytest
from orjson import dumps, loads

from fogline_engines import Arena, Clock, HouseBot, Standing
from fogline_server.cluster.ownership import LeasedOwnership
from fogline_server.matches.bus import Bus, match_address, player_address
from fogline_server.matches.commands import Act, Request, Resign, Watch
from fogline_server.matches.hosting import log as log_module
from fogline_server.matches.hosting import steppers
from fogline_server.matches.hosting.host import Host
from fogline_server.matches.hosting.log import Log
from fogline_server.matches.model import Caller
from fogline_server.matches.referee.records import Abort, Move, StoredLog, Transcript, unpack
from fogline_server.matches.replays.file import read_replay, write_replay
from fogline_server.matches.replays.frames import frames
from fogline_server.offered_games import READINESS
from fogline_server.store.log import ShortLog
from fogline_server.workers.pools import Workers
from tests.polling import eventually_async
from tests.server.matches.toy import (
    BREAK_THE_ENGINE,
    BREAK_THE_VIEW,
    SHOUT,
    TOY,
    EndlessLeases,
    Toy,
    ToyState,
    make_match,
)

HOUSE_THREADS = 2


class Rig:
    def __init__(self, in_cluster):
        self.bus, self.commits, self.ends, self.broken = Bus(), [], {}, False
        self.claimed_by_others, self.database_down = set(), False
        self.disk_is_free = asyncio.Event()
        self.disk_is_free.set()
        self.rejects = lambda row: None
        self.commit_attempts = self.clock_ticks = 0
        log = Log(self.commit, self.database_is_down)
        ownership = LeasedOwnership(EndlessLeases(), self.bus, log) if in_cluster else None
        self.host = Host(self.bus, log, Workers.on_threads(), ownership=ownership)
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
        for row in rows:
            if fault := self.rejects(row):
                raise fault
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
        """Each tick is worth 10 ms or more on a clock that runs."""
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

        class Ponderer(HouseBot):
            def act(self, view, legal):
                until = time.thread_time() + 0.06
                while time.thread_time() < until:
                    pass
                return SHOUT

        self.house_bots |= {"blocked": Blocked, "ponderer": Ponderer}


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
    rig.open("stuck", ["house:blocked", "b"], gated)
    await eventually_async(lambda: gated.blocked)
    rig.open("slow", ["house:ponderer", "a"], gated, first_move_ms=50, bank_ms=0)
    assert [turn["match"] for turn in await rig.until("turn")] == ["slow"]
    assert rig.records("slow")[0].by == "timeout"


async def test_a_house_bot_is_not_charged_for_waiting_behind_slow_ones(rig, gated):
    for number in range(2 * HOUSE_THREADS):
        rig.open(f"slow{number}", ["house:blocked", "b"], gated)
    rig.open("last", ["house:counter", "a"], first_move_ms=100, bank_ms=0)
    await eventually_async(lambda: len(gated.blocked) == HOUSE_THREADS)
    await rig.until_ticks(30)
    gated.gate.set()
    await rig.until("turn", 2 * HOUSE_THREADS + 1)
    assert rig.records("last")[0].by == "player"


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


def toy_with(**methods):
    game, state_type = Toy(), type("Odd", (ToyState,), methods)
    game.start = lambda config, seed, setups: state_type(len(setups))
    return game


@pytest.mark.parametrize("fault", ["default action", "score", "rejected", "short log", "lost row"])
async def test_a_record_that_cannot_be_stored_aborts_its_own_match_alone(rig, fault):
    game = {
        "default action": toy_with(default_action=lambda *_: object()),
        "score": toy_with(standing=lambda _: Standing.by_score([-math.inf, 0])),
    }.get(fault, TOY)
    rig.open("odd", game=game, move_ms=20, first_move_ms=60_000, bank_ms=0)
    rig.open("sound")
    for match in ("odd", "sound"):
        rig.act("a", 0, SHOUT, match)
    await rig.until("turn", 4)

    def rejects(row):
        if row.match_id == "odd" and (fault == "lost row" or b"abort" not in row.data):
            return {"short log": ShortLog("odd", 0), "default action": None, "score": None}.get(
                fault, ValueError()
            )
        return None

    rig.rejects = rejects
    for match in ("odd", "sound"):
        rig.act("b", 0, SHOUT, match)
    ends = await rig.until("end", 2)
    assert {(end["match"], end["result"]["reason"]) for end in ends} == {("odd", "aborted")}
    assert len(rig.records("sound")) == 2 and rig.act("a", 1, SHOUT, "sound")
    if fault != "lost row":
        *kept, last = (row for rows in rig.commits for row in rows if row.match_id == "odd")
        assert last.sequence == (0 if fault == "short log" else len(kept))
        assert rig.ends["odd"].status == "aborted"


async def test_a_live_log_with_a_gap_is_aborted_after_its_last_record(rig):
    rig.open(records=StoredLog([], length=5))
    await rig.until("end")
    assert [(row.sequence, unpack([row.data])) for row in rig.commits[0]] == [(5, [Abort(0)])]


async def test_a_view_that_cannot_be_sent_aborts_the_match_and_blames_no_player(rig):
    rig.bus.subscribe(player_address("c"), lambda message: rig.mail.append(loads(dumps(message))))
    rig.open(players="cb", game=toy_with(view=lambda *_: {"cards": {1, 2}}))
    assert {end["result"]["reason"] for end in await rig.until("end", 2)} == {"aborted"}


async def test_the_moves_of_one_step_share_a_commit(rig, monkeypatch):
    monkeypatch.setattr(log_module, "MAX_DEFERRAL_S", 60)
    rig.open(game="pennies")
    await rig.until("turn", 2)
    rig.send("a", Act(match="m", turn=0, action=1))
    await rig.until_ticks(2)
    rig.send("b", Act(match="m", turn=0, action=1))
    await rig.until("turn", 4)
    assert [len(rows) for rows in rig.commits] == [2]


async def test_a_slow_step_leaves_the_event_loop_and_its_requests_keep_their_order(rig):
    threads = []

    def apply(self, actions):
        threads.append(threading.current_thread())
        until = time.thread_time() + 2 * steppers.SLOW_STEPS_BUDGET_S
        while time.thread_time() < until:
            pass
        ToyState.apply(self, actions)

    rig.open(game=toy_with(apply=apply))
    rig.act("a", 0, SHOUT)
    rig.act("b", 0, SHOUT)
    rig.send("a", Resign(match="m"))
    assert (await rig.until("end"))[0]["view"]["shouts"] == 2
    assert [thread is threading.main_thread() for thread in threads] == [True, False]


async def test_no_clock_runs_and_no_request_is_lost_while_a_game_warms_up(rig):
    READINESS.expect(["toy"])
    try:
        rig.open(first_move_ms=50, bank_ms=0)
        rig.act("a", 0, SHOUT)
        await rig.until_ticks(15)
        assert (rig.mail, rig.records()) == ([], [])
    finally:
        READINESS.finish("toy")
    await rig.until("ack")
    assert rig.records()[0].by == "player"
