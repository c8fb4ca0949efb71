import asyncio
from collections import Counter
from datetime import timedelta

import pytest

from fogline_server.contests import background
from fogline_server.contests.tournament import orders
from fogline_server.contests.tournament.standings import standings
from fogline_server.errors import Refusal
from fogline_server.matches.bus import Bus
from fogline_server.matches.model import Result
from tests.server.contests.tournament.simulation import Evening, contest_of, settle
from tests.server.contests.tournament.support import result


def row_of(contest, name):
    return next(row for row in standings(contest).standings if row.name == name)


@pytest.mark.parametrize("cap", [1, 3])
def test_nobody_plays_more_matches_at_once_than_the_cap(cap):
    evening, most = Evening(contest_of(9, matches_at_once=cap)), 0
    evening.step()
    while evening.playing:
        most = max(most, *Counter(n for each in evening.playing for n in each.seats).values())
        evening.step({evening.playing[0].match: result([1, 2])})
    assert (most, evening.contest.head.status) == (cap, "finished")
    assert len({match.seed for match in evening.started}) == 36


def test_one_slow_match_holds_up_only_its_own_players():
    evening = Evening(contest_of(8))
    evening.play_on(stuck=lambda pairing: 0 in pairing.seats)
    (slow,) = evening.playing
    assert all(set(p.seats) & set(slow.seats) for p in evening.contest.pairings if p.is_open)


def test_a_no_show_forfeits_after_the_grace_time_unless_it_returns():
    evening = Evening(contest_of(4, grace_s=60))
    evening.present -= {"0", "1"}
    evening.play_on()
    evening.step(after_s=59)
    assert Counter(p.status for p in evening.contest.pairings) == {"played": 1, "waiting": 5}
    evening.present.add("1")
    evening.step(after_s=2)
    evening.play_on()
    evening.step()
    assert evening.contest.head.status == "finished"
    assert row_of(evening.contest, "0").causes == {"absent": 3}
    assert row_of(evening.contest, "1").wins == 3

    evening.present.add("0")
    orders.replay(evening.contest, next(p for p in evening.contest.pairings if 0 in p.seats).number)
    evening.play_on()
    assert row_of(evening.contest, "0").wins == 1


def test_a_house_bot_stands_in_at_a_table_and_earns_the_missing_entrant_nothing():
    evening = Evening(contest_of(4, seats=3))
    orders.withdraw(evening.contest, evening.contest.entrants[0])
    evening.play_on()
    assert evening.contest.head.status == "finished"
    assert {p for match in evening.started for p in match.players} == {"house:random", *"123"}
    gone = row_of(evening.contest, "0")
    assert (gone.points, gone.causes, gone.strength) == (0, {"withdrawn": 6}, None)


def test_a_pause_starts_nothing_and_uses_up_no_grace():
    evening = Evening(contest_of(4, grace_s=60))
    evening.step()
    orders.pause(evening.contest)
    evening.present.remove("3")
    evening.step({pairing.match: result([1, 2]) for pairing in evening.playing}, after_s=600)
    assert not evening.playing
    orders.resume(evening.contest)
    evening.play_on()
    assert Counter(p.status for p in evening.contest.pairings) == {"played": 4, "waiting": 2}


def test_an_aborted_match_is_played_again_and_then_left_to_the_organizer():
    evening = Evening(contest_of(2))
    evening.step()
    while evening.playing:
        evening.step({evening.playing[0].match: Result(reason="aborted")})
    (held,) = evening.contest.pairings
    assert (held.status, len(held.aborted)) == ("aborted", 3)
    orders.replay(evening.contest, 0)
    evening.play_on()
    assert row_of(evening.contest, "0").played == 1
    with pytest.raises(Refusal, match="pairing 0 is played"):
        orders.replay(evening.contest, 0)


def test_a_timed_start_leaves_out_whoever_did_not_check_in():
    evening = Evening(contest_of(4))
    evening.contest = contest = contest_of(
        4, start=evening.now + timedelta(hours=1), check_in_s=600
    )
    contest.head.status, contest.head.seeds = "scheduled", []
    evening.step()
    evening.present.remove("1")
    evening.step(after_s=3599)
    assert contest.head.status == "scheduled"
    evening.step(after_s=1)
    assert (contest.head.status, contest.head.seeds) == ("running", [0, 2, 3])


def test_each_loss_names_its_cause():
    evening = Evening(contest_of(2, games=3, matches_at_once=3))
    evening.step()
    first, second, third = (pairing.match for pairing in evening.playing)
    evening.step(
        {
            first: result([1, 2]),
            second: result([2, 1], forfeits=["timeout", None]),
            third: result([1, 2], forfeits=[None, "resigned"]),
        }
    )
    assert row_of(evening.contest, "1").causes == {"played_out": 1, "time": 1, "resigned": 1}


def test_tie_breaks_are_shown_term_by_term():
    contest = contest_of(4)
    for winner, loser in [(3, 2), (3, 0), (1, 3), (2, 0), (2, 1), (0, 1)]:
        contest.pair(1, 1, 0, [winner, loser])
        settle(contest, contest.pairings[-1], [1, 2])
    table = standings(contest)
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

    monkeypatch.setattr(background, "LOOK_EVERY_S", 0)
    database = Away()
    running = asyncio.create_task(background.run_contests(database, Bus()))
    while database.asked < 9:  # noqa: ASYNC110
        await asyncio.sleep(0.05)
    running.cancel()
    assert caplog.messages == ["contests are held up: the database is failing"] * 3
    assert "Traceback" not in caplog.text
