"""Card files, generated text, and the starter set."""

import itertools
import json
import re

import pytest

from fogline_engines import BadConfig, make_batch
from fogline_engines.stage.formats.abilities import CONDITIONS, EFFECTS, read_ability
from fogline_engines.stage.formats.card_sets import read_card_set
from fogline_engines.stage.formats.card_text import card_text
from tests.engines.stage.support import GAME, seat, start, starter, starter_with

DECKS = ("Classic", "Chorus", "Rivals")
LIVE = {"id": 200, "name": "Gig", "type": "live", "score": 1}


def nested(depth):
    steps = []
    for _ in range(depth):
        steps = [{"if": [{"ahead": True}], "then": steps}]
    return steps


def test_the_first_fifteen_cards_are_as_the_rules_list_them():
    listed = (
        "Busker 1 1 R red 0|Hummer 1 1 B blue 1|Roadie 2 1 Y yellow 2|Drummer 2 1 R red 0|"
        "Fiddler 3 1 BB blue 1|Promoter 3 1 Y yellow 2|Heckler 4 1 RY None 0|Coach 4 1 YB None 2|"
        "Lyricist 5 1 RB None 1|Dancer 6 2 RRY None 0|Director 7 2 YYB None 2|"
        "Headliner 9 3 RRBB None 1|Open Mic 1 AAA any|Club Night 2 RBAAA any|Arena 3 RRYYBBAA any"
    )

    def line(card):
        hearts = card.get("hearts") or card["needs"]
        letters = "".join(colour[0].upper() * count for colour, count in hearts.items())
        if card["type"] == "live":
            return f"{card['name']} {card['score']} {letters} {card['cheer']}"
        return "{name} {cost} {blades} {letters} {cheer} {group}".format(letters=letters, **card)

    cards = read_card_set("starter").cards
    assert "|".join(line(cards[n].describe()) for n in [*range(1, 13), 101, 102, 103]) == listed
    assert {n: cards[n].written for n in range(1, 12) if cards[n].written} == {
        3: {"on_play": [{"draw": 1}]},
        4: {"on_activate": [{"hearts": 1, "colour": "yellow"}]},
        6: {"on_play": [{"charge": 1}]},
        7: {"on_activate": [{"tap_opponent": 1}]},
        8: {"on_activate": [{"untap": 1}]},
        9: {"on_activate": [{"draw": 1}]},
        10: {"on_play": [{"blades": 2}]},
        11: {"on_activate": [{"recall_live": 0}]},
    }


def test_the_starter_decks_use_every_card_effect_and_condition():
    cards = read_card_set("starter")
    assert {card for deck in cards.decks.values() for card in deck} == cards.cards.keys()
    written = json.dumps([card.written for card in cards.cards.values()])
    assert {*EFFECTS, *CONDITIONS} <= set(re.findall(r'"(\w+)":', written))


def share_of_seat_0(n, **options):
    batch = make_batch(
        "stage", n, opponent="greedy", layout="standard_512", auto_reset=False, **options
    )
    batch.reset()
    while not (step := batch.step(batch.house_actions("greedy"))).done.all():
        pass
    own, opposing = step.scores.T
    return (own > opposing).sum() / (own != opposing).sum()


@pytest.mark.parametrize("decks", [*itertools.combinations(DECKS, 2)], ids="-".join)
def test_no_deck_wins_more_than_60_percent_against_another(decks):
    assert 0.4 <= share_of_seat_0(3000, decks=decks) <= 0.6


@pytest.mark.parametrize("deck", DECKS)
def test_leading_the_first_round_is_no_advantage(deck):
    assert 0.47 <= share_of_seat_0(5000, decks=(deck, deck), force_start_order=0) <= 0.53


