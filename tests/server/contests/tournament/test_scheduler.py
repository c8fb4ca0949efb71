import asyncio
from collections import Counter
from datetime import timedelta

import pytest

from fogline_server.contests import background
from fogline_server.contests.tournament import commands
from fogline_server.contests.tournament.corrections import results
from fogline_server.contests.tournament.results.standings import standings
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus
from fogline_server.matches.model import Result
from fogline_server.settings import Settings
from tests.polling import eventually_async
from tests.server.contests.tournament.simulation import Simulation, settle, tournament_of
from tests.server.contests.tournament.support import result


def row_of(tournament, name):
    return next(row for row in standings(tournament).standings if row.name == name)


@pytest.mark.parametrize("cap", [1, 3])
def test_nobody_plays_more_matches_at_once_than_the_cap(cap):
    simulation, most = Simulation(tournament_of(9, matches_at_once=cap)), 0
    simulation.step()
    while simulation.playing:
        most = max(most, *Counter(n for each in simulation.playing for n in each.seats).values())
        simulation.step({simulation.playing[0].match: result([1, 2])})
    assert (most, simulation.tournament.header.status) == (cap, "finished")
    assert len({match.seed for match in simulation.started}) == 36


def test_one_slow_match_holds_up_only_its_own_players():
    simulation = Simulation(tournament_of(8))
    simulation.play_on(stuck=lambda pairing: 0 in pairing.seats)
    (slow,) = simulation.playing
    assert all(set(p.seats) & set(slow.seats) for p in simulation.tournament.pairings if p.is_open)


def test_a_no_show_forfeits_after_the_grace_time_unless_it_returns():
    simulation = Simulation(tournament_of(4, grace_s=60))
    simulation.present -= {"0", "1"}
    simulation.play_on()
    simulation.step(after_s=59)
    assert Counter(p.status for p in simulation.tournament.pairings) == {"played": 1, "waiting": 5}
    simulation.present.add("1")
    simulation.step(after_s=2)
    simulation.play_on()
    simulation.step()
    assert simulation.tournament.header.status == "finished"
    assert row_of(simulation.tournament, "0").causes == {"absent": 3}
    assert row_of(simulation.tournament, "1").wins == 3

    simulation.present.add("0")
    results.replay(
        simulation.tournament,
        next(p for p in simulation.tournament.pairings if 0 in p.seats).number,
    )
    simulation.play_on()
    assert row_of(simulation.tournament, "0").wins == 1


def test_a_house_bot_stands_in_at_a_table_and_earns_the_missing_entrant_nothing():
    simulation = Simulation(tournament_of(4, seats=3))
    commands.withdraw(simulation.tournament, simulation.tournament.entrants[0])
    simulation.play_on()
    assert simulation.tournament.header.status == "finished"
    assert {p for match in simulation.started for p in match.players} == {"house:random", *"123"}
    gone = row_of(simulation.tournament, "0")
    assert (gone.points, gone.causes, gone.strength) == (0, {"withdrawn": 6}, None)


def test_a_pause_starts_nothing_and_uses_up_no_grace():
    simulation = Simulation(tournament_of(4, grace_s=60))
    simulation.step()
    commands.pause(simulation.tournament)
    simulation.present.remove("3")
    simulation.step({pairing.match: result([1, 2]) for pairing in simulation.playing}, after_s=600)
    assert not simulation.playing
    commands.resume(simulation.tournament)
    simulation.play_on()
    assert Counter(p.status for p in simulation.tournament.pairings) == {"played": 4, "waiting": 2}


def test_an_aborted_match_is_played_again_and_then_left_to_the_organizer():
    simulation = Simulation(tournament_of(2))
    simulation.step()
    while simulation.playing:
        simulation.step({simulation.playing[0].match: Result(reason="aborted")})
    (held,) = simulation.tournament.pairings
    assert (held.status, len(held.aborted)) == ("aborted", 3)
    results.replay(simulation.tournament, 0)
    simulation.play_on()
    assert row_of(simulation.tournament, "0").played == 1
    with pytest.raises(Refusal, match="pairing 0 is played"):
        results.replay(simulation.tournament, 0)


