"""Following a tournament while its server comes and goes."""

from collections.abc import Iterator
from contextlib import contextmanager

from fogline_client import Refused, Unreachable


@contextmanager
def ignoring_outages() -> Iterator[None]:
    try:
        yield
    except Unreachable:
        pass
    except Refused as refusal:
        if refusal.code not in ("unavailable", "rate_limited"):
            raise
