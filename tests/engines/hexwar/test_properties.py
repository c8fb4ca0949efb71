"""What holds at every step of seeded games on crowded random maps."""

from collections import Counter
from contextlib import suppress

import pytest

from fogline_engines import Chance, IllegalAction, Seed
from fogline_engines.core.views import plain
from fogline_engines.hexwar import GAME, HexwarEnv, NoPlan, Planner, distance, format_battlefield
from fogline_engines.hexwar.rules.knowledge import Knowledge
from fogline_engines.hexwar.rules.legality import legal_ids
from fogline_engines.rendering.pictures import open_painter
from tests.engines.hexwar.support import hosted, melee

SEEDS = range(6)


def walk(seed, turns=40):
    """Each state of a game in which every kind of action is as likely as any other."""
    data = melee(seed)
    state, chance = hosted(data, max_episode_steps=turns), Chance(Seed.of(seed))
    env = HexwarEnv(scenario=data, max_episode_steps=turns)
    while state.to_act:
        yield state, env
        by_kind = {}
        for action_id in env.legal_action_ids:
            by_kind.setdefault(env.id_to_action(action_id)["action_type"], []).append(action_id)
        action_id = chance.choice(chance.choice(list(by_kind.values())))
        state.apply({state.to_act[0]: action_id})
        env.step(action_id)


def test_the_matches_cover_every_kind_of_event():
    events = [e for seed in SEEDS for state, _ in walk(seed) for e in state.view("full")["events"]]
    kinds = {"move", "attack", "board", "release", "switch", "supply", "end_turn"}
    assert {event["type"] for event in events} == kinds
    assert any(event.get("ambush") for event in events)
    assert any(event.get("destroyed") for event in events)


@pytest.mark.parametrize("seed", SEEDS)
def test_one_unit_to_a_hex_nothing_negative_and_sight_as_the_rule_says(seed):
    for state, env in walk(seed):
        units = {card["agent_id"]: card for card in state.view("full")["units"]}
        standing = [card for card in units.values() if not card["carried_by"]]
        assert max(Counter(tuple(card["pos"]) for card in standing).values()) == 1
        for card in units.values():
            assert 0 < card["endurance"] <= card["max_endurance"]
            assert 0 <= card["fuel"] <= card["max_fuel"]
            assert card["ammo"] >= 0
            aboard = [other for other in units.values() if other["carried_by"] == card["agent_id"]]
            assert sorted(card["passengers"]) == sorted(other["agent_id"] for other in aboard)
            assert all(other["pos"] == card["pos"] and not other["passengers"] for other in aboard)
        faction = env.view["faction_id"]
        spotted = {
            target["agent_id"]
            for target in standing
            for friend in standing
            if friend["faction_id"] == faction != target["faction_id"]
            and (gap := distance(friend["pos"], target["pos"]))
            and (gap == 1 or gap + target["stealth_level"] <= friend["info_level"])
        }
        assert {card["agent_id"] for card in env.view["enemies"]} == spotted


@pytest.mark.parametrize("seed", SEEDS)
def test_every_legal_id_is_accepted_every_other_refused_and_all_convert_both_ways(seed):
    for step, (state, env) in enumerate(walk(seed)):
        if step % 4:
            continue
        (seat,) = state.to_act
        accepted = []
        for action_id in range(-1, env.action_space_size + 1):
            with suppress(IllegalAction):
                accepted.append(state.check(seat, action_id))
        assert accepted == state.legal(seat) == env.legal_action_ids
        assert [state.check(seat, action) for action in env.legal_actions] == accepted
        view = plain(state.view(seat))
        outlook = Knowledge.from_view(env.config, view)
        assert legal_ids(outlook) == accepted
        for unit in outlook.own_units:
            ids = list(outlook.ids.of_unit(unit.agent_id))
            assert [env.action_to_id(env.id_to_action(each)) for each in ids] == ids


@pytest.mark.parametrize("seed", SEEDS)
def test_a_planner_given_any_commands_offers_only_legal_steps(seed):
    env = HexwarEnv(scenario=melee(seed), max_episode_steps=60)
    chance, done, steps = Chance(Seed.of(seed)), False, 0
    while not done:
        planner = env.planner
        for card in env.get_agents():
            me, place = card["agent_id"], [chance.below(7), chance.below(7)]
            target = chance.choice([*planner.outlook.enemies, "nobody"])
            command = chance.choice(
                [
                    {"command": "move", "des": place},
                    {"command": "supply"},
                    {"command": "switch", "weapon": chance.below(2)},
                    {"command": "attack", "target_id": target, "count": 1 + chance.below(3)},
                    {"command": "release", "passenger": 0, "des": place},
                ]
            )
            if len(planner.queue(me)) < 3:
                with suppress(NoPlan):
                    planner.make_plan(command | {"agent_id": me})
            if step := planner.todo_action(me):
                assert env.action_to_id(step) in env.legal_action_ids
                steps += 1
                env.step(step)
        done = env.step(0)[4]["next_team"] == -1
    assert steps > 20


@pytest.mark.parametrize("seed", SEEDS)
def test_hidden_enemies_change_no_plan_briefing_advice_plane_or_picture(seed):
    chance, differed = Chance(Seed.of(seed)), False

    def told(state, seat, config):
        view, planner = state.view(seat), Planner(config)
        planner.observe(view)
        everyone = [f"u{number}" for number in range(2, 16)] + ["A", "E"]
        said = [format_battlefield(view, {"myUnitsID": everyone, "hostileUnitsID": everyone})]
        for unit in planner.outlook.own_units:
            me = {"agent_id": unit.agent_id}
            said.append(GAME.advise(config, seat, view, state.legal(seat), me))
            commands = [{"command": "attack", "target_id": target} for target in everyone]
            for command in [*commands, {"command": "move", "des": [3, 3]}]:
                try:
                    said.append(planner.make_plan(command | me))
                except NoPlan as failure:
                    said.append(str(failure))
        said.append(plain(GAME.encoder(config, seat, view).observation(view)))
        return [*said, open_painter(GAME, config, seat, "abcd").paint(view).tobytes()]

    for step, (state, env) in enumerate(walk(seed, turns=12)):
        if step % 8 == 0:
            (seat,) = state.to_act
            other = state.redraw_hidden(seat, chance)
            differed |= other.view("full")["units"] != state.view("full")["units"]
            assert told(state, seat, env.config) == told(other, seat, env.config)
    assert differed
