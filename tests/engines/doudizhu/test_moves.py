"""Move generation, held against the slow and obvious enumeration."""

from collections import Counter

from hypothesis import given, settings
from hypothesis import strategies as st

from fogline_engines.doudizhu import MOVES
from fogline_engines.doudizhu.rules.cards import from_text, holds, to_text, without
from fogline_engines.doudizhu.rules.play import NO_FAULT, fault
from tests.engines.doudizhu import obvious
from tests.engines.doudizhu.support import legal_cards, play, stacked

seeded = settings(max_examples=150, derandomize=True, database=None, deadline=None)


@st.composite
def hands(draw):
    """Dealt at random, or built from a stretch of ranks so as to be rich in runs and bombs."""
    if draw(st.booleans()):
        cards = draw(st.randoms(use_true_random=True)).sample(obvious.DECK, 33)
    else:
        ranks = obvious.ORDER[draw(st.integers(0, 13)) :]
        counts = st.sampled_from([3, 2, 3, 1, 4, 0, 6, 8])
        cards = [r for r in ranks for _ in range(min(draw(counts), obvious.DECK.count(r)))]
    return obvious.tidy(cards[: 34 - draw(st.integers(1, 33))]) or "3"


@seeded
@given(hands())
def test_leads_are_the_obvious_ones(hand):
    state = stacked([hand] * 4)
    found = {MOVES[m].cards: (MOVES[m].type, MOVES[m].key) for m in state.legal(0)}
    assert found == obvious.leads(hand)
    assert state.legal(0) == sorted(set(state.legal(0)))


@seeded
@given(hands(), hands(), st.data())
def test_answers_are_the_obvious_ones(leader, hand, data):
    moves = obvious.leads(leader)
    kind = data.draw(st.sampled_from(sorted({kind for kind, _ in moves.values()})))
    lead = data.draw(st.sampled_from(sorted(m for m in moves if moves[m][0] == kind)))
    state = stacked([leader, hand, "3", "3"])
    state._table.record["sizes"][0] += 1  # so that no lead ends the game
    play(state, lead)
    assert set(legal_cards(state)) == obvious.legal(hand, lead)
    record = state._table.record
    for move in data.draw(st.lists(st.sampled_from(MOVES), max_size=10)):
        assert (fault(record, move.id) == NO_FAULT) == (move.id in state.legal(1))


@seeded
@given(hands(), hands())
def test_packed_cards_count_as_multisets_do(first, second):
    packed = from_text(first), from_text(second)
    assert holds(*packed) == (Counter(first) >= Counter(second))
    assert to_text(without(*packed)) == obvious.tidy((Counter(first) - Counter(second)).elements())


def test_the_table_is_every_move_that_a_hand_has_room_for():
    assert [move.id for move in MOVES] == list(range(9080))
    everything = {cards for cards in obvious.leads(obvious.DECK) if len(cards) <= 33}
    assert {move.cards for move in MOVES[1:]} == everything


def test_a_long_list_of_leads():
    assert len(stacked(["333444555666777888999TTJJQQKKAA22"] * 4).legal(0)) == 1845
