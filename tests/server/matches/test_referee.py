"""Clocks, races and restarts, with the time passed in."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fogline_engines.core.views import plain
from fogline_server.matches.commands import Act, Request, Resign, Unwatch, Watch
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.model import Caller
from fogline_server.matches.referee.clocks import MAX_TICK_MS, PlayTime
from fogline_server.matches.referee.records import Forfeit, Transcript, to_rows, unpack
from fogline_server.matches.referee.referee import Referee
from fogline_server.matches.replays.frames import frames
from tests.server.matches.toy import BREAK_THE_CHECK, LAPS, SHOUT, TOY, WHISPER, make_match


def new_referee(match, records=()):
    kind = kind_of(match)
    return Referee(match, kind, kind.start(match), records)


class Table:
    """Drives a referee as the host does, with commits that take no time."""

    def __init__(self, players="ab", game=TOY, records=None, now=0, **fields):
        self.match = make_match(players, game, **fields)
        self.records, self.mail, self.now = list(records or ()), {}, now
        self.referee = new_referee(self.match, self.records)
        self.referee.begin(now, recovered=records is not None)
        self.settle()

    def settle(self):
        progress = self.referee.progress
        while progress.ready:
            progress.state.apply(progress.actions)
            self.referee.stepped(self.now)
        outcome = self.referee.take_outcome()
        self.records += unpack([row.data for row in to_rows("m", 0, outcome.records)])
        if outcome.starts_clocks is not None:
            self.referee.start_clocks(outcome.starts_clocks, self.now)
        for address, message in outcome.messages:
            self.mail.setdefault(address.removeprefix("player."), []).append(message)

    def wait(self, ms):
        until = self.now + ms
        while self.referee.deadline <= until:
            self.now = max(self.now, self.referee.deadline)
            self.referee.expire(self.now)
            self.settle()
        self.now = until

    def ask(self, player, command, organizer=False):
        """What the asker's own connection is answered."""
        address = f"socket.{player}"
        self.mail.pop(address, None)
        self.referee.handle(Request(command, Caller(player, organizer), address), self.now)
        self.settle()
        return self.mail.get(address, [])

    def act(self, player, turn, action):
        (answer,) = self.ask(player, Act(match="m", turn=turn, action=action, id=7))
        return answer.get("code", answer["type"])

    def resign(self, player):
        return self.ask(player, Resign(match="m", id=7))[0]["type"]

    def resume(self, player):
        return self.ask(player, Watch(match="m"))[-1]

    def last(self, player):
        return self.mail[player][-1]

    def restarted(self, now=1_000_000):
        return Table(self.match.players, self.match.engine, self.records, now)


def times(turn):
    return turn["move_ms"], turn["bank_ms"]


def test_a_move_uses_its_own_time_and_then_the_bank():
    table = Table()
    assert times(table.last("a")) == (500, 1000)
    table.wait(450)
    table.act("a", 0, WHISPER)
    table.wait(700)
    table.act("b", 0, WHISPER)
    assert times(table.last("a")) == (100, 1000)
    table.wait(130)
    table.act("a", 1, WHISPER)
    assert times(table.last("b")) == (100, 800)
    table.act("b", 1, WHISPER)
    assert times(table.last("a")) == (100, 970)
    assert [move.ms for move in table.records] == [450, 700, 130, 0]


def test_no_clock_runs_until_the_turn_is_queued():
    match = make_match("ab")
    referee = new_referee(match)
    referee.begin(0)
    assert referee.deadline == math.inf
    referee.start_clocks(referee.take_outcome().starts_clocks, 9000)
    assert referee.deadline == 9000 + 500 + 1000


def test_reconnecting_gives_the_time_left():
    table = Table()
    table.wait(200)
    assert times(table.resume("a")) == (300, 1000)
    table.wait(600)
    assert times(table.resume("a")) == (0, 700)
    assert table.referee.deadline == 1500
    assert table.resume("b")["type"] == "view"


def test_running_out_plays_the_default_and_a_late_action_never_lands_on_the_next_turn():
    table = Table()
    table.wait(1500)
    assert [(m.action, m.ms, m.by) for m in table.records] == [(WHISPER, 1500, "timeout")]
    table.act("b", 0, WHISPER)
    assert times(table.last("a")) == (100, 0)
    assert table.act("a", 0, SHOUT) == "stale_turn"
    assert len(table.records) == 2


