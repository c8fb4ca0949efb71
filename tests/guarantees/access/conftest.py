import pytest

from tests.guarantees.access.cast import Cast


@pytest.fixture
def new_cast(server):
    casts = []

    def make():
        casts.append(Cast(server))
        return casts[-1]

    yield make
    for cast in casts:
        cast.leave()
