"""Real names, e-mail addresses and student ids, which only the organizer sees."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass

import sqlalchemy as sa

from fogline_server.store.tables import players, private_details
from fogline_server.store.upserts import put


@dataclass(frozen=True, repr=False)
class Details:
    real_name: str = ""
    email: str = ""
    student_id: str = ""

    def __bool__(self) -> bool:
        return bool(self.real_name or self.email or self.student_id)

    def over(self, earlier: "Details") -> "Details":
        """These, with what they leave out taken from `earlier`."""
        return Details(**vars(earlier) | {k: v for k, v in vars(self).items() if v})


_OWN = private_details.c
_DETAILS = sa.select(_OWN.player, _OWN.real_name, _OWN.email, _OWN.student_id)


def save(connection: sa.Connection, by_player: Mapping[str, Details]) -> None:
    rows = [
        {"player": player, "folded_email": own.email.casefold(), **vars(own)}
        for player, own in by_player.items()
    ]
    put(connection, private_details, rows)


def of(connection: sa.Connection, player: str) -> Details:
    return of_each(connection, [player])[player]


def of_each(connection: sa.Connection, ids: Collection[str]) -> dict[str, Details]:
    rows = connection.execute(_DETAILS.where(_OWN.player.in_(ids)))
    return dict.fromkeys(ids, Details()) | {player: Details(*rest) for player, *rest in rows}


def with_email(connection: sa.Connection, email: str) -> dict[str, Details]:
    return _enrolled_people(connection, _OWN.folded_email == email.strip().casefold())


def with_student_id(connection: sa.Connection, student_id: str) -> dict[str, Details]:
    return _enrolled_people(connection, _OWN.student_id == student_id)


def with_real_name(connection: sa.Connection, real_name: str) -> dict[str, Details]:
    return _enrolled_people(connection, _OWN.real_name == real_name)


def _enrolled_people(
    connection: sa.Connection, condition: sa.ColumnElement[bool]
) -> dict[str, Details]:
    """Someone who registered alone may only have taken the name that a roster later listed."""
    query = _DETAILS.join(players).where(condition, players.c.enrolled, players.c.kind != "bot")
    rows = connection.execute(query.order_by(players.c.created_at))
    return {player: Details(*rest) for player, *rest in rows}
