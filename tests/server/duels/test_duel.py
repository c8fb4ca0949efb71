import pytest

from fogline_client import Bot, Resign
from fogline_engines import Seed, get_game
from fogline_server.duels.cores import LocalVenue
from fogline_server.duels.duel import Duel
from fogline_server.duels.pairs import DuelError, Duellist, PairPlayer
from fogline_server.duels.report import format_report, report
from fogline_server.duels.roles import RoleResults
from fogline_server.duels.statistics import SequentialTest
from fogline_server.matches.lobbies.lobby import Proposal
from tests.server.duels.support import Scripted, poker


async def played(script, pairs, names="ab", seats=2, **options):
    duellists = tuple(Duellist(name, None, f"deck {name}") for name in names)
    duel, venue = Duel(duellists, Seed.of(1), pairs, **options), Scripted(script)
    await duel.play(venue.player(seats))
    return report(duel, "any"), duel, venue


async def test_a_seed_is_played_from_both_sides_so_a_seats_edge_cancels():
    facts, _, venue = await played(lambda *_: {"ranks": [1, 2]}, 20)
    by_seed = {}
    for seed, names, setups in venue.played:
        by_seed.setdefault(seed, []).append((names, setups))
    both_sides = [(["a", "b"], ["deck a", "deck b"]), (["b", "a"], ["deck b", "deck a"])]
    assert list(by_seed.values()) == [both_sides] * 20
    assert (facts["pairs"], facts["wins"], facts["verdict"]) == ([(0.5, 20)], 20, "unclear")
    assert (facts["mean_score"], facts["lead"]) == (-1.5, 0)
    assert [(each["role"], each["score"]) for each in facts["roles"]] == [
        ("seat 0", 1),
        ("seat 1", 0),
    ]
    assert any(line.startswith("As seat 1: won 0.0%") for line in format_report(facts))


async def test_allies_are_not_measured_against_each_other_and_each_role_is_reported():
    def a_wins_alone_or_with_allies(names, _):
        return {"ranks": [1, 2, 2, 2] if names[0] == "a" else [2, 1, 1, 1], "sides": [0, 1, 1, 1]}

    roles = RoleResults(get_game("doudizhu").roles)
    facts, _, _ = await played(a_wins_alone_or_with_allies, 10, seats=4, roles=roles)
    assert (facts["pairs"], facts["verdict"]) == ([(1, 10)], "stronger")
    found = {r["role"]: (r["games"], r["score"], r["rival_score"]) for r in facts["roles"]}
    assert found == {"landlord": (10, 1, 0), "farmer": (20, 0.5, 0.5)}


@pytest.mark.parametrize("by", ["wins", "score"])
@pytest.mark.parametrize(("winner", "verdict"), [("a", "stronger"), ("b", "not_stronger")])
async def test_the_sequential_test_stops_early(winner, verdict, by):
    def script(names, _):
        return {"ranks": [1 + (name != winner) for name in names]}

    facts, duel, _ = await played(script, 10_000, test=SequentialTest(20), losses_kept=2, by=by)
    assert (facts["games"], facts["verdict"]) == (128, verdict)
    assert len(duel.worst_losses) == (2 if winner == "b" else 0)


async def test_a_bot_that_wins_chips_but_fewer_hands_is_stronger_by_score():
    names = "careful", "bluffer"
    by_wins, _, _ = await played(poker, 200, names)
    by_score, duel, _ = await played(poker, 200, names, by="score", losses_kept=1)
    assert (by_wins["verdict"], by_score["verdict"]) == ("weaker", "stronger")
    low, high = by_wins["mean_score_interval"]
    assert 0 < low < 0.75 < high and by_wins["lead"] == pytest.approx(2 * by_wins["mean_score"])
    assert "add --by score" in format_report(by_wins)[-1]
    assert not by_wins["unequal_roles"]
    assert duel.worst_losses[0].outcome.scores == (-1, 1)


async def test_resigning_saves_no_chips():
    def a_resigns_when_behind(names, luck):
        if luck < 0.5:
            return {"scores": [1 if name == "a" else -1 for name in names]}
        gone = ["resigned" if name == "a" else None for name in names]
        return {"scores": [0, 0], "forfeits": gone, "ranks": [1 + bool(each) for each in gone]}

    facts, _, _ = await played(a_resigns_when_behind, 50, by="score", score_range=(-5, 5))
    lost = facts["forfeits"][0]
    assert facts["mean_score"] == pytest.approx((100 - lost - 5 * lost) / 100)
    assert facts["verdict"] == "weaker"


async def test_a_fault_in_one_game_of_a_series_spares_the_others(caplog):
    acted = []

    class Flaky(Bot):
        def act(self, turn):
            series, _, game = turn.match.id.partition(".")
            acted.append((series, turn.number, int(game)))
            if game == "0" or turn.number == 2:
                raise Resign("no more")
            if game == "1":
                raise ValueError("a bug")
            return [[1, 0, 0]] * 16

    duel = Duel((Duellist("flaky", Flaky), Duellist("house:random", None)), Seed.of(1), pairs=3)
    with pytest.raises(DuelError, match="flaky resigned a whole series of 3 matches"):
        await duel.play(PairPlayer(LocalVenue(get_game("lux")), Proposal(game="lux"), 2, batch=3))
    first = [(turn, game) for series, turn, game in acted if series == acted[0][0]]
    assert first == [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 1), (2, 2)]
    assert "giving up match 0: no more" in caplog.text and "crashed in match 1" in caplog.text
