import hashlib

import numpy as np
import pytest

from fogline_engines.lux.kernels import tables
from fogline_engines.lux.rules import energy, noise


@pytest.mark.parametrize(
    ("places", "sha256"),
    [
        (24, "455dc788c27b0b2892c379c72d608d26f698c7ba022d1b73191ad2574f71391c"),
        (49, "b9152b3331f2b1929e38f0a5ca7fd6919b48e6ff8556454a03d95567655ae947"),
    ],
    ids=["final", "launch"],
)
def test_energy_table_is_the_references(places, sha256):
    table = tables.energy_fields().reshape(49, 49, 24, 24)[:places, :places]
    assert hashlib.sha256(table.tobytes()).hexdigest() == sha256


def test_no_platforms_sine_could_round_a_field_differently():
    assert abs(energy.unrounded_energy_fields() % 1 - 0.5).min() > 1e-9


def test_whole_number_sine_is_accurate_all_round_the_circle():
    angles = np.array([*range(0, 2**32, 2**24), *range(12345, 2**32 + 2**30, 7_654_321)])
    sines = np.array([noise.sine(angle) for angle in angles.tolist()]) / 2**30
    assert abs(sines - np.sin(2 * np.pi * angles / 2**32)).max() < 1e-8
