"""The referee against a plain model of turns and clocks, under any order of events."""

import pytest
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    invariant,
    rule,
    run_state_machine_as_test,
)

from fogline_engines.core.views import plain
from fogline_server.matches.referee.records import Forfeit, Move, Transcript
from fogline_server.matches.referee.referee import TIMEOUTS_TO_FORFEIT
from fogline_server.matches.replays.frames import frames
from tests.fuzzing import FUZZ, effort
from tests.guarantees.fuzz.support import JUNK
from tests.server.matches.test_referee import Table
from tests.server.matches.toy import CLOCK, TOY

pytestmark = FUZZ
PLAYERS = "abc"
SEATS = st.integers(0, len(PLAYERS) - 1)
#: The toy breaks on purpose at these.
NOT_AN_ACTION = JUNK.filter(lambda junk: junk is not None and junk not in range(5))


class RefereeMachine(RuleBasedStateMachine):
    @initialize(game=st.sampled_from([TOY, "pennies"]))
    def begin(self, game):
        self.table = Table(PLAYERS, game)
        #: By seat and turn, the actions that were acknowledged.
        self.acknowledged = {}
        self.result = None

    def moves_of(self, seat):
        return [r for r in self.table.records if isinstance(r, Move) and r.seat == seat]

    @rule(seat=SEATS, ahead=st.sampled_from([0, 0, 0, -1, 1]), action=st.integers(0, 1))
    def act(self, seat, ahead, action):
        current = len(self.moves_of(seat))
        turn, before = max(current + ahead, 0), list(self.table.records)
        due = turn == current and seat in self.table.referee.progress.waiting
        resent = self.acknowledged.get((seat, turn)) == action
        answer = self.table.act(PLAYERS[seat], turn, action)
        assert (answer == "ack") == (due or resent), answer
        assert (self.table.records != before) == due
        if due:
            self.acknowledged[seat, turn] = action

    @rule(action=st.integers(0, 1))
    def all_who_are_due_act(self, action):
        for seat in sorted(self.table.referee.progress.waiting):
            self.act(seat, 0, action)

    @rule(player=st.sampled_from([*PLAYERS, "stranger"]), junk=NOT_AN_ACTION, turn=SEATS)
    def send_junk(self, player, junk, turn):
        before = list(self.table.records), self.table.referee.deadline
        answer = self.table.act(player, turn, junk)
        assert answer in ("illegal_action", "stale_turn", "not_your_turn")
        assert (self.table.records, self.table.referee.deadline) == before

    @rule(ms=st.sampled_from([1, 99, 100, 101, 600, 1100, 1500, 31_000]))
    def wait(self, ms):
        self.table.wait(ms)

    @rule(seat=SEATS, really=st.integers(0, 3))
    def resign(self, seat, really):
        if really == 3 and self.table.resign(PLAYERS[seat]) == "ack":
            assert self.table.referee.progress.forfeits[seat]

    @rule(seat=SEATS)
    def reconnect(self, seat):
        deadline = self.table.referee.deadline
        message = self.table.resume(PLAYERS[seat])
        assert self.table.referee.deadline <= deadline
        assert (message["type"] == "turn") == (seat in self.table.referee.progress.waiting)
        assert message["type"] != "turn" or message["turn"] == len(self.moves_of(seat))

    @rule()
    def restart(self):
        before = self.table
        self.table = before.restarted(before.now + 1_000_000)
        assert self.table.records == before.records
        assert self.table.referee.progress.waiting == before.referee.progress.waiting

    @invariant()
    def what_was_acknowledged_stands(self):
        for (seat, turn), action in self.acknowledged.items():
            move = self.moves_of(seat)[turn]
            assert (move.action, move.by) == (action, "player")
        assert self.result in (None, self.table.referee.progress.result)
        self.result = self.table.referee.progress.result

    @invariant()
    def a_live_match_waits_for_someone_and_not_for_ever(self):
        referee = self.table.referee
        assert bool(referee.progress.waiting) == (referee.progress.result is None)
        assert (referee.deadline < float("inf")) == (referee.progress.result is None)

    @invariant()
    def nobody_gets_more_time_than_the_clock_gives_or_less(self):
        forfeits = [r for r in self.table.records if isinstance(r, Forfeit)]
        for seat in range(len(PLAYERS)):
            bank, in_a_row = CLOCK.bank_ms, 0
            for turn, move in enumerate(self.moves_of(seat)):
                free = CLOCK.move_ms if turn else CLOCK.first_move_ms
                assert move.ms == free + bank if move.by == "timeout" else move.ms < free + bank
                bank -= max(move.ms - free, 0)
                in_a_row = in_a_row + 1 if move.by == "timeout" else 0
                assert in_a_row < TIMEOUTS_TO_FORFEIT or any(seat in f.seats for f in forfeits)

    def teardown(self):
        if not hasattr(self, "table"):
            return
        transcript = Transcript(self.table.match, self.table.records)
        for seat, player in enumerate(PLAYERS):
            stored = [plain(frame.view) for frame in frames(transcript, seat)]
            shown = [message for message in self.table.mail[player] if "view" in message]
            assert all(message["view"] == stored[message["frame"]] for message in shown)
            assert shown[-1]["frame"] == len(stored) - 1


@pytest.mark.slow
def test_the_referee_follows_the_model():
    run_state_machine_as_test(RefereeMachine, settings=effort(50, stateful_step_count=40))
