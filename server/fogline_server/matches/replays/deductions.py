"""What a game works out for a seat from its views so far."""

from collections.abc import Callable
from typing import Any

from fogline_client.wire import to_json
from fogline_engines import View, Viewer
from fogline_engines.core.interfaces import Deductions
from fogline_server.matches.model import Match
from fogline_server.matches.replays.faults import or_none


def deducer(match: Match, viewer: Viewer) -> Callable[[View], Any] | None:
    """Only a seat of a single match has one, and only in some games. A fault gives None."""
    game, what = match.engine, "a seat's deductions"
    if match.games or not (isinstance(viewer, int) and isinstance(game, Deductions)):
        return None
    deduce = or_none(game.name, what, lambda: game.deducer(match.told_config(), viewer))
    return deduce and (lambda view: or_none(game.name, what, lambda: _sendable(deduce(view))))


def _sendable(deduced: object) -> object:
    to_json(deduced)
    return deduced
