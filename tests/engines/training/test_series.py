import zlib

import numpy as np
import pytest

from fogline_engines.training.series import pack_actions, unpack_actions


@pytest.mark.parametrize("extreme", [-128, 127, 128, -(2**15)])
def test_stored_actions_come_back_whole(extreme):
    actions = np.arange(24, dtype=np.int16).reshape(2, 4, 3)
    actions[1, 2, 0] = extreme
    assert np.array_equal(unpack_actions(pack_actions(actions)), actions)


def test_the_stored_form_is_fixed():
    stored = bytes.fromhex("01 02 02000000 01000000") + zlib.compress(b"\x05\xff")
    assert unpack_actions(stored).tolist() == [[5], [-1]]
