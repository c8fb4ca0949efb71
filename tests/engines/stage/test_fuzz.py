"""Whatever is typed as a deck or an ability is read rightly or refused, and never crashes."""

import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogline_engines import BadConfig
from fogline_engines.stage.formats.abilities import CONDITIONS, EFFECTS, read_ability
from fogline_engines.stage.formats.card_sets import read_card_set
from fogline_engines.stage.formats.card_text import card_text
from fogline_engines.stage.formats.deck_lists import read_deck
from fogline_engines.stage.rules import opcodes
from fogline_engines.stage.rules.constants import COLOUR_NAMES, MAX_PROGRAM_LENGTH
from tests.engines.stage.support import after_ability, assert_no_card_made_or_lost, play, start
from tests.fuzzing import FUZZ, effort

pytestmark = FUZZ
seeded = effort(150)

STARTER = read_card_set("starter")
LINES = ["{code} x {n}", "{n} x {code}", "{n}x {name}", "{name} x{n}", "{code};{n}", "{n}\t{code}"]
SCRAPS = st.one_of(
    st.sampled_from([*'x×*,;\t"#.\n\r\0\ufeff\ud800 ', "ST-1", "Busker", "card", "count", "Total"]),
    st.integers(0, 10**10).map(str),
    st.text(max_size=3),
)


@st.composite
def typed_decks(draw):
    """A legal deck, and a list of it in which each line is typed in its own way."""
    rng, deck, lines = draw(st.randoms(use_true_random=True)), Counter(), []
    for members, size in ((True, 48), (False, 12)):
        deck.update(rng.sample([card.id for card in STARTER.of_type(members)] * 4, size))
    for card_id, copies in deck.items():
        card, first = STARTER.cards[card_id], rng.randint(1, copies)
        for n in filter(None, (first, copies - first)):
            line = rng.choice(LINES).format(code=card.code, name=card.name, n=n)
            lines.append(
                rng.choice([str, str.lower, str.upper])(line) + rng.choice(["", " ", "\n"])
            )
    rng.shuffle(lines)
    opening = draw(st.sampled_from(["", "\ufeff", "My deck\n", "\ufeff# 4x Busker\n"]))
    return deck, opening + draw(st.sampled_from(["\n", "\r\n", "\r"])).join(lines)


@seeded
@given(typed_decks())
def test_any_deck_is_read_however_each_line_is_typed(typed):
    deck, text = typed
    assert read_deck(STARTER, text) == deck


@pytest.mark.slow
@seeded
@given(typed_decks(), st.sampled_from(["", "card,count\n", "Qty;Name\n"]), st.data())
def test_a_damaged_list_is_refused_briefly_or_gives_a_legal_deck(typed, header, data):
    text = header + typed[1]
    at = data.draw(st.integers(0, len(text)))
    text = (
        text[:at] + "".join(data.draw(st.lists(SCRAPS))) + text[at + data.draw(st.integers(0, 9)) :]
    )
    try:
        deck = read_deck(STARTER, text)
    except BadConfig as refusal:
        assert str(refusal).startswith(("line ", "a deck has"))
        assert len(str(refusal).encode()) < 400
    else:
        assert sum(deck.values()) == 60
        assert max(deck.values()) <= 4


VALUES = {
    "amount": st.integers(0, 99),
    "slot": st.sampled_from([0, 1, 2, "self"]),
    "position": st.integers(0, 2),
    "true": st.just(True),
    "colour": st.sampled_from(COLOUR_NAMES),
    "group": st.integers(0, 6),
}


def written(forms):
    return st.one_of(
        st.fixed_dictionaries(
            {key: VALUES[form.gives]} | ({form.detail: VALUES[form.detail]} if form.detail else {})
        )
        for key, form in forms.items()
    )


def branches(steps):
    conditions = st.lists(written(CONDITIONS), min_size=1, max_size=2)
    arm = st.lists(steps, max_size=2)
    return st.fixed_dictionaries({"if": conditions, "then": arm}, optional={"else": arm})


STEPS = st.recursive(written(EFFECTS), branches, max_leaves=4)
KEYS = st.sampled_from([*EFFECTS, *CONDITIONS, "if", "then", "else", "slot", "colour", "bytecode"])
JUNK = st.recursive(
    st.one_of(st.none(), st.integers(), st.floats(), st.text(max_size=3), *VALUES.values()),
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=2),
    max_leaves=6,
)
WORDS = st.lists(
    st.sampled_from([*range(-1, 21), 100, 101, *range(200, 221)]), min_size=4, max_size=4
)


@pytest.mark.slow
@seeded
@given(st.lists(STEPS, min_size=1, max_size=3))
def test_steps_compile_to_forward_jumps_and_play_as_their_bytecode_does(steps):
    program = read_ability(steps).program
    assert program[-1].op == opcodes.STOP
    for at, (op, v, _, _) in enumerate(program):
        if op in (opcodes.JUMP, opcodes.JUMP_UNLESS):
            assert at < at + v < len(program)
    bytecode = json.loads(json.dumps(program))
    assert after_ability(steps).view("full") == after_ability(bytecode).view("full")


@seeded
@given(
    JUNK
    | st.lists(STEPS | st.dictionaries(KEYS, JUNK, max_size=2), max_size=3)
    | st.fixed_dictionaries({"bytecode": st.lists(WORDS, max_size=8) | JUNK})
)
def test_any_ability_is_refused_or_has_text_and_keeps_every_card(data):
    try:
        ability = read_ability(data)
    except BadConfig as refusal:
        assert len(str(refusal)) < 600
        return
    assert len(ability.program) <= MAX_PROGRAM_LENGTH
    assert "None" not in card_text(ability)
    member = {"id": 1, "name": "M", "type": "member", "on_play": data}
    cards = {"cards": [member, {"id": 2, "name": "L", "type": "live", "score": 1}]}
    state = start(cards=cards, pool=True, force_start_order=0)
    assert_no_card_made_or_lost(play(state, state.legal(0)[1]))
