import gc

import pytest


@pytest.fixture(autouse=True)
def freeze_gc():
    """As the server does, or the collector walks the compiler's objects again and again."""
    gc.freeze()
    yield
    gc.unfreeze()
