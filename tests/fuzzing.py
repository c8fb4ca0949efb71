"""How hard the fuzz tests try. `pytest -m fuzz --hypothesis-profile long` is the longer run."""

import pytest
from hypothesis import HealthCheck, settings
from hypothesis.internal.conjecture import providers
from hypothesis.internal.constants_ast import Constants

LONGER_BY = 50
#: For `pytestmark`. The long run needs more than the usual time.
FUZZ = [pytest.mark.fuzz, pytest.mark.timeout(3600)]

settings.register_profile("long", print_blob=True)


def _is_long():
    return settings.get_current_profile_name() == "long"


def _local_constants(from_source=providers._get_local_constants):
    """Hypothesis also draws the literals of whichever of our modules are loaded, and has no
    setting for it. A seeded test's examples would change with the tests that ran before it."""
    return from_source() if _is_long() else Constants()


providers._get_local_constants = _local_constants


def effort(examples, **others):
    """Seeded and quick. In the long run, many times the examples, and new ones each time."""
    long = _is_long()
    return settings(
        max_examples=examples * (LONGER_BY if long else 1),
        derandomize=not long,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        **others,
    )
