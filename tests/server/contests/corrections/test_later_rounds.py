"""What a correction does to the rest of each format, and that it is said beforehand."""

import pytest

from fogline_server.contests.tournament import commands, eligibility
from fogline_server.contests.tournament.corrections import outlook, results
from fogline_server.contests.tournament.model import Entrant
from fogline_server.contests.tournament.results.export import standings_rows
from fogline_server.contests.tournament.results.standings import standings
from fogline_server.errors import Refusal
from tests.server.contests.tournament.simulation import Simulation, tournament_of
from tests.server.contests.tournament.support import result


def started(size, baselines=0, **settings):
    simulation = Simulation(tournament := tournament_of(size + baselines, **settings))
    for entrant in tournament.entrants[size:]:
        tournament.update_entrant(entrant, baseline=True, kind="house", player="house:random")
    eligibility.start(tournament, simulation.now)
    return simulation, tournament


def played(size, **settings):
    simulation, tournament = started(size, **settings)
    simulation.play_on()
    assert tournament.header.status == "finished"
    return simulation, tournament


def between(tournament, *seats, stage=1):
    own = (p for p in tournament.of_stage(stage) if set(p.seats) == set(seats))
    return next(pairing for pairing in own if not pairing.superseded)


def upset(simulation, winner):
    simulation.step()
    (pairing,) = simulation.playing
    simulation.step({pairing.match: result([1 + (n != winner) for n in pairing.seats])})
    simulation.play_on()


def told(tournament, pairing, action):
    present = {entrant.player for entrant in tournament.entrants}
    return " ".join(outlook.of_pairing(tournament, pairing.number, action, present).consequences)


def order(tournament):
    return "".join(row.name for row in standings(tournament).standings)


def test_a_replay_that_changes_the_winner_replays_only_its_path_through_the_bracket():
    simulation, tournament = played(8, format="knockout")
    first, other_half = between(tournament, 0, 7), between(tournament, 1, 2)
    assert "If 0 wins it again, the later rounds stand" in told(tournament, first, "replay")
    assert "up to 2 later pairings" in told(tournament, first, "replay")
    results.replay(tournament, first.number, "An appeal.")
    upset(simulation, 7)
    assert [set(p.seats) for p in tournament.pairings if p.superseded] == [{0, 3}, {0, 1}]
    assert between(tournament, 1, 2) == other_half
    reached = [(row.name, row.reached) for row in standings(tournament).standings]
    assert reached[:3] == [("1", "Champion"), ("3", "Final"), ("2", "Semi-finals")]
    with pytest.raises(Refusal, match="no longer part"):
        results.replay(tournament, next(p for p in tournament.pairings if p.superseded).number, "?")


def test_a_replay_with_the_same_winner_changes_nothing_later():
    simulation, tournament = played(8, format="knockout")
    later = tournament.pairings[1:]
    results.replay(tournament, 0, "An appeal.")
    simulation.play_on()
    assert (tournament.pairings[1:], tournament.header.status) == (later, "finished")


def test_a_voided_knockout_match_is_made_up_by_an_extra_one():
    simulation, tournament = played(2, format="knockout")
    assert "goes on with another match" in told(tournament, tournament.pairings[0], "void")
    results.void(tournament, 0, "An appeal.")
    upset(simulation, 1)
    ((final,),) = standings(tournament).bracket
    assert (final.winner, final.extra) == ("1", [1])
    assert final.explanation == "Won 1 to 0 after 1 extra match"


def test_a_level_matchup_shows_its_deciding_totals():
    simulation, tournament = started(2, format="knockout")
    for scores in ([5, 5], [1, 4], [2, 2]):
        simulation.step()
        drawn = result([1, 1]).model_copy(update={"scores": scores})
        simulation.step({simulation.playing[0].match: drawn})
    ((final,),) = standings(tournament).bracket
    assert final.explanation == (
        "Level at 1.5 to 1.5 after 2 extra matches; won on total score, 11 to 8"
    )


def test_a_disqualified_champion_leaves_the_title_to_the_finalist_until_reinstated():
    _, tournament = played(4, format="knockout")
    before, champion = standings(tournament).standings, tournament.entrants[0]
    assert (
        "1 becomes the champion." in outlook.of_disqualification(tournament, champion).consequences
    )
    results.disqualify(tournament, champion, "Copied.")
    assert (order(tournament), tournament.header.status) == ("1230", "finished")
    assert standings(tournament).bracket[-1][0].decided_by == "disqualification"
    commands.reinstate(tournament, tournament.entrants[0])
    assert standings(tournament).standings == before


