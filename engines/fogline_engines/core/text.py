"""A game in words, for the plain table, a replay's list of moves and language models."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from fogline_engines.core.contract import Action, View, Viewer
from fogline_engines.core.guards import quote
from fogline_engines.errors import IllegalAction

#: In characters. A longer text is no action.
MAX_TEXT_LENGTH = 2000
_MAX_SUGGESTIONS = 5

_FENCE = re.compile(r"```(?:\w+\n)?")
_LEAD_IN = re.compile(r"\A(?:[-•>] )?[*_]*(?:(?:my |final )?(?:action|answer|move)[*_]*:)?", re.I)
_WRAPPING = " \t\r\n\ufeff\u200b\"'`*_“”‘’«»"
_REMARK = re.compile(r" \([^()]*\)\Z")
_ID = re.compile(r"id ?([0-9]{1,18})")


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

    def action_labels(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int]
    ) -> list[str]:
        """In the order of `legal`. Override this where the labels can share their work."""
        return [self.action_label(config, seat, view, action) for action in legal]

    def action_help(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int] | None
    ) -> str:
        """What the seat may answer now. A game with no ids, or very many, says how to write one."""
        labels = self.action_labels(config, seat, view, legal or ())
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

        This one finds a legal id by its label, as `find_label` does.
        """
        labels = self._labels_by_id(config, seat, view, legal)
        if (action := find_label(labels, text)) is not None:
            return action
        by_fold = {folded(label): label for label in labels.values()}
        if len(by_fold) > _MAX_SUGGESTIONS:
            near = get_close_matches(folded(text)[:80], by_fold, _MAX_SUGGESTIONS)
            hint = f"; the nearest are {_listed([by_fold[each] for each in near])}" if near else ""
        else:
            hint = f", which are {_listed([*labels.values()])}" if labels else ""
        raise IllegalAction(f"{quote(tidied(text))} names none of the legal actions{hint}")

    def _labels_by_id(
        self, config: Mapping[str, Any], seat: int, view: View, legal: Sequence[int] | None
    ) -> dict[int, str]:
        ids = [] if legal is None else list(map(int, legal))
        return dict(zip(ids, self.action_labels(config, seat, view, ids), strict=True))


def tidied(text: str) -> str:
    """An answer without what surrounds it: quotes, Markdown, "Action:" and a full stop."""
    text = _FENCE.sub("", unicodedata.normalize("NFKC", text)).replace("−", "-").strip(_WRAPPING)
    return _LEAD_IN.sub("", text).lstrip(_WRAPPING).rstrip(_WRAPPING + ".!")


def folded(text: str) -> str:
    """Tidied, in lower case, and with single spaces."""
    return " ".join(tidied(text).casefold().split())


def without_remark(text: str) -> str:
    """A label may end with a remark in parentheses, which nobody need type."""
    return _REMARK.sub("", text)


def check_length(text: str) -> None:
    if len(text) > MAX_TEXT_LENGTH:
        raise IllegalAction(f"an action has at most {MAX_TEXT_LENGTH:,} characters")


def find_label(labels: Mapping[int, str], text: str) -> int | None:
    """The id whose label the text is, or that it gives as "id 7". None if there is none.

    An exact match comes first, and then ever looser ones, since case can tell labels apart, as
    in chess. A bare number is never an id: it may be the label of an action that is illegal now.
    """
    check_length(text)
    for loosen in (str.strip, tidied, folded):
        wanted = loosen(text)
        if wanted and (named := [id_ for id_, it in labels.items() if loosen(it) == wanted]):
            return _only(labels, named, text)
    if named := [id_ for id_, it in labels.items() if folded(without_remark(it)) == wanted != ""]:
        return _only(labels, named, text)
    by_id = _ID.fullmatch(wanted)
    return int(by_id[1]) if by_id and int(by_id[1]) in labels else None


def _only(labels: Mapping[int, str], named: list[int], text: str) -> int:
    if len(named) > 1:
        choices = _listed([labels[each] for each in named[:_MAX_SUGGESTIONS]])
        raise IllegalAction(f"{quote(tidied(text))} could be any of {choices}")
    return named[0]


def _listed(labels: Sequence[str]) -> str:
    return ", ".join(map(repr, labels))
