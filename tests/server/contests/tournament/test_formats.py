from collections import Counter
from itertools import combinations
from random import Random

import pytest
import rustworkx
from hypothesis import example, given, settings
from hypothesis import strategies as st

from fogline_engines import Seed, get_game
from fogline_server.contests.tournament import formats
from fogline_server.contests.tournament.formats.knockout import bracket
from fogline_server.contests.tournament.results.standings import standings
from tests.server.contests.tournament.simulation import Simulation, settle, tournament_of

SIZES = st.integers(2, 12) | st.integers(2, 200)
quickly = settings(max_examples=25, deadline=None, derandomize=True, database=None)


def rounds_of(tournament, seed, leaving):
    """Plays at random. Yields each batch of new pairings, and who had not withdrawn before it."""
    chance = Random(seed)
    while True:
        active = {entrant.number for entrant in tournament.entrants if not entrant.withdrawn}
        known = len(tournament.pairings)
        formats.plan(tournament)
        if not (fresh := tournament.pairings[known:]):
            return
        yield fresh, active
        for number in sorted(active):
            if chance.random() < leaving:
                tournament.update_entrant(tournament.entrants[number], withdrawn=True)
        for pairing in (each for each in fresh if each.is_open):
            gone = tuple(
                "withdrawn" if tournament.entrants[n].withdrawn else None for n in pairing.seats
            )
            if any(gone):
                tournament.update_pairing(pairing, status="walkover", missing=gone)
            else:
                settle(tournament, pairing, chance.choice([[1, 2], [2, 1], [1, 2], [1, 1]]))


@quickly
@given(SIZES, st.integers(1, 2))
@example(2, 1)
@example(200, 1)
def test_a_round_robin_pairs_everyone_equally_and_shares_out_the_first_seat(size, games):
    tournament = tournament_of(size, games=games)
    formats.plan(tournament)
    met = Counter(tuple(sorted(pairing.seats)) for pairing in tournament.pairings)
    assert met == dict.fromkeys(combinations(range(size), 2), games)
    assert set(Counter((p.round, n) for p in tournament.pairings for n in p.seats).values()) == {
        games
    }
    firsts = Counter(pairing.seats[0] for pairing in tournament.pairings)
    assert all(abs(2 * firsts[n] - (size - 1) * games) <= games % 2 for n in range(size))


def fewest_rematches(players, met, may_rest):
    """By a plain matching among those who have not met. -1 stands for the bye."""
    graph = rustworkx.PyGraph()
    node = {player: graph.add_node(player) for player in [*players, -1]}
    fresh = [pair for pair in combinations(sorted(players), 2) if pair not in met]
    fresh += [(player, -1) for player in may_rest if len(players) % 2]
    graph.add_edges_from_no_data([(node[one], node[other]) for one, other in fresh])
    return (len(players) + 1) // 2 - len(rustworkx.max_weight_matching(graph, max_cardinality=True))


@quickly
@given(SIZES, st.integers(1, 7), st.integers(0, 999), st.sampled_from([0, 0.03, 0.2]))
@example(2, 3, 0, 0)
@example(5, 12, 0, 0)
@example(200, 8, 0, 0.03)
def test_swiss_plays_all_its_rounds_with_fair_byes_and_no_needless_rematch(
    size, rounds, seed, leaving
):
    tournament = tournament_of(size, format="swiss", rounds=rounds)
    met, byes, played = set(), Counter(), 0
    for pairings, active in rounds_of(tournament, seed, leaving):
        played += 1
        assert sorted(n for pairing in pairings for n in pairing.seats) == sorted(active)
        may_rest = {n for n in active if byes[n] == min(byes[other] for other in active)}
        resting = [pairing.seats[0] for pairing in pairings if pairing.status == "bye"]
        assert len(resting) == len(active) % 2 and may_rest.issuperset(resting)
        pairs = {tuple(sorted(p.seats)) for p in pairings if p.status != "bye"}
        assert bool(pairs & met) == bool(fewest_rematches(active, met, may_rest))
        met |= pairs
        byes.update(resting)
    assert played == rounds or sum(not entrant.withdrawn for entrant in tournament.entrants) < 2


@quickly
@given(SIZES, st.sampled_from([1, 2, 3, 5]), st.integers(0, 999), st.sampled_from([0, 0.03, 0.2]))
@example(2, 1, 0, 0)
@example(200, 3, 0, 0.03)
def test_a_knockout_leaves_one_champion_and_nobody_plays_on_after_losing(
    size, best_of, seed, leaving
):
    tournament = tournament_of(size, format="knockout", best_of=best_of)
    for pairings, _ in rounds_of(tournament, seed, leaving):
        assert set(Counter(n for pairing in pairings for n in pairing.seats).values()) == {1}
    stages = bracket(tournament)
    rested = sorted(matchup.winner for matchup in stages[0] if matchup.decided_by == "bye")
    assert rested == list(range(2 ** len(stages) - size))
    remaining = set(range(size))
    for matchup in (each for stage in stages for each in stage if each.decided_by != "bye"):
        assert remaining.issuperset(matchup.entrants)
        (loser,) = set(matchup.entrants) - {matchup.winner}
        remaining.remove(loser)
        assert len(matchup.matches) <= best_of + 2
        if matchup.decided_by == "games":
            assert matchup.total(matchup.winner) > best_of / 2
    assert remaining == {stages[-1][0].winner}


def test_top_seeds_meet_last_and_a_matchup_stops_once_it_is_won():
    simulation = Simulation(tournament_of(8, format="knockout", best_of=3))
    simulation.play_on()
    assert [p.seats for p in simulation.tournament.pairings if p.round == 3] == [(0, 1), (1, 0)]
    ranks = [row.rank for row in standings(simulation.tournament).standings]
    assert ranks == [1, 2, 3, 3, 5, 5, 5, 5]


@quickly
@given(SIZES, st.integers(3, 6))
@example(200, 4)
def test_at_tables_everyone_has_each_seat_equally_often_and_meets_everyone(size, seats):
    size = max(size, seats)
    tournament = tournament_of(size, seats=seats)
    formats.plan(tournament)
    rounds = tournament.pairings[-1].round
    sat = Counter(place for pairing in tournament.pairings for place in enumerate(pairing.seats))
    assert sat == {(seat, n): rounds for seat in range(seats) for n in range(size)}
    assert all(len(set(pairing.seats)) == seats for pairing in tournament.pairings)
    met = Counter(pair for p in tournament.pairings for pair in combinations(sorted(p.seats), 2))
    assert len(met) == size * (size - 1) // 2
    assert max(met.values()) - min(met.values()) <= 4


@pytest.mark.parametrize("size", [4, 7])
def test_without_bidding_everyone_is_landlord_equally_often(size):
    simulation = Simulation(
        tournament_of(size, game="doudizhu", seats=None, config={"bidding": False})
    )
    simulation.play_on()
    game, landlords = get_game("doudizhu"), Counter()
    for match in simulation.started:
        state = game.start(match.game_config, Seed.of(match.seed), match.setups)
        landlords[match.players[state.view("public")["landlord"]]] += 1
    assert len(landlords) == size and len(set(landlords.values())) == 1