def test_a_timed_start_leaves_out_whoever_did_not_check_in():
    simulation = Simulation(tournament_of(4))
    simulation.tournament = tournament = tournament_of(
        4, start=simulation.now + timedelta(hours=1), check_in_s=600
    )
    tournament.header.status, tournament.header.seeds = "scheduled", []
    simulation.step()
    simulation.present.remove("1")
    simulation.step(after_s=3599)
    assert tournament.header.status == "scheduled"
    simulation.step(after_s=1)
    assert (tournament.header.status, tournament.header.seeds) == ("running", [0, 2, 3])


def test_each_loss_names_its_cause():
    simulation = Simulation(tournament_of(2, games=3, matches_at_once=3))
    simulation.step()
    first, second, third = (pairing.match for pairing in simulation.playing)
    simulation.step(
        {
            first: result([1, 2]),
            second: result([2, 1], forfeits=["timeout", None]),
            third: result([1, 2], forfeits=[None, "resigned"]),
        }
    )
    assert row_of(simulation.tournament, "1").causes == {"played_out": 1, "time": 1, "resigned": 1}


def test_tie_breaks_are_shown_one_by_one():
    tournament = tournament_of(4)
    for winner, loser in [(3, 2), (3, 0), (1, 3), (2, 0), (2, 1), (0, 1)]:
        tournament.pair(1, 1, 0, [winner, loser])
        settle(tournament, tournament.pairings[-1], [1, 2])
    table = standings(tournament)
    assert table.ranking == ["points", "head_to_head", "sonneborn_berger", "wins"]
    assert [(row.name, [*row.terms.values()], row.decided_by) for row in table.standings] == [
        ("3", [2, 1, 3, 2], None),
        ("2", [2, 0, 2, 2], "head_to_head"),
        ("0", [1, 1, 1, 1], "points"),
        ("1", [1, 0, 2, 1], "head_to_head"),
    ]


async def test_a_database_outage_is_logged_as_one_line_by_each_task(caplog, monkeypatch):
    class Away:
        asked = 0

        async def read(self, *_):
            self.asked += 1
            raise Refusal("unavailable", "the database is failing")

    monkeypatch.setattr(background, "POLL_INTERVAL_S", 0)
    database = Away()
    running = asyncio.create_task(background.run_contests(database, Bus(), Settings()))
    await eventually_async(lambda: database.asked >= 9)
    running.cancel()
    assert caplog.messages == ["contests are held up: the database is failing"] * 3
    assert "Traceback" not in caplog.text


def with_runner(size, slots, **settings):
    """All but the last entrant are local bots."""
    tournament = tournament_of(size, **settings)
    for entrant in tournament.entrants[:-1]:
        tournament.update_entrant(entrant, kind="local")
    tournament.header.slots = slots
    return Simulation(tournament)


def test_no_more_matches_start_than_the_runner_has_slots():
    simulation = with_runner(8, slots=3)
    simulation.step()
    while simulation.playing:
        assert len(simulation.playing) <= 3
        simulation.step({simulation.playing[0].match: result([1, 2])})
    assert (simulation.tournament.header.status, len(simulation.started)) == ("finished", 28)
    measures = {
        (player, clock.measure)
        for match in simulation.started
        for player, clock in zip(match.players, match.clocks, strict=True)
    }
    assert measures == {(str(n), "cpu") for n in range(7)} | {("7", None)}


def test_entry_checks_take_slots_too():
    simulation = with_runner(5, slots=2, entry_check="advise")
    simulation.tournament.header.status = "scheduled"
    simulation.step()
    simulation.step()
    assert [match.players[0] for match in simulation.started] == ["0", "1", "4"]


def test_a_local_bot_is_waited_for_however_long_its_runner_is_away():
    simulation = with_runner(2, slots=1)
    simulation.present = {"1"}
    for _ in range(3):
        simulation.step(after_s=86_400)
    assert [pairing.status for pairing in simulation.tournament.pairings] == ["waiting"]
