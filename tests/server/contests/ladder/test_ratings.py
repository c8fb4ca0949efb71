import pytest

from fogline_engines import Clock, SeatRange, get_game
from fogline_server.contests.ladder.grouping import QueuedPlayer, tables
from fogline_server.contests.ladder.ratings import (
    INITIAL_MU,
    RatedMatch,
    Rating,
    RatingTable,
    updated,
)
from fogline_server.contests.scoring import points
from tests.server.contests.tournament.support import result
from tests.server.matches.toy import make_match

LUX = get_game("lux")
DUEL, TABLE = SeatRange(2, 2, 2), SeatRange(2, 64, 5)


def lux_match(players, by="ladder", versions=("", ""), ranks=(1, 2), **changes):
    fields = make_match(players, "lux", clock=LUX.clock).model_dump()
    fields |= {"config": LUX.config_model().model_dump(mode="json"), "result": result(ranks)}
    return RatedMatch(**fields | changes, sequence=1, arranged_by=by, versions=list(versions))


def test_points_are_the_share_of_other_sides_beaten():
    assert points(result([1, 2])) == [1, 0]
    assert points(result([1, 2, 2, 4, 5])) == [1, 0.625, 0.625, 0.25, 0]
    assert points(result([4, 1, 1, 1], sides=[0, 1, 1, 1])) == [0, 1, 1, 1]
    assert points(result([2, 2], forfeits=["timeout"] * 2)) == [0, 0]
    deserted = result([3, 1, 1, 4], sides=[0, 1, 1, 1], forfeits=[None, None, None, "resigned"])
    assert points(deserted) == [0, 1, 1, 0]


def test_one_against_three_equals_is_an_even_match():
    seated = [Rating(player=name) for name in "abcd"]
    won, lost = (
        updated(seated, result(ranks, sides=[0, 1, 1, 1]))[0][0] - INITIAL_MU
        for ranks in ([1, 2, 2, 2], [4, 1, 1, 1])
    )
    assert won == pytest.approx(-lost) and won > 1


def test_a_new_version_starts_from_the_last_and_keeps_its_own_results():
    table = RatingTable([Rating(player="a", version="1", mu=40, sigma=1, matches=50, wins=50)])
    table.apply(lux_match("ab", versions=("2", ""), ranks=(2, 1)))
    old, new = table.changed["a", "1"], table.changed["a", "2"]
    assert (old.current, old.mu, old.losses) == (False, 40, 0)
    assert (new.current, new.matches, new.losses) == (True, 1, 1)
    assert 35 < new.mu < 40 and new.sigma > 3


@pytest.mark.parametrize(
    ("players", "changes", "reason"),
    [
        (["a", "house:random"], {}, "house bot"),
        (["mine", "mine too"], {"shared_author": True}, "one owner"),
        (["a", "b"], {"clocks": [Clock(move_ms=1)] * 2}, "usual"),
        (["a", "b"], {"config": {"anything": 1}}, "usual"),
    ],
)
def test_players_cannot_arrange_an_easy_rated_match(players, changes, reason):
    table = RatingTable([])
    assert reason in table.objection(lux_match(players, "players", **changes))
    assert table.objection(lux_match(players, "organizer", **changes)) is None


def test_beating_ever_new_accomplices_soon_stops_counting():
    table, counted = RatingTable([]), 0
    for number in range(30):
        match = lux_match(["farmer", f"puppet {number}"], "players", (str(number), ""))
        if table.objection(match) is None:
            counted += len(table.apply(match)) // 2
    assert counted == 3
    for _ in range(20):
        table.apply(lux_match(["farmer", "rival"]))
    assert table.objection(lux_match(["farmer", "friend"], "players")) is None


def player(name, mu=25, waited=0, owner=None, last=()):
    return QueuedPlayer(
        name, frozenset([name, *(owner or "").split()]), mu, waited, frozenset(last)
    )


def paired(queued, seats=DUEL):
    found = tables(queued, seats, len(queued))
    return sorted("".join(sorted(each.name for each in table)) for table in found)


def test_bots_that_share_any_author_never_meet():
    a, b, c = player("a", owner="ann bo"), player("b", owner="bo cy"), player("c", owner="cy")
    assert paired([a, b]) == paired([b, c]) == paired([b, player("cy")]) == []
    assert paired([a, b, c]) == ["ac"]


def test_players_meet_the_nearest_and_accept_a_wider_gap_as_they_wait():
    four = [player("a", 10), player("b", 30), player("c", 11), player("d", 33)]
    assert paired(four) == ["ac", "bd"]
    assert paired([player("a", 10), player("b", 30)]) == []
    assert paired([player("a", 10, waited=9), player("b", 30)]) == ["ab"]


def test_one_owners_players_never_meet():
    family = [player("a", waited=999), player("b", owner="a"), player("c", owner="a")]
    assert paired(family) == []
    assert paired([*family, player("d", 45)]) == ["ad"]


def test_a_rematch_waits_unless_nobody_else_seeks():
    again = [player("a", last="b"), player("b", last="a")]
    assert paired(again) == ["ab"]
    assert paired([*again, player("c", 99)]) == []


def test_a_table_shrinks_after_a_wait_but_not_to_two():
    assert paired([player(name) for name in "abcdef"], TABLE) == ["abcde"]
    assert paired([player(name) for name in "abc"], TABLE) == []
    assert paired([player(name, waited=11) for name in "abc"], TABLE) == ["abc"]
    assert paired([player(name, waited=99) for name in "ab"], TABLE) == []
