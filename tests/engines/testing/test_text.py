"""Actions as people and language models type them. The conformance suite has the round trips."""

from functools import cache

import pytest

from fogline_engines import IllegalAction, Seed, get_game
from fogline_engines.core.selfplay import joint_actions, seat_house_bot
from fogline_engines.core.text import find_label
from fogline_engines.core.views import plain

LABELS = {3: "Bxc3", 4: "bxc3", 5: "Raise (to 4)", 6: "Raise (to 8)", 7: "Fold (lose 2)", 8: "3"}


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("Bxc3", 3),
        ("**bxc3**", 4),
        ("fold", 7),
        ("```text\nFOLD  (lose 2)\n```", 7),
        ("**Action:** “Fold”.", 7),
        ("- Ｆｏｌｄ!", 7),
        ("3", 8),
        ("id 3", 3),
        ("4", None),
        ("id 9", None),
        ("do not fold", None),
        ("", None),
    ],
)
def test_a_label_is_found_however_it_is_dressed(typed, action):
    assert find_label(LABELS, typed) == action


@pytest.mark.parametrize("typed", ["raise", "BXC3"])
def test_an_ambiguous_text_is_refused_with_its_meanings(typed):
    with pytest.raises(IllegalAction, match=r"could be any of '.*', '.*'"):
        find_label(LABELS, typed)


@cache
def turn_of(name):
    """The game, and what the seat that is to act was sent, a few steps into a match."""
    name, _, option = name.partition("+")
    game, seed = get_game(name), Seed.of(1)
    config = game.read_config({option: True} if option else {})
    seats = game.seat_range(config).default
    state = game.start(config, seed, [None] * seats)
    bots = [seat_house_bot(game, "random", config, seed, seat) for seat in range(seats)]
    for _, actions in zip(range(8 * (name == "lux")), joint_actions(state, bots), strict=False):
        state.apply(actions)
    seat = state.to_act[0]
    return (
        game,
        (game.public_config(config, seed), seat, plain(state.view(seat))),
        state.legal(seat),
    )


@pytest.mark.parametrize(
    ("name", "typed", "label"),
    [
        ("pennies", "I pick Tails.", "tails"),
        ("pennies", "0", "heads"),
        ("doudizhu+bidding", "2", "bid 2"),
        ("doudizhu+bidding", "I pass.", "pass"),
        ("doudizhu", "Play 10♠, 10♥", "TT (pair)"),
        ("doudizhu", '["3"]', "3 (single)"),
        ("lux", "Unit 0: move right\nunit 1 -> South.", "0 right; 1 down"),
        ("lux", "0, 1 and 2 up", "0 up; 1 up; 2 up"),
        ("lux", "1 sap at [1,2], all left", "0 left; 1 sap (1, 2); 2 left"),
        ("lux", "1 sap (40, 2) (out of range)", "1 sap (40, 2) (out of range)"),
        ("lux", str([[2, 0, 0]] + [[0, 0, 0]] * 15), "0 right"),
        ("lux", "wait", "all stay"),
        ("hexwar", "END_OF_TURN", "end turn"),
        ("hexwar", "Move Scout to 5,5", "a1 move to (5, 5)"),
        ("hexwar", "tank 1 moves to [5, 4].", "a2 move to (5, 4)"),
        ("hexwar", '{"action_type":"move","agent_id":"a1","des":[5,5]}', "a1 move to (5, 5)"),
        ("stage", "I pass", "pass"),
    ],
)
def test_what_is_typed_is_read(name, typed, label):
    game, turn, legal = turn_of(name)
    assert game.action_label(*turn, game.read_action(*turn, legal, typed)) == label


@pytest.mark.parametrize(
    ("name", "typed", "cause"),
    [
        ("pennies", "edge", "which are 'heads', 'tails'"),
        ("pennies", "h" * 3000, "at most 2,000"),
        ("doudizhu", "", "name the cards"),
        ("doudizhu", "pass", "you lead"),
        ("doudizhu", "34", "not a combination"),
        ("doudizhu", "33333333", "not in your hand"),
        ("doudizhu+bidding", "bid 4", "which are 'pass', 'bid 1'"),
        ("lux", "9 up", "no unit 9; yours are 0, 1, 2"),
        ("lux", "0 up; 0 down", "two orders"),
        ("lux", "0 up; 1 sideways", "cannot read '1 sideways'"),
        ("lux", "0 sap (20, 20)", "name the tile"),
        ("lux", "[[1, 0, 0]]", "16 rows"),
        ("hexwar", "b1 move to (5, 5)", "no one unit of yours; there are a1"),
        ("hexwar", "a1 attack b1", "no one enemy in sight"),
        ("hexwar", "a1 move to (50, 50)", "impassable"),
        ("hexwar", "a1 move north", "cannot find the hex"),
        ("hexwar", '{"command": "dance"}', "bad_command"),
        ("stage", "play Nobody left", "your hand has no 'nobody'"),
        ("stage", "activate center", "that slot is empty"),
        ("stage", "sing", "an action is 'play CARD SLOT'"),
    ],
)
def test_a_refusal_names_its_cause(name, typed, cause):
    game, turn, legal = turn_of(name)
    with pytest.raises(IllegalAction, match=cause):
        game.read_action(*turn, legal, typed)


@pytest.mark.parametrize(
    "typed", ["a2 move to (10, 6)", '{"command": "move", "agent_id": "a2", "des": [10, 6]}']
)
def test_hexwars_planner_takes_the_first_leg_to_a_far_hex(typed):
    from fogline_engines.hexwar import Planner

    game, (config, seat, view), legal = turn_of("hexwar")
    planner = Planner(config)
    planner.observe(view)
    first, _, *_ = planner.move("a2", [10, 6]).steps
    action = game.read_action(config, seat, view, legal, typed)
    assert game.action_label(config, seat, view, action) == f"a2 move to {tuple(first['des'])}"


def test_stage_takes_a_slot_in_other_words():
    game, turn, legal = turn_of("stage")
    labels = dict(zip(game.action_labels(*turn, legal), legal, strict=True))
    label = next(label for label in labels if label.endswith(" centre"))
    typed = label.replace(" centre", " into the center slot.").upper()
    assert game.read_action(*turn, legal, typed) == labels[label]


def test_the_help_for_a_long_list_is_short():
    game, turn, legal = turn_of("doudizhu")
    assert len(game.action_help(*turn, legal)) < len("".join(game.action_labels(*turn, legal))) / 2