@pytest.mark.parametrize(
    ("ability", "text"),
    [
        ([{"draw": 2}, {"untap": 0}], "Draw 2 cards. Untap your left member."),
        ([{"hearts": 1, "colour": "any"}], "Gain 1 wild heart."),
        (
            [
                {
                    "if": [{"centre": True}, {"hand": 1}],
                    "then": [{"boost": 1}],
                    "else": [{"draw": 1}],
                }
            ],
            "If this member is in the centre and you hold at least 1 card, gain 1 boost; "
            "otherwise draw 1 card.",
        ),
        (
            nested(2),
            "If you are ahead on points, (if you are ahead on points, do nothing).",
        ),
        (
            {"bytecode": [[200, 0, 0, 0], [101, 2, 0, 0], [18, 0, 0, 9], [999, 0, 0, 0]]},
            "(0) Check that it is round 1. (1) If the check failed, go to (3). (2) Do nothing. "
            "(3) Stop.",
        ),
    ],
)
def test_text_is_generated(ability, text):
    assert card_text(read_ability(ability)) == text


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"cost": 100}, "cost must be a whole number from 0 to 99, not 100"),
        ({"cost": True}, "cost must be a whole number"),
        ({"cost": 10**5000}, "not a number that large"),
        ({"colour": "red"}, "a member has no field 'colour'"),
        ({"type": "spell"}, "type must be"),
        ({"type": "live"}, "score must be a whole number from 1 to 99"),
        ({"type": "live", "score": 1, "on_play": []}, "a live has no field 'on_play'"),
        ({"group": 7}, "group must be a whole number from 0 to 6"),
        ({"hearts": {"teal": 1}}, "hearts has no field 'teal'"),
        ({"hearts": {"red": -1}}, "hearts.red must be"),
        ({"cheer": ["red"]}, "cheer must be one of pink"),
        ({"code": "st-1"}, "code 'st-1' is also that of card 1"),
        ({"code": "A 1"}, "code must suit a deck list"),
        ({"on_play": [{"centre": True}]}, "on_play: step 1: centre is a condition"),
        ({"on_play": [{"draw": 1, "boost": 1}]}, "expected one effect"),
        ({"on_play": [{"draw": 1, "slot": 1}]}, "the effect has no field 'slot'"),
        ({"on_activate": [{"hearts": 1}]}, "on_activate: step 1: hearts needs a colour"),
        ({"on_play": [{"untap": 3}]}, 'untap must be 0, 1, 2 or "self"'),
        ({"on_play": [{"if": [{"draw": 1}]}]}, "expected one condition"),
        ({"on_play": [{"if": [{"ahead": False}]}]}, "ahead takes true"),
        ({"on_play": [{"if": [], "then": []}]}, "an if needs a condition"),
        ({"on_play": [{"if": [{"hand": 1}], "else": [{}]}]}, "step 1: else step 1: expected one"),
        ({"on_play": [{"draw": 1}] * 128}, "compiles to 129 instructions"),
        ({"on_play": nested(2000)}, "nested too deeply"),
        ({"on_play": {"bytecode": [[0, 0, 0, 0]] * 129}}, "bytecode has 129 entries"),
        ({"on_play": {"bytecode": [[10, 100, 0, 0]]}}, "instruction 0: the amount v must be"),
        ({"on_play": {"bytecode": [[12, 1, 7, 0]]}}, "the colour a must be"),
        ({"on_play": {"bytecode": [[100, 2**40, 0, 0]]}}, "v must be a whole number"),
        ({"on_play": {"bytecode": [[10, 1]]}}, "four numbers"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_the_card_and_the_field(fields, cause):
    with pytest.raises(BadConfig, match=rf"^card 50 \('Tester'\): .*{re.escape(cause)}"):
        read_card_set(starter_with(**fields))


@pytest.mark.parametrize(
    ("cards", "cause"),
    [
        (starter_with(id=2000), "entry 41 of cards: id must be a whole number from 1 to 1999"),
        (starter_with(id=1), "id is also that of 'Busker'"),
        (starter_with(name="a\ud800"), "name holds a control character"),
        (starter() | {"rules": 1}, "a card set has no field 'rules'"),
        (starter() | {"max_copies": 3}, "deck 'Classic': 4 copies of ST-1"),
        ({"cards": [LIVE]}, "a deck needs 48 members, but Custom has 0 at 4 copies each"),
        ({}, "cards must be a list"),
    ],
)
def test_a_bad_set_is_refused_as_a_config(cards, cause):
    with pytest.raises(BadConfig, match=re.escape(cause)):
        GAME.read_config({"cards": cards})


def test_a_set_may_hold_only_so_many_instructions():
    long = {"name": "Long", "type": "member", "on_play": {"bytecode": [[14, 1, 0, 0]] * 128}}
    cards = [long | {"id": number} for number in range(1, 258)]
    state = start(cards={"cards": [*cards[:-1], LIVE | {"id": 999}]}, pool=True, pool_members=[256])
    state.apply({state.to_act[0]: state.legal(state.to_act[0])[1]})
    assert seat(state, state.to_act[0])["boost"] == 128
    with pytest.raises(BadConfig, match=r"card 257 .* 32768 instructions"):
        read_card_set({"cards": cards})


def test_a_set_without_decks_gives_house_bots_an_even_spread():
    members = [{"id": n, "name": "M", "type": "member", "cost": n % 12} for n in range(1, 193)]
    deck = seat(start(cards={"cards": [*members, *(LIVE | {"id": 200 + n} for n in range(3))]}))
    assert sorted(card % 12 for card in deck["deck_list"][:48]) == sorted([*range(12)] * 4)
    assert deck["deck_list"][48:] == sorted([200, 201, 202] * 4)


def test_a_published_set_loads_again():
    published = GAME.public_config(GAME.read_config({}))
    assert GAME.public_config(GAME.read_config(published)) == published


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'{"cards": [\n{"id": 1,}]}', r"line 2, column \d+"),
        (
            b'{"cards": [{"id": 1, "cost": 1, "cost": 2}]}',
            "the field 'cost' is given twice, in the object that starts with 'id': 1",
        ),
        (b"[" * 200_000, "nested too deeply"),
        ('{"name": "Zoë"}'.encode("cp1252"), "save it as UTF-8"),
        (b" " * (8 * 2**20 + 1), "larger than 8192 KiB"),
    ],
    ids=range(5),
)
def test_a_bad_file_is_named(tmp_path, content, cause):
    (path := tmp_path / "mine.json").write_bytes(content)
    with pytest.raises(BadConfig, match=rf"mine\.json[:,] .*{cause}"):
        GAME.load_option("cards", path)


def test_a_file_saved_on_windows_loads(tmp_path):
    path = tmp_path / "mine.json"
    path.write_text(json.dumps(starter(), indent=1), encoding="utf-8-sig", newline="\r\n")
    assert GAME.load_option("cards", path) == starter()
