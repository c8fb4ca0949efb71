import pytest

from fogline_engines import Clock, SeatRange, get_game
from fogline_server.contests.ladder.grouping import Seeker, tables
from fogline_server.contests.ladder.ratings import FIRST_MU, Book, RatedMatch, Rating, updated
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
        updated(seated, result(ranks, sides=[0, 1, 1, 1]))[0][0] - FIRST_MU
        for ranks in ([1, 2, 2, 2], [4, 1, 1, 1])
    )
    assert won == pytest.approx(-lost) and won > 1


def test_a_new_version_starts_from_the_last_and_keeps_its_own_results():
    book = Book([Rating(player="a", version="1", mu=40, sigma=1, matches=50, wins=50)], {})
    book.apply(lux_match("ab", versions=("2", ""), ranks=(2, 1)))
    old, new = book.changed["a", "1"], book.changed["a", "2"]
    assert (old.current, old.mu, old.losses) == (False, 40, 0)
    assert (new.current, new.matches, new.losses) == (True, 1, 1)
    assert 35 < new.mu < 40 and new.sigma > 3


@pytest.mark.parametrize(
    ("players", "changes", "reason"),
    [
        (["a", "house:random"], {}, "house bot"),
        (["mine", "mine too"], {}, "one owner"),
        (["me", "mine"], {}, "one owner"),
        (["a", "b"], {"clocks": [Clock(move_ms=1)] * 2}, "usual"),
        (["a", "b"], {"config": {"anything": 1}}, "usual"),
    ],
)
def test_players_cannot_arrange_an_easy_rated_match(players, changes, reason):
    book = Book([], {"mine": "me", "mine too": "me"})
    assert reason in book.objection(lux_match(players, "players", **changes))
    assert book.objection(lux_match(players, "organizer", **changes)) is None


def test_beating_ever_new_accomplices_soon_stops_counting():
    book, counted = Book([], {}), 0
    for number in range(30):
        match = lux_match(["farmer", f"puppet {number}"], "players", (str(number), ""))
        if book.objection(match) is None:
            counted += len(book.apply(match)) // 2
    assert counted == 3
    for _ in range(20):
        book.apply(lux_match(["farmer", "rival"]))
    assert book.objection(lux_match(["farmer", "friend"], "players")) is None


def seeker(name, mu=25, waited=0, owner=None, last=()):
    return Seeker(name, owner or name, mu, waited, frozenset(last))


def paired(seekers, seats=DUEL):
    found = tables(seekers, seats, len(seekers))
    return sorted("".join(sorted(each.name for each in table)) for table in found)


def test_seekers_meet_the_nearest_and_reach_further_as_they_wait():
    assert paired([seeker("a", 10), seeker("b", 30), seeker("c", 11), seeker("d", 33)]) == [
        "ac",
        "bd",
    ]
    assert paired([seeker("a", 10), seeker("b", 30)]) == []
    assert paired([seeker("a", 10, waited=9), seeker("b", 30)]) == ["ab"]


def test_one_owners_players_never_meet():
    family = [seeker("a", waited=999), seeker("b", owner="a"), seeker("c", owner="a")]
    assert paired(family) == []
    assert paired([*family, seeker("d", 45)]) == ["ad"]


def test_a_rematch_waits_unless_nobody_else_seeks():
    again = [seeker("a", last="b"), seeker("b", last="a")]
    assert paired(again) == ["ab"]
    assert paired([*again, seeker("c", 99)]) == []


def test_a_table_shrinks_after_a_wait_but_not_to_two():
    assert paired([seeker(name) for name in "abcdef"], TABLE) == ["abcde"]
    assert paired([seeker(name) for name in "abc"], TABLE) == []
    assert paired([seeker(name, waited=11) for name in "abc"], TABLE) == ["abc"]
    assert paired([seeker(name, waited=99) for name in "ab"], TABLE) == []
