"""The one place that tells a series from a single match."""

from typing import Protocol

from fogline_server.matches.kind import MatchKind
from fogline_server.matches.series.kind import Series
from fogline_server.matches.single import SingleMatch

_SINGLE_MATCH = SingleMatch()


class _HasGames(Protocol):
    """A proposal, a lobby or a match."""

    @property
    def games(self) -> int | None: ...


def kind_of(match: _HasGames) -> MatchKind:
    return Series(match.games) if match.games else _SINGLE_MATCH
