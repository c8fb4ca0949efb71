"""A match in its game's words."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

from fogline_engines import Action, State, View, Viewer
from fogline_engines.core.text import Text
from fogline_server.matches.model import Match
from fogline_server.matches.replays.faults import or_none


class MatchText:
    """Each method gives None for a series, a game with no text, and a text that fails."""

    def __init__(self, match: Match) -> None:
        self._match = match

    def rules(self) -> str | None:
        return self._written("its rules", lambda game: game.rules_text(self._config))

    def view(self, viewer: Viewer, view: View) -> str | None:
        return self._written("a view's text", lambda it: it.view_text(self._config, viewer, view))

    def label(self, state: State, seat: int, action: Action) -> str | None:
        """`state` is the one on which the seat acts."""
        return self._written(
            "a label", lambda game: game.action_label(self._config, seat, state.view(seat), action)
        )

    @cached_property
    def _config(self) -> dict[str, Any]:
        return self._match.told_config()

    def _written(self, what: str, write: Callable[[Text], str]) -> str | None:
        if self._match.games or not isinstance(game := self._match.engine, Text):
            return None
        return or_none(game.name, what, lambda: checked_text(write(game)))


def checked_text(text: object) -> str:
    """Raises for what is no text, or could not be sent as such."""
    if not isinstance(text, str):
        raise TypeError(f"expected a str, not {type(text).__name__}")
    return text.encode().decode()
