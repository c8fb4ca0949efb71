from contextlib import ExitStack

import pytest

from tests.conftest import storage
from tests.harness import Server


@pytest.fixture
def new_site(request, tmp_path):
    """Starts an empty server, with no runner yet."""
    with ExitStack() as stack:

        def start(database="sqlite", **settings):
            # A scripted runner is heard from only when its test says so.
            usual = {"games": "pennies,stage", "runner_timeout_s": 3600}
            settings = usual | storage(request, database) | settings
            return stack.enter_context(Server(tmp_path, **settings))

        yield start
