import re

import pytest

from fogline_engines import BadConfig
from tests.engines.stage.support import GAME, starter

CARDS = [card for card in starter()["cards"] if card["id"] <= 12 or 101 <= card["id"] <= 103]
CLASSIC = {card["code"]: 4 for card in CARDS}
#: A set whose codes are the default ones: its ids.
NUMBERED = {"cards": [{k: v for k, v in card.items() if k != "code"} for card in CARDS]}


def listed(form, before="", end="\n"):
    return before + "".join(form.format(**card) + end for card in CARDS)


def read(setup, **config):
    return GAME.check_setup(GAME.read_config(config), setup)


@pytest.mark.parametrize(
    "text",
    [
        *map(listed, ("{code} x 4", "4 x {code}", "4x {code}", "{code} x4", "x4 {code}")),
        *map(
            listed, ("4 {code}", "{code} 4", "{code} 4X", "{code}x4", "4 × {code}", "st-{id} * 4")
        ),
        *map(listed, ("4 {name}", "4x {code} {name}", "{name} ({code}) x4", "{code} x 4 {name}")),
        *map(
            listed, ("{code};4", "{code}\t4\t{name}", "4, {code}", "{code} x 4;", "{code} x4 # ok")
        ),
        listed("{code}\n{code} x 2\n\n  {code}  "),
        listed("4x {code}", end="; "),
        listed("4 x {code}", "\ufeffMy best deck\r\n\r\n# for Friday\r\n", "\r\n"),
        listed("4 x {code}", "Members (48)\n").replace("4 x ST-101", "Lives:\n4 x ST-101"),
        listed("{code},4", "card,count\n"),
        listed("{code},４", "card,count\n") + "Total,60",
        listed('"{code}";"4"', '\ufeffsep=;\r\n"Card";"Count"\r\n', "\r\n;\r\n"),
        listed('{id},"{name}, the card",4.0,{code}', "Deck 2,,,\n,,,\nid,name,Qty,code\n"),
        listed("{code}\t4", "card\tcount\nST-31\t0\n"),
        *map(listed, ("4x ST–{id}", "4\u00a0x\u00a0ST\u2011{id}", "st {id} x4", "4x st{id}")),
        *map(listed, ("• 4x {name}", "- 4x {code}", "“{name}” x4", "{name} – 4", "4x ‘{name}’")),
        listed("4x\u200b {name}\u200e", "Busker!\n"),
        listed("“{code}”,“4”", "“card”,“count”\n"),
        " classic\n",
        "‘Classic’",
        CLASSIC,
    ],
    ids=lambda text: repr(text)[:32],
)
def test_a_list_loads_however_it_was_typed(text):
    assert read(text) == CLASSIC


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        (listed("4 x {code}").replace("ST-3", "ST-300"), "line 3: Starter has no card that '4 x"),
        (listed("4 x {code}").replace("ST-1\n", "TS-1\n"), "line 1: Starter has no card that"),
        (listed("4 x {code}") + "ST-1", "line 16: 5 copies of ST-1, but a deck may hold 4"),
        (listed("4 x {code}", "5 x ST-20\n"), "line 1: 5 copies of ST-20"),
        (listed("3 x {code}"), "a deck has 48 members and 12 lives, but this has 36 and 9"),
        (listed("{code},four", "card,count\n"), "line 2: the count must be a whole number"),
        (listed("{code},-4", "card,count\n"), "line 2: the count must be a whole number"),
        (listed("{code}", "card,count\n"), "line 2: the count must be a whole number, not ''"),
        (listed("{code},4,4", "card,count,qty\n"), "line 1: the header must name one card column"),
        ("Chorsu", "its decks are Classic, Chorus, Rivals"),
        ("", "this has 0 and 0"),
        ("x" * 70_000, "may have 65536 characters"),
        ("ST-1\n" + "1 " * 600, "line 2: a line may have 1000 characters"),
        ({"ST-1": "4"}, "the count of ST-1 must be a whole number"),
        ([1, 2], "a deck is a name, a list as text or copies by code"),
    ],
    ids=lambda value: repr(value)[:24],
)
def test_a_wrong_list_is_refused_with_the_line_and_the_cause(setup, cause):
    with pytest.raises(BadConfig, match=re.escape(cause)):
        read(setup)


def test_numbers_as_codes_are_read_only_where_they_are_clear():
    wanted = {str(card["id"]): 4 for card in CARDS}
    for text in (listed("4x {id}"), listed("{id} x4"), listed("4,{id}", "count,card\n")):
        assert read(text, cards=NUMBERED) == wanted
    mixed = listed("{id} x4").replace("12 x4", "12 x 4").replace("101 x4", "4 x 101")
    assert read(mixed, cards=NUMBERED) == wanted
    with pytest.raises(BadConfig, match=r"line 1: .* two ways; write '1 x4' or '4 x1'"):
        read(listed("{id} x 4"), cards=NUMBERED)


def test_the_stored_form_is_read_unchanged_and_order_does_not_matter():
    stored = read("\n".join(reversed(listed("{code} x 4").splitlines())))
    assert list(stored.items()) == list(read(stored).items()) == list(CLASSIC.items())


def renamed(*names):
    cards = [card | {"name": name} for card, name in zip(CARDS, names, strict=False)]
    return {"cards": cards + CARDS[len(names) :]}


def review(setup, **config):
    return GAME.review_setup(GAME.read_config(config), setup)


@pytest.mark.parametrize(
    ("name", "typed"),
    [
        ("Rock 'n' Roll", "Rock ‘n’ Roll"),
        ("Diva’s Aide", "divas aide"),
        ("Diva's Aide", "Divaʼs Aide"),
        ("Stand-in", "Stand — in"),
        ("Wait...", "Wait…"),
        ('The "Voice"', "The «Voice»"),
        ("Zoë", "Zoe"),
        ("Sound Check", "Sound\u00adcheck"),
        ("Fan #1", "Fan #1"),
        ("🎤", "🎤"),
    ],
)
def test_a_name_is_found_as_people_and_word_processors_write_it(name, typed):
    assert review(f"4x {typed}", cards=renamed(name)).setup == {"ST-1": 4}


def test_names_that_differ_only_in_punctuation_are_not_guessed():
    cards = renamed("Star", "Star!")
    draft = review("Star\n2x Star!\nStar?\nST-1 2", cards=cards)
    assert draft.setup == {"ST-1": 3, "ST-2": 2}
    assert draft.faults[0] == "line 3: this can be read in two ways; write 'ST-1 x1' or 'ST-2 x1'"


def test_a_name_may_look_like_a_comment():
    draft = review("2x Fan #1\n3x Fan # for now", cards=renamed("Fan", "Fan #1"))
    assert draft.setup == {"ST-1": 3, "ST-2": 2}


def test_a_review_has_every_fault_and_keeps_what_it_could_not_read():
    draft = review("Mine\n# soon\n5x ST-1\n4x Buster\nLives:\n2x ST-101\nST-999")
    assert draft.setup == {"ST-1": 5, "ST-101": 2}
    places = [fault.partition(":")[0] for fault in draft.faults[:-1]]
    assert places == ["line 1", "line 3", "line 4", "line 7"]
    assert draft.faults[-1].endswith("but this has 5 and 2")
    assert draft.unread == ["Mine", "# soon", "4x Buster", "ST-999"]
    assert len(review({"ST-1": 5, "ST-999": 1}).faults) == 3
