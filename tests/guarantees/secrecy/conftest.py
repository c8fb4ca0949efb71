import gc

import pytest


@pytest.fixture(autouse=True)
def spare_the_collector():
    """As the server does, or it walks the compiler's objects again and again."""
    gc.freeze()
    yield
    gc.unfreeze()
