"""Where a match belongs in its tournament, read without loading the tournament."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server.contests.tournament.formats import knockout
from fogline_server.contests.tournament.model import BASELINE_STAGE
from fogline_server.store.contests import tournaments


class MatchPlace(BaseModel):
    id: str
    name: str
    #: As in "Round 2", "Final" or "Entry check".
    round_name: str
    #: These are None for an entry check.
    pairing: int | None = None
    stage: int | None = None
    round: int | None = None
    #: By seat. None where a house bot stood in.
    entrants: list[str | None] = []
    #: Whether its result was struck out, and the organizer's reason if it gave one.
    voided: bool = False
    reason: str | None = None


def match_places(connection: sa.Connection, match_ids: Collection[str]) -> dict[str, MatchPlace]:
    rows = tournaments.places_of(connection, match_ids)
    seated: dict[str, set[int]] = defaultdict(set)
    for row in rows:
        seated[row["tournament"]].update(row["pairing"]["seats"] if row["pairing"] else ())
    entered = {each: tournaments.some_entrants(connection, each, seated[each]) for each in seated}
    return {row["id"]: _place(row, entered[row["tournament"]]) for row in rows}


def _place(row: sa.RowMapping, entered: Mapping[int, Any]) -> MatchPlace:
    header, pairing = row["header"], row["pairing"]
    if pairing is None:
        return MatchPlace(id=header["id"], name=header["name"], round_name="Entry check")
    stage = pairing.get("stage", 1)
    reasons = {each["match"]: each["reason"] for each in pairing.get("corrections", ())}
    return MatchPlace(
        id=header["id"],
        name=header["name"],
        round_name=_round_name(header, stage, pairing["round"]),
        pairing=pairing["number"],
        stage=stage,
        round=pairing["round"],
        entrants=[
            entered[number]["name"] if entered[number]["player"] == player else None
            for number, player in zip(pairing["seats"], row["players"], strict=True)
        ],
        voided=row["id"] in pairing.get("voided", ()),
        reason=reasons.get(row["id"]),
    )


def _round_name(header: Mapping[str, Any], stage: int, number: int) -> str:
    if stage == BASELINE_STAGE:
        return "Against a baseline"
    if stage == 1 and header["format"] != "knockout":
        return f"Round {number}"
    seeds = header["seeds" if stage == 1 else "finalists"]
    return knockout.round_name(number, knockout.round_count(len(seeds)))
