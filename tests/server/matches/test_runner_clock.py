"""Seats that a runner times, with the time passed in."""

from fogline_engines import get_game
from fogline_server.matches.commands import TimedAct
from fogline_server.matches.referee.clocks import RUNNER_TIMEOUT_MS
from tests.server.matches.test_referee import Table, times
from tests.server.matches.toy import CLOCK, TOY, WHISPER

BY_CPU = CLOCK.model_copy(update={"measure": "cpu"})
ALLOWED_MS = CLOCK.first_move_ms + CLOCK.bank_ms


def report(table, player, turn, ms, action=WHISPER):
    (answer,) = table.ask(player, TimedAct(match="m", turn=turn, action=action, ms=ms, id=7))
    assert answer["type"] == "ack"
    table.wait(0)


def test_a_move_is_charged_what_its_runner_reports_however_long_it_took():
    table = Table(clock=BY_CPU)
    table.wait(RUNNER_TIMEOUT_MS)
    assert times(table.resume("a")) == (500, 1000)
    report(table, "a", 0, 700)
    report(table, "b", 0, 0)
    assert [(move.by, move.ms) for move in table.records] == [("player", 700), ("player", 0)]
    assert times(table.last("a")) == (100, 800)


def test_a_report_means_nothing_for_a_seat_that_the_server_times():
    table = Table()
    table.wait(300)
    report(table, "a", 0, 1)
    assert table.records[0].ms == 300


def test_a_report_past_the_limit_is_a_time_out_and_the_action_is_not_played():
    table = Table(clock=BY_CPU)
    report(table, "a", 0, ALLOWED_MS)
    report(table, "b", 0, ALLOWED_MS + 1, action="not even legal")
    assert [(move.by, move.ms) for move in table.records] == [
        ("player", ALLOWED_MS),
        ("timeout", ALLOWED_MS),
    ]


def test_seats_that_run_out_in_the_same_step_forfeit_together():
    table = Table(game=get_game("pennies"), clock=BY_CPU)
    for turn in range(3):
        report(table, "a", turn, 9999, 0)
        table.wait(5000)
        report(table, "a", turn, 1, 0)  # a second report takes nothing back
        assert len(table.records) == 2 * turn
        report(table, "b", turn, 9999, 0)
    assert table.match.result.forfeits == ["timeout", "timeout"]


def test_a_runner_that_never_comes_back_aborts_the_match_and_costs_its_bot_nothing():
    table = Table(game=TOY, clock=BY_CPU)
    table.wait(10 * RUNNER_TIMEOUT_MS)
    assert (table.match.result.reason, [record.type for record in table.records]) == (
        "aborted",
        ["abort"],
    )