def test_only_three_timeouts_in_a_row_forfeit():
    table = Table()
    for turn, in_time in enumerate([False, False, True, False, False]):
        if in_time:
            table.act("a", turn, SHOUT)
        else:
            table.wait(table.referee.deadline - table.now)
        assert table.act("b", turn, WHISPER) == "ack"
    table.wait(100)
    assert table.last("b")["result"] == {
        "ranks": [2, 1],
        "scores": [0, 1],
        "sides": [0, 1],
        "forfeits": ["timeout", None],
        "reason": "timeout",
    }
    assert table.last("b")["seed"] == table.match.seed


def test_a_seat_alone_is_told_its_timeouts_in_a_row_also_after_a_restart():
    table, told = Table(), []
    for turn, in_time in enumerate([False, False, True, False]):
        if in_time:
            table.act("a", turn, SHOUT)
        else:
            table.wait(table.referee.deadline - table.now)
        table.act("b", turn, WHISPER)
        told.append(table.last("a").get("timeouts"))
    assert told == [1, 2, None, 1]
    assert table.resume("a")["timeouts"] == table.restarted().last("a")["timeouts"] == 1
    assert not any("timeouts" in message for message in table.mail["b"])


def test_a_seat_alone_is_told_that_it_has_forfeited_a_match_that_goes_on():
    table = Table("abc", game="pennies")
    for turn in range(3):
        assert table.act("b", turn, 0) == table.act("c", turn, 0) == "ack"
        table.wait(table.referee.deadline - table.now)
    assert table.last("a")["forfeit"] == table.resume("a")["forfeit"] == "timeout"
    assert "timeouts" not in table.last("a")
    assert not any("forfeit" in message for message in table.mail["b"])


def test_when_both_stay_away_neither_wins():
    table = Table(game="pennies")
    table.wait(10_000)
    assert table.last("a")["result"]["ranks"] == [2, 2]
    assert table.records[-1] == Forfeit([0, 1], "timeout")


def test_the_default_stands_in_for_one_who_resigns_who_ranks_below_winning_allies():
    table = Table("abc")
    assert table.resign("b") == table.resign("b") == "ack"
    for turn in range(LAPS):
        assert table.act("a", turn, SHOUT) == table.act("c", turn, SHOUT) == "ack"
    assert table.last("b")["result"]["ranks"] == [2, 3, 1]
    assert table.last("b")["result"]["reason"] == "played_out"
    assert [message["type"] for message in table.mail["b"]].count("turn") == 0
    assert [m.by for m in table.records[1:] if m.seat == 1] == ["stand_in"] * LAPS


def test_a_match_ends_when_one_side_is_left():
    table = Table("abc")
    table.resign("a")
    assert table.last("c")["result"]["ranks"] == [3, 1, 1]
    assert table.last("c")["result"]["reason"] == "resigned"
    assert table.resign("c") == "error"
    assert table.act("c", 0, SHOUT) == "stale_turn"


def test_the_first_action_stands_and_resending_it_is_acknowledged_even_after_a_restart():
    table = Table(game="pennies")
    assert [table.act("a", 0, pick) for pick in (1, 1, 0)] == ["ack", "ack", "stale_turn"]
    assert table.act("a", 1, 1) == "not_your_turn"
    assert table.act("b", 1, 1) == "stale_turn"
    assert table.act("b", 0, None) == "ack"
    for later in (table, table.restarted()):
        assert [later.act("a", 0, pick) for pick in (1, 0)] == ["ack", "stale_turn"]
        assert [move.action for move in later.records] == [1, 0]


@pytest.mark.parametrize("action", [9, b"bytes", BREAK_THE_CHECK])
def test_a_refused_action_may_be_retried_while_the_clock_runs(action):
    table = Table()
    table.wait(100)
    assert table.act("a", 0, action) == "illegal_action"
    table.wait(100)
    assert table.act("a", 0, SHOUT) == "ack"
    assert [(move.action, move.ms) for move in table.records] == [(SHOUT, 200)]


