"""Reading and writing a contest, each time only the parts that changed."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel, TypeAdapter

from fogline_server.contests.tournament.model import ACTIVE, Contest, Entrant, Head, Pairing, Status
from fogline_server.contests.tournament.settings import Format, TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.store.contests import tournaments

Part = TypeVar("Part", Entrant, Pairing)

#: Takes the id of a tournament that has changed.
TOURNAMENT_NEWS = "tournaments"

_ENTRANT, _PAIRING = TypeAdapter(Entrant), TypeAdapter(Pairing)


class Summary(BaseModel):
    """What lists show, kept in the tournament's own row."""

    id: str
    name: str
    game: str
    format: Format
    status: Status
    revision: int
    start: datetime | str
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    entered: int
    #: Pairings so far, byes aside.
    paired: int
    decided: int
    playing: int


def summary(contest: Contest) -> Summary:
    real = [pairing for pairing in contest.pairings if pairing.status != "bye"]
    counts = {
        "entered": len(contest.entrants),
        "paired": len(real),
        "decided": sum(not pairing.is_open for pairing in real),
        "playing": sum(pairing.status == "playing" for pairing in real),
    }
    return Summary.model_validate(vars(contest.terms) | vars(contest.head) | counts)


def create(connection: sa.Connection, contest: Contest) -> None:
    row = {"id": contest.head.id, "terms": contest.terms.model_dump(mode="json")}
    tournaments.add(connection, row | _head_row(contest))


def load(
    connection: sa.Connection, tournament: str, known: Contest | None, *, lock: bool = False
) -> Contest:
    """`known`, if given, is the contest as it was at some earlier time."""
    document = tournaments.head(connection, tournament, lock=lock)
    if document is None:
        raise Refusal("not_found", f"there is no tournament {tournament[:64]!r}")
    if known is None:
        known = Contest(
            TournamentSettings.model_validate(tournaments.terms(connection, tournament))
        )
    elif document["revision"] <= known.head.revision:
        return known
    contest, seen = known.draft(), known.head.revision
    contest.head = Head.model_validate(document)
    for entrant in tournaments.entrants_since(connection, tournament, seen):
        _place(contest.entrants, _ENTRANT.validate_python(entrant))
    for row in tournaments.pairings_since(connection, tournament, seen):
        result = row["result"] if row["document"]["status"] == "played" else None
        _place(contest.pairings, _PAIRING.validate_python(row["document"] | {"result": result}))
        contest.stamps[row["number"]] = row["revision"]
    return contest


class Revision:
    """What a draft changed. It is stored whole or, if another was stored first, not at all."""

    def __init__(self, before: Contest, draft: Contest) -> None:
        self._id, self._seen = before.head.id, before.head.revision
        common = {"tournament": self._id, "revision": self._seen + 1}
        self._entrants = [
            common
            | {"number": entrant.number, "player": entrant.player}
            | {"local": entrant.kind == "local", "document": _ENTRANT.dump_python(entrant)}
            for entrant in _changed(before.entrants, draft.entrants)
        ]
        self._pairings = [
            common
            | {"number": pairing.number, "match": pairing.match}
            | {"document": _PAIRING.dump_python(pairing, exclude={"result"})}
            for pairing in _changed(before.pairings, draft.pairings)
        ]
        self.is_empty = not (self._entrants or self._pairings) and draft.head == before.head
        draft.head.revision += not self.is_empty
        self._head = {} if self.is_empty else _head_row(draft)

    def claim(self, connection: sa.Connection) -> bool:
        """Locks the tournament's row, too."""
        return not self.is_empty and tournaments.revise(
            connection, self._id, self._seen, self._head
        )

    def store(self, connection: sa.Connection) -> None:
        tournaments.save_parts(connection, self._entrants, self._pairings)
        if self._head["status"] not in ACTIVE:
            tournaments.unseal(connection, self._id)


def _head_row(contest: Contest) -> dict[str, Any]:
    head = contest.head
    document = summary(contest).model_dump(mode="json") | head.model_dump(mode="json")
    return {"status": head.status, "revision": head.revision, "document": document}


def _changed(before: Sequence[Part], after: Sequence[Part]) -> Iterator[Part]:
    return (new for new, old in zip_longest(after, before) if new is not old)


def _place(parts: list[Part], part: Part) -> None:
    parts[part.number : part.number + 1] = [part]
