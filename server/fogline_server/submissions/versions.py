"""A bot's submissions as its authors see them, and their choice among them."""

import zlib
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa

from fogline_engines import get_game
from fogline_server.errors import Refusal
from fogline_server.matches.model import Caller
from fogline_server.offered_games import check_ranked
from fogline_server.settings import Settings
from fogline_server.store import players
from fogline_server.store.contests import ratings, tournaments, versions
from fogline_server.store.database import advisory_lock
from fogline_server.store.runners import assignments
from fogline_server.store.submissions import files, submissions, uploaded_bots
from fogline_server.submissions import policy
from fogline_server.submissions.model import (
    PENDING,
    RatedSubmission,
    Submission,
    SubmissionDetails,
    SubmissionPage,
    UploadedBot,
    UploadedBotChange,
)


def load(connection: sa.Connection, bot: str, number: int) -> Submission:
    if row := submissions.get(connection, bot, number):
        return Submission.model_validate(row)
    raise Refusal("not_found", f"{bot} has no submission {number}")


def with_file(connection: sa.Connection, bot: str, number: int) -> Submission:
    submission = load(connection, bot, number)
    if not submission.has_file:
        raise Refusal("not_found", f"the file of submission {number} was deleted")
    if submission.status == "storing":
        raise Refusal("conflict", f"submission {number} is still being stored")
    return submission


def details(connection: sa.Connection, bot: str, number: int) -> SubmissionDetails:
    (submission,) = _rated(connection, bot, [load(connection, bot, number)])
    compressed, ahead = submissions.build_log(connection, bot, number), None
    if submission.status == "queued":
        ahead = submissions.count(connection, "queued", before=submission.submitted_at)
    build_log = zlib.decompress(compressed).decode(errors="replace") if compressed else ""
    return SubmissionDetails(**vars(submission), build_log=build_log, ahead=ahead)


def page(
    connection: sa.Connection,
    settings: Settings,
    bot: str,
    caller: Caller,
    before: int | None,
    limit: int,
) -> SubmissionPage:
    rows = submissions.page(connection, bot, before, limit + 1)
    try:
        policy.check_may_upload(connection, settings, bot, caller)
        refusal = None
    except Refusal as cause:
        refusal = str(cause)
    return SubmissionPage(
        submissions=_rated(connection, bot, [Submission.model_validate(r) for r in rows[:limit]]),
        next=rows[limit - 1]["number"] if len(rows) > limit else None,
        games=[UploadedBot.model_validate(row) for row in uploaded_bots.of_bot(connection, bot)],
        usage=policy.usage(connection, bot),
        refusal=refusal,
    )


def playable(connection: sa.Connection, game: str, caller: Caller) -> list[str]:
    """The uploaded bots that the caller may seat in a lobby."""
    own = [bot.name for bot in players.bots_of(connection, caller.player)] if caller.player else []
    found = uploaded_bots.playable(connection, game, [*own, caller.player or ""])
    return [row["bot"] for row in found]


def checked_change(game: str, change: UploadedBotChange) -> dict[str, Any]:
    """The slow part of `configure`."""
    changes, engine = change.model_dump(exclude_unset=True), get_game(game)
    if change.ladder:
        check_ranked(game)
    if change.setup is not None:
        changes["setup"] = engine.check_setup(engine.config_model(), change.setup)
    return changes


def configure(
    connection: sa.Connection, bot: str, game: str, changes: dict[str, Any]
) -> UploadedBot:
    advisory_lock(connection, f"submissions/{bot}")
    if "active" in changes:
        chosen = with_file(connection, bot, changes["active"])
        if chosen.game != game:
            raise Refusal("conflict", f"submission {chosen.number} is for {chosen.game}")
        if chosen.status != "passed":
            raise Refusal("conflict", f"submission {chosen.number} has not passed the entry check")
    uploaded_bots.ensure(connection, bot, game)
    if changes:
        uploaded_bots.amend(connection, bot, game, **changes)
    return UploadedBot.model_validate(uploaded_bots.get(connection, bot, game))


def delete_file(connection: sa.Connection, bot: str, number: int, caller: Caller) -> None:
    """Its record stays, for the matches that it played."""
    advisory_lock(connection, f"submissions/{bot}")
    submission = with_file(connection, bot, number)
    # A check that cannot be played would hold up a deadline for ever.
    is_called_off = submission.status == "queued" and caller.organizer
    if submission.status in PENDING and not is_called_off:
        raise Refusal("conflict", f"submission {number} is still being checked")
    if any(row["active"] == number for row in uploaded_bots.of_bot(connection, bot)):
        raise Refusal("conflict", f"submission {number} is active; make another active first")
    for tournament, entry in tournaments.entries_of(connection, bot).items():
        if (entry.get("hand_in") or {}).get("number") == number:
            raise Refusal(
                "conflict", f"submission {number} is handed in for tournament {tournament}"
            )
    if assignments.is_playing(connection, bot, number):
        raise Refusal("conflict", f"submission {number} is playing a match")
    submissions.amend(connection, bot, number, has_file=False)
    if is_called_off:
        message = "The organizer deleted it before it was checked."
        submissions.amend(connection, bot, number, status="failed", message=message)
    files.remove_if_unused(connection, submission.hash)


def _rated(
    connection: sa.Connection, bot: str, found: Sequence[Submission]
) -> list[RatedSubmission]:
    active = {row["active"] for row in uploaded_bots.of_bot(connection, bot)}
    by_version = {
        rating["version"]: rating
        for game in {submission.game for submission in found}
        for rating in ratings.of_players(connection, game, [bot])
    }
    return [
        RatedSubmission(
            **vars(submission),
            active=submission.number in active,
            rating=by_version.get(versions.of_submission(submission.number)),
        )
        for submission in found
    ]
