"""Reading and writing a tournament, each time only the parts that changed."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import zip_longest
from typing import Any, TypeVar

import sqlalchemy as sa
from pydantic import BaseModel, TypeAdapter

from fogline_server.contests.tournament.model import (
    ACTIVE,
    Entrant,
    Header,
    Pairing,
    Status,
    Tournament,
)
from fogline_server.contests.tournament.settings import Format, TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.store.contests import ratings, tournaments

Part = TypeVar("Part", Entrant, Pairing)

#: The bus address that is sent a tournament's id when it has changed.
TOURNAMENT_CHANGES = "tournaments"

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
    deadline: datetime | None = None
    created_at: datetime
    started_at: datetime | None
    ended_at: datetime | None
    entered: int
    #: Pairings so far, byes aside.
    paired: int
    decided: int
    playing: int


def summary(tournament: Tournament) -> Summary:
    real = [pairing for pairing in tournament.pairings if pairing.status != "bye"]
    counts = {
        "entered": len(tournament.entrants),
        "paired": len(real),
        "decided": sum(not pairing.is_open for pairing in real),
        "playing": sum(pairing.status == "playing" for pairing in real),
    }
    return Summary.model_validate(vars(tournament.settings) | vars(tournament.header) | counts)


def create(connection: sa.Connection, tournament: Tournament) -> None:
    row = {"id": tournament.header.id, "terms": tournament.settings.model_dump(mode="json")}
    tournaments.add(connection, row | _header_row(tournament))


def load(
    connection: sa.Connection, tournament_id: str, known: Tournament | None, *, lock: bool = False
) -> Tournament:
    """`known`, if given, is the tournament as it was at some earlier time."""
    document = tournaments.header(connection, tournament_id, lock=lock)
    if document is None:
        raise Refusal("not_found", f"there is no tournament {tournament_id[:64]!r}")
    if known is None:
        known = Tournament(_settings(connection, tournament_id))
    elif document["revision"] <= known.header.revision:
        return known
    tournament, seen = known.copy(), known.header.revision
    tournament.header = Header.model_validate(document)
    if seen < tournament.header.settings_revision:
        tournament.settings = _settings(connection, tournament_id)
    del tournament.entrants[document["entered"] :]
    for entrant in tournaments.entrants_since(connection, tournament_id, seen):
        _place(tournament.entrants, _ENTRANT.validate_python(entrant))
    for row in tournaments.pairings_since(connection, tournament_id, seen):
        result = row["result"] if row["document"]["status"] == "played" else None
        _place(tournament.pairings, _PAIRING.validate_python(row["document"] | {"result": result}))
        tournament.pairing_revisions[row["number"]] = row["revision"]
    return tournament


def entries_of(connection: sa.Connection, player: str) -> Iterator[tuple[Summary, Entrant]]:
    for tournament_id, entrant in tournaments.entries_of(connection, player).items():
        if header := tournaments.header(connection, tournament_id, lock=False):
            yield Summary.model_validate(header), _ENTRANT.validate_python(entrant)


class Revision:
    """A tournament's changes. They are stored whole or, if others were stored first, not at all."""

    def __init__(self, before: Tournament, after: Tournament) -> None:
        self._id, self._seen = before.header.id, before.header.revision
        common = {"tournament": self._id, "revision": self._seen + 1}
        self._entrants = [
            common
            | {"number": entrant.number, "player": entrant.player}
            | {
                "local": entrant.kind == "local",
                "document": _ENTRANT.dump_python(entrant, mode="json"),
            }
            for entrant in _changed(before.entrants, after.entrants)
        ]
        self._pairings = [
            common
            | {"number": pairing.number, "match": pairing.match}
            | {"document": _PAIRING.dump_python(pairing, mode="json", exclude={"result"})}
            for pairing in _changed(before.pairings, after.pairings)
        ]
        if has_new_settings := after.settings is not before.settings:
            after.header.settings_revision = self._seen + 1
        self._entered = len(after.entrants)
        self._has_fewer = self._entered < len(before.entrants)
        has_new_rows = self._entrants or self._pairings or self._has_fewer
        self.is_empty = not has_new_rows and after.header == before.header
        self._game, self._struck = after.settings.game, {}
        if has_new_rows and after.settings.rated:
            then, now = before.struck_matches(), after.struck_matches()
            self._struck = {match: now.get(match) for match, _ in then.items() ^ now.items()}
        after.header.revision += not self.is_empty
        self._header = {} if self.is_empty else _header_row(after)
        if has_new_settings:
            self._header["terms"] = after.settings.model_dump(mode="json")

    def claim(self, connection: sa.Connection) -> bool:
        """False if the tournament has changed meanwhile. Otherwise its row is now locked."""
        return not self.is_empty and tournaments.revise(
            connection, self._id, self._seen, self._header
        )

    def store(self, connection: sa.Connection) -> None:
        tournaments.save_entrants_and_pairings(connection, self._entrants, self._pairings)
        if self._has_fewer:
            tournaments.remove_entrants(connection, self._id, first=self._entered)
        if self._struck:
            ratings.strike(connection, self._game, self._struck)
        if self._header["status"] not in ACTIVE:
            tournaments.unseal(connection, self._id)


def _settings(connection: sa.Connection, tournament_id: str) -> TournamentSettings:
    return TournamentSettings.model_validate(tournaments.settings(connection, tournament_id))


def _header_row(tournament: Tournament) -> dict[str, Any]:
    header = tournament.header
    document = summary(tournament).model_dump(mode="json") | header.model_dump(mode="json")
    return {"status": header.status, "revision": header.revision, "document": document}


def _changed(before: Sequence[Part], after: Sequence[Part]) -> Iterator[Part]:
    return (new for new, old in zip_longest(after, before[: len(after)]) if new is not old)


def _place(parts: list[Part], part: Part) -> None:
    parts[part.number : part.number + 1] = [part]
