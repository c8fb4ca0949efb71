"""Packages that only some uses need, and so come with an extra."""

from collections.abc import Iterator
from contextlib import contextmanager


class MissingExtra(ImportError):
    """The message says what to install."""


@contextmanager
def needing_extra(extra: str, purpose: str) -> Iterator[None]:
    """Put this around the import of an optional package."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtra(
            f"{purpose} needs the module {error.name}; "
            f"install Fogline with its `{extra}` extra: pip install 'fogline[{extra}]'"
        ) from error
