"""What a seat is told, and what it is not."""

from fogline_engines.hexwar import format_agents, format_battlefield
from tests.engines.hexwar.support import carrier, enemy, hosted, order, scenario, tank


def act(state, action):
    (seat,) = state.to_act
    state.apply({seat: state.check(seat, action)})


def test_an_unseen_move_leaves_a_waiting_seats_view_and_the_public_one_equal():
    state = hosted(scenario(), team_id=1)
    before = state.view(0), state.view("public")
    act(state, order("MOVE", "E", des=[6, 4]))
    assert (state.view(0), state.view("public")) == before
    assert state.view("public") == {"turn": 0, "to_act": 1, "done_reason": None, "winner": None}


def test_a_seen_move_shows_its_result_but_not_its_route_and_clears_older_events():
    state = hosted(scenario(enemy((6, 2))))
    act(state, 0)
    assert [event["type"] for event in state.view(0)["events"]] == ["end_turn"]
    act(state, order("MOVE", "E", des=[4, 2]))
    view = state.view(0)
    assert ([card["pos"] for card in view["enemies"]], view["events"]) == ([[4, 2]], [])


def test_an_enemy_card_has_no_passengers_stowed_weapons_or_readiness():
    ferry = carrier((4, 2), team=1, switchable_weapons=enemy()["switchable_weapons"])
    (card,) = hosted(scenario(enemy(None, carried_by="C"), ferry)).view(0)["enemies"]
    assert set(card) == {
        *("agent_id", "name", "team_id", "faction_id", "agent_type", "move_type", "pos"),
        *("current_weapon", "attack_range", "strike_types"),
        *("endurance", "mobility", "damage", "fuel", "info_level", "stealth_level", "defense"),
        "ammo",
    }


def test_a_hit_names_the_attacker_only_if_it_is_visible_and_each_hit_is_news():
    snipers = [tank(name, pos, 1, stealth_level=9) for name, pos in [("E", (4, 2)), ("F", (0, 2))]]
    state = hosted(
        scenario(tank("A", (2, 2), defense=9), *snipers, tank("G", (2, 4), 1)), team_id=1
    )
    views = []
    for attacker in "EFG":
        act(state, order("ATTACK", attacker, target_id="A"))
        views.append(state.view(0))
    hits = [(view["events"][0]["agent_id"], view["events"][0]["pos"]) for view in views]
    assert hits == [(None, None), (None, None), ("G", [2, 4])]
    assert views[0] != views[1]
    assert [card["agent_id"] for card in views[2]["enemies"]] == ["G"]


def test_allies_share_events_but_not_ids_or_rewards():
    state = hosted(scenario(enemy((4, 2)), tank("ally", (0, 0), team=2, mobility=1)))
    act(state, 25)
    mine, theirs = state.view(0), state.view(2)
    assert mine["events"] == theirs["events"] != []
    assert (mine["accum_reward"], theirs["accum_reward"]) == (4, 0)
    assert (list(theirs["action_blocks"]), theirs["action_count"]) == (["ally"], 33)


def test_briefings():
    view = hosted(scenario(enemy((4, 2)), tank("ally", (0, 0), team=2))).view(0)
    assert format_agents(view).startswith("## A\n- agent_id: A\n- name: Tank\n- team_id: 0\n")
    assert "- pos: [2, 2]\n" in format_agents(view)
    assert "flak" in format_agents(view)
    assert "flak" not in format_agents(view, ["E"])
    sector = {"sectorName": "North", "myUnitsID": ["A", "?"], "hostileUnitsID": ["E"]}
    headings = [line for line in format_battlefield(view, sector).split("\n") if "#" in line]
    assert headings == [
        *("# battlefield_name", "# my_agents", "## A"),
        *("# ally_agents", "# enemy_agents", "## E"),
    ]
    assert "# ally_agents\n## ally\n" in format_battlefield(view)


def test_a_name_cannot_add_a_heading_or_a_tag_to_a_briefing():
    view = hosted(scenario(enemy((4, 2), name="x\n# my_agents <b> [a](b)"))).view(0)
    assert "- name: x \\# my_agents \\<b> [a]\\(b)\n" in format_agents(view, ["E"])
