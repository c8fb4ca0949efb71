import re

import numpy as np
import pytest

from fogline_engines import IllegalAction
from tests.engines.lux.support import played


@pytest.fixture(scope="module")
def state():
    """Each team has units in slots 0 to 3."""
    return played(10)


def with_row(slot, row):
    return [row if each == slot else [0, 0, 0] for each in range(16)]


@pytest.mark.parametrize(
    ("action", "message"),
    [
        (3, "16 rows of [kind, dx, dy], not an integer"),
        ({"action": []}, "not an object"),
        ("x" * 16, "not a string"),
        ([[0, 0, 0]] * 15, "this one has 15"),
        ([0] * 48, "this one has 48"),
        ([0] * 16, "row 0 must be [kind, dx, dy], not an integer"),
        (with_row(7, "abc"), "row 7 must be [kind, dx, dy], not a string"),
        (with_row(7, [1, 0]), "row 7 must be [kind, dx, dy], but has 2 values"),
        (with_row(2, [1.0, 0, 0]), "row 2: kind must be an integer, not a float"),
        (with_row(2, [5, True, 0]), "row 2: dx must be an integer, not a boolean"),
        (with_row(2, [5, np.True_, 0]), "row 2: dx must be an integer, not a boolean"),
        (with_row(15, [5, 0, "1"]), "row 15: dy must be an integer, not a string"),
        (with_row(15, [5, 0, None]), "row 15: dy must be an integer, not null"),
        (with_row(1, [[1], 0, 0]), "row 1: kind must be an integer, not a list"),
        (with_row(1, np.zeros(3)), "row 1: kind must be an integer, not a float"),
        (with_row(4, [5, 32768, 0]), "row 4: dx must be from -32768 to 32767"),
        (with_row(4, [-(10**5000), 0, 0]), "row 4: kind must be from -32768 to 32767"),
        (np.array(with_row(9, [5, 0, 65537])), "row 9: dy must be from -32768 to 32767"),
        (np.full((16, 3), 2**64 - 1, np.uint64), "row 0: kind must be from -32768 to 32767"),
        (np.zeros((3, 16), int), "not an array of shape (3, 16)"),
        (np.zeros((16, 3)), "integers, not float64 values"),
        (np.zeros((16, 3), bool), "integers, not bool values"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_the_cause_and_the_place(state, action, message):
    with pytest.raises(IllegalAction, match=re.escape(message)):
        state.check(0, action)


SENT = [[2, 7, -7], [5, -32768, 32767], [6, 1, 1], [-1, 1, 1], *[[5, 1, 1]] * 12]
STORED = [[2, 0, 0], [5, -32768, 32767], *[[0, 0, 0]] * 14]


@pytest.mark.parametrize(
    "sent",
    [
        SENT,
        tuple(map(tuple, SENT)),
        list(np.array(SENT)),
        [list(row) for row in np.array(SENT)],
        np.array(SENT),
        np.array(SENT, np.int16),
        np.array(SENT, ">i4", order="F"),
        np.frombuffer(np.array(SENT, np.int16).tobytes(), np.int16).reshape(16, 3),
    ],
)
def test_every_form_is_stored_alike_with_ignored_values_zeroed(state, sent):
    stored = state.check(1, sent)
    assert stored.tolist() == STORED
    assert stored.dtype == np.int16 and stored.flags.c_contiguous
    assert np.array_equal(sent, SENT)


def test_saps_at_the_ends_of_int16_are_dropped():
    wild, idle = played(10), played(10)
    wild.apply({seat: wild.check(seat, [[5, -32768, 32767]] * 16) for seat in (0, 1)})
    idle.apply({seat: idle.default_action(seat) for seat in (0, 1)})
    assert np.array_equal(wild.view(0)["units"]["energy"], idle.view(0)["units"]["energy"])
