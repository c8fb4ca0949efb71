"""What an uploaded bot printed in a match, and how it failed. Both are for its authors alone."""

from datetime import datetime

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server.matches.model import Caller, Result
from fogline_server.matches.verdicts import Verdict
from fogline_server.runners.protocol import Purpose
from fogline_server.store import players
from fogline_server.store.runners import assignments, seats


class UploadedSeat(BaseModel):
    seat: int
    bot: str
    submission: int
    purpose: Purpose
    verdict: Verdict | None
    detail: str | None


class SeatLog(UploadedSeat):
    #: None if it has expired.
    log: str | None


class MatchLogs(BaseModel):
    #: False until the match is over and its runner has sent the logs.
    complete: bool
    seats: list[SeatLog]


class PlayedMatch(UploadedSeat):
    match_id: str
    game: str
    players: list[str]
    result: Result | None
    ended_at: datetime | None


class PlayedMatches(BaseModel):
    matches: list[PlayedMatch]
    next: int | None


def match_logs(
    connection: sa.Connection, match_id: str, is_over: bool, reader: Caller
) -> MatchLogs:
    """Those of the reader's own bots. They tell of its seat's views, so they wait for the end."""
    complete = is_over and not assignments.is_held(connection, match_id)
    own = []
    for row in seats.of_matches(connection, [match_id]) if is_over else ():
        if (bot := players.named(connection, row["bot"])) and reader.may_act_for(bot):
            output = seats.log(connection, row["number"]) if row["has_printed"] else b""
            text = None if output is None else output.decode(errors="replace")
            own.append(SeatLog.model_validate({**row, "log": text}))
    return MatchLogs(complete=complete, seats=own)


def played(
    connection: sa.Connection,
    bot: str,
    submission: int | None,
    failed: bool,
    before: int | None,
    limit: int,
) -> PlayedMatches:
    rows = seats.page(connection, bot, submission, failed, before, limit + 1)
    while_live = {"verdict": None, "detail": None}
    return PlayedMatches(
        matches=[
            PlayedMatch.model_validate({**row, **({} if row["ended_at"] else while_live)})
            for row in rows[:limit]
        ],
        next=rows[limit - 1]["number"] if len(rows) > limit else None,
    )
