"""How hard the fuzz tests try. `pytest -m fuzz --hypothesis-profile long` is the longer run."""

import pytest
from hypothesis import HealthCheck, settings

LONGER_BY = 50
#: For `pytestmark`. The long run needs more than the usual time.
FUZZ = [pytest.mark.fuzz, pytest.mark.timeout(3600)]

settings.register_profile("long", print_blob=True)


def effort(examples, **others):
    """Seeded and quick. In the long run, many times the examples, and new ones each time."""
    long = settings.get_current_profile_name() == "long"
    return settings(
        max_examples=examples * (LONGER_BY if long else 1),
        derandomize=not long,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
        **others,
    )
