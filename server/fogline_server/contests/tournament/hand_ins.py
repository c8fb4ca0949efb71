"""The deadline: which submission plays for each uploaded entrant, and when that is frozen."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from pydantic import BaseModel

from fogline_server.contests.tournament import repository
from fogline_server.contests.tournament.model import ACTIVE, Entrant, HandIn, Status, Tournament
from fogline_server.errors import Refusal
from fogline_server.matches.verdicts import in_words
from fogline_server.store import audit
from fogline_server.store.submissions import submissions
from fogline_server.submissions.model import PENDING, Upload

#: An upload that was complete just in time has its row by then.
FREEZE_DELAY = timedelta(seconds=2)


class Entry(BaseModel):
    """An uploaded bot's place in a tournament, for its authors."""

    id: str
    name: str
    game: str
    status: Status
    entrant: str
    #: Its own, with any extension.
    deadline: datetime | None
    extended: bool
    withdrawn: bool
    has_setup: bool
    hand_in: HandIn | None


def entries(connection: sa.Connection, bot: str) -> list[Entry]:
    """Those that have not ended come first, by their deadlines."""
    found = []
    for summary, entrant in repository.entries_of(connection, bot):
        if entrant.kind == "uploaded":
            deadline = entrant.deadline_given(summary.deadline)
            entry = Entry(
                **summary.model_dump(include={"id", "name", "game", "status"}),
                entrant=entrant.name,
                deadline=deadline,
                extended=deadline != summary.deadline,
                withdrawn=entrant.withdrawn,
                has_setup=entrant.setup is not None,
                hand_in=entrant.hand_in,
            )
            found.append(((bool(summary.ended_at), deadline or summary.created_at), entry))
    return [entry for _, entry in sorted(found, key=lambda each: each[0])]


def read(connection: sa.Connection, tournament: Tournament, now: datetime) -> dict[int, HandIn]:
    """By entrant, as things stand, for those who are not frozen yet."""
    by_deadline: dict[datetime | None, list[Entrant]] = defaultdict(list)
    is_early = tournament.header.status == "scheduled"
    for entrant in (each for each in tournament.entrants if each.kind == "uploaded"):
        if entrant.joining:
            by_deadline[None].append(entrant)
        elif is_early and not (entrant.hand_in and entrant.hand_in.frozen):
            by_deadline[tournament.deadline_of(entrant)].append(entrant)
    found = {}
    for deadline, entrants in by_deadline.items():
        bots, game = [entrant.player for entrant in entrants], tournament.settings.game
        # In this order, so that a check which ends between two of the queries is not missed.
        pending = submissions.bots_with(connection, game, PENDING, deadline)
        passed = _latest(connection, bots, game, "passed", deadline)
        failed = _latest(connection, {*bots} - passed.keys(), game, "failed", deadline)
        is_past = deadline is not None and now - deadline > FREEZE_DELAY
        for entrant in entrants:
            bot = entrant.player
            is_pending = bot in pending
            frozen = is_past and not is_pending
            if row := passed.get(bot):
                hand_in = HandIn(row["number"], row["hash"], row["submitted_at"])
            else:
                hand_in = HandIn(problem=_problem(is_pending, failed.get(bot), is_past))
            found[entrant.number] = replace(hand_in, pending=is_pending, frozen=frozen)
    return found


def _latest(
    connection: sa.Connection, bots: Collection[str], game: str, status: str, until: datetime | None
) -> dict[str, sa.RowMapping]:
    return {row["bot"]: row for row in submissions.latest(connection, bots, game, [status], until)}


def _problem(is_pending: bool, failed: sa.RowMapping | None, is_past: bool) -> str:
    if is_pending:
        return "its submission is being checked"
    if failed is None:
        return "nothing was handed in by the deadline" if is_past else "nothing is handed in"
    verdict = f" ({in_words(failed['verdict'])})" if failed["verdict"] else ""
    return f"no submission passed the entry check{verdict}"


def check_in_time(connection: sa.Connection, now: datetime, *, bot: str, upload: Upload) -> None:
    """Refuse an upload that is meant for a tournament, and would not count there."""
    if upload.tournament is None:
        return
    tournament = repository.load(connection, upload.tournament, None)
    name, game = tournament.settings.name, tournament.settings.game
    if upload.game != game:
        raise Refusal("bad_request", f"{name} is a tournament of {game}, not of {upload.game}")
    entrant = _require_uploaded(tournament.entrant(bot))
    if entrant.joining and tournament.header.status in ACTIVE:
        return
    without = "Without the tournament, it can still be handed in for the ladder"
    if (deadline := tournament.deadline_of(entrant)) and now > deadline:
        when = f"{deadline.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"
        raise Refusal("conflict", f"it is too late: the deadline of {name} was {when}. {without}")
    if tournament.header.status != "scheduled":
        raise Refusal(
            "conflict", f"it is too late: {name} is {tournament.header.status}. {without}"
        )


def move_deadline(connection: sa.Connection, tournament: Tournament, deadline: datetime) -> None:
    _require_scheduled(tournament)
    tournament.settings = tournament.settings.model_copy(update={"deadline": deadline})
    for entrant in tournament.entrants:
        thaw(tournament, entrant)
    when = deadline.isoformat()
    audit.record(connection, "moved a deadline", tournament=tournament.header.id, deadline=when)


def extend(
    connection: sa.Connection, tournament: Tournament, entrant: Entrant, until: datetime | None
) -> None:
    _require_scheduled(tournament)
    if (deadline := tournament.settings.deadline) is None:
        raise Refusal("conflict", "the tournament has no deadline")
    if until is not None and until <= deadline:
        raise Refusal(
            "bad_request", f"an extension ends after the deadline, {deadline.isoformat()}"
        )
    thaw(tournament, _require_uploaded(entrant))
    tournament.update_entrant(entrant, extension=until)
    audit.record(
        connection,
        "granted an extension" if until else "took back an extension",
        player=entrant.player,
        tournament=tournament.header.id,
        until=until and until.isoformat(),
    )


def thaw(tournament: Tournament, entrant: Entrant) -> None:
    if entrant.hand_in:
        tournament.update_entrant(entrant, hand_in=replace(entrant.hand_in, frozen=False))


def _require_scheduled(tournament: Tournament) -> None:
    if (status := tournament.header.status) != "scheduled":
        raise Refusal("conflict", f"the tournament is {status}, and its hand-ins are frozen")


def _require_uploaded(entrant: Entrant) -> Entrant:
    if entrant.kind != "uploaded":
        raise Refusal("conflict", f"{entrant.name} is not entered as an uploaded bot")
    return entrant
