"""The games of OpenSpiel (github.com/google-deepmind/open_spiel), as `openspiel.NAME`."""

from typing import TYPE_CHECKING

from fogline_engines.core.lazy import lazy_exports

if TYPE_CHECKING:
    from fogline_engines.openspiel.family import FAMILY
else:
    __getattr__ = lazy_exports(__name__, FAMILY="family")

__all__ = ["FAMILY"]