def test_a_swiss_keeps_its_later_rounds():
    simulation, tournament = played(8, format="swiss")
    first, later = tournament.pairings[0], tournament.pairings[1:]
    assert "Later rounds stay as they were paired" in told(tournament, first, "replay")
    results.replay(tournament, 0, "An appeal.")
    upset(simulation, 4)
    assert tournament.pairings[1:] == later
    assert {row.name: row.points for row in standings(tournament).standings}["0"] == 2


def test_groups_are_even_and_their_best_meet_other_groups_first():
    _, tournament = played(12, groups=4, knockout_of=8)
    table = standings(tournament)
    groups = [[int(row.name) for row in group] for group in table.groups]
    assert groups == [[0, 7, 8], [1, 6, 9], [2, 5, 10], [3, 4, 11]]
    assert all(any(set(p.seats) <= set(g) for g in groups) for p in tournament.of_stage(1))
    first_round = [set(map(int, matchup.entrants)) for matchup in table.bracket[0]]
    assert set().union(*first_round) == set(range(8))
    assert not any(pair <= set(group) for pair in first_round for group in groups)
    assert [row.rank for row in table.standings] == [1, 2, 3, 3, 5, 5, 5, 5, 9, 9, 9, 9]


def test_whoever_qualifies_on_appeal_takes_the_place_of_who_drops_out():
    simulation, tournament = played(6, groups=2, knockout_of=4)
    assert tournament.header.groups == [[0, 3, 4], [1, 2, 5]]
    decider, untouched = between(tournament, 3, 4), between(tournament, 0, 2, stage=2)
    assert "The knockout waits for it" in told(tournament, decider, "replay")
    results.replay(tournament, decider.number, "An appeal.")
    upset(simulation, 4)
    assert sorted(tournament.header.finalists) == [0, 1, 2, 4]
    assert between(tournament, 0, 2, stage=2) == untouched
    assert between(tournament, 1, 4, stage=2).status == "played"
    assert [set(p.seats) for p in tournament.pairings if p.superseded] == [{1, 3}]
    assert "4 qualifies in place of" not in told(tournament, between(tournament, 0, 4), "void")
    assert "3 qualifies in place of 4" in told(tournament, between(tournament, 3, 4), "void")


def test_a_swiss_is_followed_by_a_knockout_of_its_best_who_are_still_there():
    simulation, tournament = started(8, format="swiss", knockout_of=4, best_of=3)
    simulation.play_on(stuck=lambda pairing: pairing.round == 3)
    commands.withdraw(tournament, tournament.entrants[1])
    simulation.play_on()
    first_stage = [int(row.name) for row in standings(tournament).groups[0]]
    assert tournament.header.finalists == [n for n in first_stage if n != 1][:4]
    assert len(tournament.of_stage(2)) == 6 and order(tournament)[0] == "0"


@pytest.mark.parametrize(
    "settings", [{}, {"format": "swiss"}, {"format": "knockout"}, {"seats": 3, "baseline_games": 6}]
)
def test_baselines_take_no_rank_change_no_points_and_are_columns(settings):
    _, alone = played(4, **settings)
    _, tournament = played(4, baselines=1, **settings)
    table = standings(tournament)
    without = [
        row.model_copy(update={"baselines": {}, "strength": None}) for row in table.standings
    ]
    assert without == [
        row.model_copy(update={"strength": None}) for row in standings(alone).standings
    ]
    header, *rows = standings_rows(tournament, table)
    legs = settings.get("baseline_games", 2)
    for row in (dict(zip(header, row, strict=True)) for row in rows):
        assert (row["played_vs_4"], row["wins_vs_4"], row["beats_4"]) == (legs, legs, True)


@pytest.mark.parametrize(
    ("settings", "matches"), [({}, 4), ({"groups": 2}, 2), ({"format": "swiss", "rounds": 3}, 2)]
)
def test_a_late_entrant_joins_once_it_is_connected(settings, matches):
    simulation, tournament = started(4, baselines=1, **settings)
    simulation.step()
    tournament.entrants.append(Entrant(5, "late", "late", joining=True))
    simulation.step(after_s=3600)
    assert 5 not in tournament.header.seeds
    simulation.present.add("late")
    simulation.play_on()
    late = next(row for row in standings(tournament).standings if row.name == "late")
    assert (late.played + late.byes, late.baselines["4"].played) == (matches, 2)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"format": "knockout"}, "the knockout is drawn"),
        ({"seats": 3}, "the tables are balanced"),
        ({"format": "swiss", "rounds": 1}, "the last round is paired"),
    ],
)
def test_some_formats_bear_no_late_entry(settings, cause):
    simulation, tournament = started(4, **settings)
    simulation.step()
    tournament.entrants.append(Entrant(4, "late", "late"))
    with pytest.raises(Refusal, match=cause):
        commands.admit(tournament, tournament.entrants[4])
