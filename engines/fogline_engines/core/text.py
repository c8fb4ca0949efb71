"""A game in words, for the plain table, a replay's list of moves and language models."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any

from fogline_engines.core.contract import Action, View, Viewer
from fogline_engines.errors import IllegalAction


class Text(ABC):
    """A game that has text inherits this. It is given no state, so it can tell no secret.

    `config` is the public one. Lists may stand for a view's arrays.
    """

    @abstractmethod
    def rules_text(self, config: Mapping[str, Any]) -> str:
        """The rules in about a page of Markdown: enough to play by."""

    @abstractmethod
    def view_text(self, config: Mapping[str, Any], viewer: Viewer, view: View) -> str:
        """What the view holds, as plain text."""

    @abstractmethod
    def action_label(self, config: Mapping[str, Any], seat: int, view: View, action: Action) -> str:
        """One line for a legal id or a stored action, given the view on which the seat acts.

        No two legal actions share a label, and `read_action` reads it back.
        """

    def action_help(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int] | None
    ) -> str:
        """What the seat may answer now. A game with no ids, or very many, says how to write one."""
        labels = [self.action_label(config, seat, view, action) for action in legal or ()]
        return "\n".join(["Answer with one of these:", *labels])

    def read_action(
        self,
        config: Mapping[str, Any],
        seat: int,
        view: View,
        legal: Sequence[int] | None,
        text: str,
    ) -> object:
        """What a text names, as a seat would send it. Raises IllegalAction with the cause.

        This one finds a legal id by its label: as it is, or else whatever its case and spacing.
        """
        labels = {action: self.action_label(config, seat, view, action) for action in legal or ()}
        for fold in (str.strip, _folded):
            wanted = fold(text)
            named = [action for action, label in labels.items() if fold(label) == wanted]
            if len(named) == 1:
                return named[0]
        raise IllegalAction(f"{text[:80]!r} names none of the legal actions")


def _folded(text: str) -> str:
    return " ".join(text.casefold().split())
