import pytest

from fogline_engines.hexwar import GAME
from fogline_engines.hexwar.formats.scenario_files import built_in
from fogline_engines.hexwar.rules.hexes import distance
from tests.engines.hexwar.support import GUN, enemy, hosted, melee, order, own, scenario, tank
from tests.engines.search.support import fitting_sample, followed


def assert_legal(sample):
    battle = sample._battle
    standing = [unit for unit in battle.forces.units.values() if unit.on_map]
    assert len({unit.pos for unit in standing}) == len(standing)
    for unit in battle.forces.units.values():
        assert unit.endurance <= unit.max_endurance and 0 <= unit.fuel <= unit.max_fuel
        assert 0 <= unit.ammo <= unit.weapon.max_ammo
        if unit.carried_by:
            carrier = battle.forces.units[unit.carried_by]
            assert unit.agent_id in carrier.passengers and carrier.accepts(unit)
            assert carrier.on_map and carrier.pos == unit.pos
            assert len(carrier.passengers) <= carrier.hangar.capacity
        elif unit.in_play:
            assert unit.pos in battle.board.passable(unit.move_type)


def units_of(state):
    return {card["agent_id"]: card for card in state.view("full")["units"]}


@pytest.mark.parametrize(
    ("name", "bot", "turns"),
    [
        ("duel", "v0", 30),
        pytest.param("duel", "commander", 40, marks=pytest.mark.slow),
        pytest.param("coast", "commander", 24, marks=pytest.mark.slow),
        pytest.param("coast", "random", 16, marks=pytest.mark.slow),
        pytest.param("front", "commander", 32, marks=pytest.mark.slow),
    ],
)
def test_every_enemy_is_where_it_is_thought_possible(name, bot, turns):
    match = followed("hexwar", 1, 0, bot, scenario=name, max_episode_steps=turns)
    moment = None
    for step, (state, determinizer) in enumerate(match):
        if moment == (moment := state.view(1)["moment"]):
            continue  # a sample is of the moment of the latest view
        truth, tracks = units_of(state), determinizer._beliefs.tracks
        for agent_id, card in truth.items():
            if card["faction_id"] != state.view(1)["faction_id"]:
                track = tracks[agent_id]
                if card["carried_by"]:
                    assert card["carried_by"] in track.carriers
                else:
                    assert tuple(card["pos"]) in track.places
        if step % 5 == 0 or not state.to_act:
            sample = fitting_sample(state, determinizer, step)
            assert_legal(sample)
            assert units_of(sample).keys() <= {*tracks, *truth}
            assert sample.view("full")["accum_reward"] == state.view("full")["accum_reward"]
            assert sample._battle.turns_completed == state._battle.turns_completed


def test_a_built_in_scenario_starts_as_its_file_says():
    state, determinizer = next(followed("hexwar", scenario="coast"))
    assert determinizer.sample(1).view("full") == state.view("full")


@pytest.mark.slow_except("0-True")
@pytest.mark.parametrize("fog", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_samples_fit_a_scenario_whose_units_are_secret(seed, fog):
    options = {"scenario": melee(seed), "max_episode_steps": 24, "war_fog": fog}
    for step, (state, determinizer) in enumerate(followed("hexwar", seed, seed, "v0", **options)):
        assert_legal(fitting_sample(state, determinizer, step))


def test_a_copy_of_a_built_in_scenario_gives_away_no_unit():
    _, determinizer = next(followed("hexwar", scenario=built_in("duel").data))
    enemies = [card for card in units_of(determinizer.sample(0)).values() if card["team_id"]]
    assert enemies and all(card["agent_id"].startswith("guess") for card in enemies)


def follow(data, *actions):
    state = hosted(data)
    determinizer = GAME.determinizer(GAME.public_config(GAME.read_config({"scenario": data})), 0)
    determinizer.observe(state.view(0))
    for action in actions:
        [seat] = state.to_act
        state.apply({seat: state.check(seat, action)})
        determinizer.observe(state.view(0))
    return [units_of(fitting_sample(state, determinizer, seed)) for seed in range(20)]


def test_an_enemy_that_was_seen_to_die_stays_dead():
    data = scenario(enemy((4, 2), max_endurance=3), tank("F", (6, 6), team=1))
    for units in follow(data, order("ATTACK", target_id="E")):
        assert "E" not in units and any(card["team_id"] == 1 for card in units.values())


def test_an_enemy_that_left_keeps_its_damage_and_is_within_one_move():
    data = scenario(enemy((4, 2)))
    samples = follow(data, order("ATTACK", target_id="E"), 0, order("MOVE", "E", des=[6, 2]), 0)
    assert {units["E"]["endurance"] for units in samples} == {6}
    places = {tuple(units["E"]["pos"]) for units in samples}
    assert len(places) > 1 and all(distance(place, (4, 2)) == 2 for place in places)


def test_a_shot_from_the_fog_puts_an_enemy_in_range():
    data = scenario(own(info_level=1, switchable_weapons=[GUN]), enemy((4, 2)))
    for units in follow(data, 0, order("ATTACK", "E", target_id="A"), 0):
        assert [distance(c["pos"], (2, 2)) for c in units.values() if c["team_id"]] == [2]