def test_an_unseen_move_sends_nothing_and_moves_no_counter():
    table = Table("abc")
    table.ask(None, Watch(match="m"))
    before = {who: len(table.mail[who]) for who in ("c", "socket.None")}
    table.act("a", 0, WHISPER)
    assert {who: len(table.mail[who]) for who in before} == before
    table.act("b", 0, SHOUT)
    assert (table.last("c")["turn"], table.last("c")["frame"]) == (0, 1)
    assert table.last("socket.None")["frame"] == 1
    table.ask(None, Unwatch(match="m"))
    table.act("c", 0, SHOUT)
    assert "socket.None" not in table.mail


@pytest.mark.parametrize(
    ("player", "organizer", "fields", "allowed"),
    [
        (None, False, {}, {"public"}),
        ("stranger", False, {}, {"public"}),
        ("b", False, {}, {"public", 1}),
        (None, True, {}, {"public", "full", 0, 1}),
        (None, False, {"open_view": True}, {"public", "full", 0, 1}),
        (None, False, {"players": ["house:counter"] * 2}, {"public", "full", 0, 1}),
        (None, False, {"players": ["house:counter", "b"]}, {"public"}),
    ],
)
def test_who_may_watch_what(player, organizer, fields, allowed):
    table = Table(**fields)
    for viewer in ("public", "full", 0, 1, 2, -1):
        answer = table.ask(player, Watch(match="m", viewer=viewer), organizer)[-1]
        assert (answer["type"] != "error") == (viewer in allowed), viewer


def test_after_a_restart_the_clock_waits_for_its_player_and_keeps_the_bank():
    table = Table()
    table.wait(800)
    table.act("a", 0, SHOUT)
    table.act("b", 0, SHOUT)
    table.wait(650)
    table = table.restarted()
    table.wait(29_000)
    turn = table.resume("a")
    assert (turn["turn"], turn["frame"], times(turn)) == (1, 2, (100, 700))
    table.wait(40)
    table.act("a", 1, SHOUT)
    assert table.records[-1].ms == 40


def test_the_wait_for_a_player_ends_after_thirty_seconds():
    table = Table().restarted(now=0)
    assert table.referee.deadline == 30_000 + 1500


def test_a_crash_between_the_last_move_and_the_result_still_ends_the_match():
    table = Table()
    for turn in range(LAPS):
        table.act("a", turn, SHOUT)
        table.act("b", turn, SHOUT)
    assert table.restarted().last("a") == table.last("a")
    assert table.last("a")["type"] == "end"


def test_play_time_stands_still_through_a_stall():
    seconds = [0.0]
    time = PlayTime(lambda: seconds[0])
    for _ in range(100):
        seconds[0] += 0.01
        time.tick()
    assert time.now() == pytest.approx(1000)
    seconds[0] += 600
    assert time.now() == time.tick() == pytest.approx(1000 + MAX_TICK_MS)


def test_a_move_that_lay_unread_in_a_stall_is_dated_before_it():
    seconds = [0.0]
    time, seen = PlayTime(lambda: seconds[0]), []
    for passed_ms, ticks in [
        (10, True),
        (4, False),
        (300, False),
        (0, True),
        (2, False),
        (8, True),
    ]:
        seconds[0] += passed_ms / 1000
        if ticks:
            time.tick()
        seen.append(round(time.caught_up()))
    assert seen == [10, 14, 10, 10, 10, 20 + MAX_TICK_MS]


EVENTS = st.lists(
    st.tuples(
        st.sampled_from(["act"] * 12 + ["wait", "wait", "restart", "resign"]),
        st.sampled_from("abcd"),
        st.integers(0, 1),
    ),
    max_size=80,
)


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(game=st.sampled_from([TOY, "pennies"]), events=EVENTS)
def test_whatever_happens_the_log_gives_back_what_was_shown(game, events):
    table, shown = Table("abcd", game), []
    for kind, player, number in events:
        if kind == "act":
            table.act(player, table.resume(player).get("turn", 0), number)
        elif kind == "wait":
            table.wait([700, 40_000][number])
        elif kind == "resign":
            table.resign(player)
        else:
            shown.append(table.mail)
            table = table.restarted()
    transcript = Transcript(table.match, table.records)
    for seat, player in enumerate("abcd"):
        stored = [plain(frame.view) for frame in frames(transcript, seat)]
        sent = [m for mail in (*shown, table.mail) for m in mail[player] if "view" in m]
        assert {m["frame"] for m in sent} == set(range(len(stored)))
        assert all(m["view"] == stored[m["frame"]] for m in sent)
    assert table.restarted().referee.progress.result == table.referee.progress.result
