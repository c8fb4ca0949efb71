"""A match in its game's words. Each gives None if the game has no text, or if its text fails."""

import logging
from collections.abc import Callable
from functools import lru_cache

from fogline_engines import Action, State, View, Viewer
from fogline_engines.core.text import Text
from fogline_server.matches.model import Match

log = logging.getLogger("fogline")


def rules_text(match: Match) -> str | None:
    return _written(match, "rules page", lambda game: game.rules_text(match.public_config))


def view_text(match: Match, viewer: Viewer, view: View) -> str | None:
    return _written(match, "view", lambda game: game.view_text(match.public_config, viewer, view))


def action_label(match: Match, state: State, seat: int, action: Action) -> str | None:
    """`state` is the one on which the seat acts."""
    config = match.public_config
    return _written(
        match, "label", lambda game: game.action_label(config, seat, state.view(seat), action)
    )


def checked_text(text: object) -> str:
    """Raises for what is no text, or could not be sent as such."""
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    return text.encode().decode()


def _written(match: Match, what: str, write: Callable[[Text], str]) -> str | None:
    if not isinstance(game := match.engine, Text):
        return None
    try:
        return checked_text(write(game))
    except Exception as fault:
        _log_once(match.game, what, repr(fault)[:500])
        return None


@lru_cache(maxsize=256)
def _log_once(game: str, what: str, fault: str) -> None:
    log.warning("%s failed to write the text of a %s: %s", game, what, fault)
