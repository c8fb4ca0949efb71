import pytest

from tests.guarantees.access.callers import Callers


@pytest.fixture
def new_callers(server):
    made = []

    def make():
        made.append(Callers(server))
        return made[-1]

    yield make
    for callers in made:
        callers.cancel_tournaments()
