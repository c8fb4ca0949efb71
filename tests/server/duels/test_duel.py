import asyncio

import pytest

from fogline_client import Bot, Resign
from fogline_engines import Seed
from fogline_server.duels.duel import Duel, DuelError, Duellist
from fogline_server.duels.report import report
from fogline_server.duels.statistics import SequentialTest
from fogline_server.duels.venues import LocalVenue, Played, Venue
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.model import Result


class Scripted(Venue):
    """`script` gives the ranks, and perhaps the sides, from the names by seat."""

    def __init__(self, script):
        self.script, self.played = script, []

    async def play(self, proposal, entrants, spectator):
        names = [entrant.name for entrant in entrants]
        self.played.append((proposal.seed, names, proposal.setups))
        await asyncio.sleep(0)
        ranks, *sides = self.script(names)
        result = Result(
            ranks=ranks,
            scores=[-rank for rank in ranks],
            sides=sides[0] if sides else range(len(ranks)),
            forfeits=[None] * len(ranks),
            reason="played_out",
        )
        return Played(str(len(self.played)), result, replay=pytest.fail)


def duel_of(pairs, seats=2, **options):
    duellists = Duellist("a", None, "deck a"), Duellist("b", None, "deck b")
    return Duel(duellists, Proposal(game="any"), seats, Seed.of(1), pairs, **options)


async def test_a_seed_is_played_from_both_sides_so_a_seats_edge_cancels():
    duel, venue = duel_of(20), Scripted(lambda names: [[1, 2]])
    await duel.play(venue)
    by_seed = {}
    for seed, names, setups in venue.played:
        by_seed.setdefault(seed, []).append((names, setups))
    both_sides = [(["a", "b"], ["deck a", "deck b"]), (["b", "a"], ["deck b", "deck a"])]
    assert list(by_seed.values()) == [both_sides] * 20
    facts = report(duel)
    assert (facts["pairs"], facts["wins"], facts["verdict"]) == ([(0.5, 20)], 20, "unclear")


async def test_allies_are_not_measured_against_each_other():
    def a_wins_alone_or_with_allies(names):
        return [1, 2, 2, 2] if names[0] == "a" else [2, 1, 1, 1], [0, 1, 1, 1]

    duel = duel_of(10, seats=4)
    await duel.play(Scripted(a_wins_alone_or_with_allies))
    assert (duel.tally, report(duel)["verdict"]) == ({1: 10}, "stronger")


@pytest.mark.parametrize(("winner", "verdict"), [("a", "stronger"), ("b", "not_stronger")])
async def test_the_sequential_test_stops_early(winner, verdict):
    duel = duel_of(10_000, test=SequentialTest(20), losses_kept=2)
    await duel.play(Scripted(lambda names: [[1 + (name != winner) for name in names]]))
    assert (duel.tally.total(), report(duel)["verdict"]) == (64, verdict)
    assert len(duel.worst_losses) == (2 if winner == "b" else 0)


async def test_a_fault_in_one_game_of_a_series_spares_the_others(caplog):
    acted = []

    class Flaky(Bot):
        def act(self, turn):
            game = int(turn.match.id.partition(".")[2])
            acted.append((turn.number, game))
            if game == 0 or turn.number == 2:
                raise Resign("no more")
            if game == 1:
                raise ValueError("a bug")
            return [[1, 0, 0]] * 16

    duellists = Duellist("flaky", Flaky), Duellist("house:random", None)
    duel = Duel(duellists, Proposal(game="lux"), 2, Seed.of(1), pairs=3, batch=3)
    with pytest.raises(DuelError, match="flaky resigned a whole series of 3 matches"):
        await duel.play(LocalVenue("cpu"))
    assert acted == [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 1), (2, 2)]
    assert "giving up match 0: no more" in caplog.text and "crashed in match 1" in caplog.text
