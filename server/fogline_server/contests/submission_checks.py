"""The entry check of each submission: a runner builds it, and it plays against house bots."""

from datetime import UTC, datetime, timedelta
from functools import partial

import sqlalchemy as sa

from fogline_engines import get_game
from fogline_server.contests.isolation import each_in_turn
from fogline_server.contests.seating import SeatedPlayer, new_match, store_and_host
from fogline_server.contests.tournament import entry_check, repository
from fogline_server.contests.tournament.model import ACTIVE
from fogline_server.contests.tournament.seats import check_table, seated, tournament_match
from fogline_server.matches.bus import Bus
from fogline_server.matches.model import Match
from fogline_server.matches.seals import seal_setups_in_use
from fogline_server.matches.verdicts import in_words
from fogline_server.offered_games import OfferedGames
from fogline_server.runners.dispatch.slots import Slots
from fogline_server.store import matches
from fogline_server.store.database import Database, advisory_lock
from fogline_server.store.runners import assignments, seats
from fogline_server.store.submissions import submissions, uploaded_bots
from fogline_server.submissions import versions
from fogline_server.submissions.model import Submission

#: An aborted check is no fault of the bot's. It is played again, after longer and longer.
FIRST_RETRY, MAX_RETRY_DOUBLINGS = timedelta(seconds=2), 8


async def check_submissions(
    database: Database, bus: Bus, games: OfferedGames, slots: Slots
) -> None:
    async def start(submission: Submission) -> None:
        try:
            match = await database.read(_check_match, submission)
        except Exception:  # or it would stay at the head of the queue, before all others
            await database.write(_put_off, submission)
            raise

        def store(connection: sa.Connection) -> bool:
            if not _is_still(connection, submission):
                return False
            matches.add(connection, match.to_row())
            seal_setups_in_use(connection, match)
            slots.assign(connection, match, "check")
            _amend(connection, submission, status="checking", check_match=match.id)
            return True

        await store_and_host(database, bus, [match], store)

    over, due = await database.read(_over_and_due, games, slots.free)
    await each_in_turn(
        [
            *(partial(database.write, _judge, submission) for submission in over),
            *(partial(start, submission) for submission in due),
        ]
    )


def _over_and_due(
    connection: sa.Connection, games: OfferedGames, free_slots: int
) -> tuple[list[Submission], list[Submission]]:
    """A check holds its slot until it is over and its logs are in."""
    checking, now = submissions.with_status(connection, "checking"), datetime.now(UTC)
    over = [row for row in checking if not assignments.is_held(connection, row["check_match"])]
    queued = submissions.with_status(connection, "queued") if free_slots > 0 else ()
    due = [row for row in queued if row["check_after"] <= now and row["game"] in games.warm]
    # Bots take turns, so that one with many submissions does not keep the others waiting.
    places: dict[str, int] = {row["bot"]: 1 for row in checking}
    turns = []
    for row in due:
        places[row["bot"]] = place = places.get(row["bot"], 0) + 1
        turns.append((place, row))
    turns.sort(key=lambda turn: turn[0])
    first = [row for _, row in turns[:free_slots]]
    return [*map(Submission.model_validate, over)], [*map(Submission.model_validate, first)]


def _check_match(connection: sa.Connection, submission: Submission) -> Match:
    if submission.tournament:
        tournament = repository.load(connection, submission.tournament, None)
        entrant = next((e for e in tournament.entrants if e.player == submission.bot), None)
        is_same_game = tournament.settings.game == submission.game  # the organizer can change it
        if entrant and is_same_game and tournament.header.status in ACTIVE:
            player = seated(tournament, entrant)._replace(submission=submission.number)
            table = check_table(player, tournament.settings.table_size)
            return tournament_match(tournament, table, rated=False)
    game = get_game(submission.game)
    uploaded = uploaded_bots.get(connection, submission.bot, submission.game)
    setup = uploaded["setup"] if uploaded and uploaded["ladder"] else None
    player = SeatedPlayer(submission.bot, setup=setup, submission=submission.number)
    return new_match(game.name, check_table(player, game.seat_range(game.config_model()).default))


def _judge(connection: sa.Connection, submission: Submission) -> None:
    if not _is_still(connection, submission):
        return
    match_id = str(submission.check_match)
    match, (seat,) = matches.summary(connection, match_id), seats.of_matches(connection, [match_id])
    if match and match["status"] == "aborted":
        _queue_again(connection, submission)
    elif seat["verdict"]:
        message = f"{in_words(seat['verdict']).capitalize()}: it {seat['detail']}"
        _amend(connection, submission, status="failed", verdict=seat["verdict"], message=message)
    else:
        check = entry_check.verdict(connection, match_id)
        _amend(connection, submission, status=check.status, message=check.message)
        last = submissions.latest(connection, [submission.bot], submission.game, ["passed"])
        if last and last[0]["number"] == submission.number:
            newest = {"active": submission.number, "last_match": None}
            uploaded_bots.amend(connection, submission.bot, submission.game, **newest)


def _put_off(connection: sa.Connection, submission: Submission) -> None:
    if _is_still(connection, submission):
        _queue_again(connection, submission)


def _queue_again(connection: sa.Connection, submission: Submission) -> None:
    row = submissions.get(connection, submission.bot, submission.number)
    aborted = row["aborted_checks"] if row else 0
    after = datetime.now(UTC) + FIRST_RETRY * 2 ** min(aborted, MAX_RETRY_DOUBLINGS)
    again = {"check_match": None, "aborted_checks": aborted + 1, "check_after": after}
    _amend(connection, submission, status="queued", **again)


def _is_still(connection: sa.Connection, submission: Submission) -> bool:
    """Locks it. The organizer, or a second dispatcher during a handover, may have come first."""
    advisory_lock(connection, f"submissions/{submission.bot}")
    return versions.load(connection, submission.bot, submission.number) == submission


def _amend(connection: sa.Connection, submission: Submission, **values: object) -> None:
    submissions.amend(connection, submission.bot, submission.number, **values)
