"""From being entered to taking part: the check-in, the entry check, and the start."""

import secrets
import zlib
from collections.abc import Container, Sequence
from datetime import datetime, timedelta

from fogline_server.contests.tournament.model import Check, Contest, Entrant
from fogline_server.contests.tournament.settings import TournamentSettings
from fogline_server.errors import Refusal
from fogline_server.matches.referee.records import Move
from fogline_server.matches.replays.frames import Transcript

#: An entry check's match has an id that starts so, and its bot has the first seat.
CHECK_PREFIX = "check-"
_NULL_ACTION = zlib.crc32(b"null")


def check_in_opens(terms: TournamentSettings) -> datetime | None:
    """None if it is open from the first."""
    if terms.check_in_s is None or isinstance(terms.start, str):
        return None
    return terms.start - timedelta(seconds=terms.check_in_s)


def check_in_is_open(terms: TournamentSettings, now: datetime) -> bool:
    return (check_in_opens(terms) or now) <= now


def bar(terms: TournamentSettings, entrant: Entrant) -> str | None:
    """Why an entrant would be left out if the contest started now."""
    if entrant.withdrawn:
        return "withdrawn"
    if terms.check_in_s and entrant.kind != "house" and not entrant.checked_in:
        return "not checked in"
    passed = entrant.check and entrant.check.status == "passed"
    if terms.entry_check == "require" and entrant.is_program and not passed:
        return "has not passed the entry check"
    return None


def holdup(terms: TournamentSettings, entrant: Entrant, present: Container[str]) -> str | None:
    """Why an entrant is not ready to play."""
    if entrant.kind == "house":
        return bar(terms, entrant)
    if not entrant.withdrawn and entrant.player not in present:
        return "not connected"
    checked = entrant.check and entrant.check.status != "playing"
    if terms.entry_check != "off" and entrant.is_program and not (checked or entrant.withdrawn):
        return "in the entry check"
    return bar(terms, entrant)


def is_due(contest: Contest, present: Container[str], now: datetime) -> bool:
    terms = contest.terms
    if len(_admitted(contest)) < terms.table_size:
        return False
    if terms.start == "when_ready":
        return all(e.withdrawn or not holdup(terms, e, present) for e in contest.entrants)
    return isinstance(terms.start, datetime) and terms.start <= now


def begin(contest: Contest, now: datetime) -> None:
    field, terms = _admitted(contest), contest.terms
    if len(field) < terms.table_size:
        lack = f"it takes {terms.table_size} entrants, and {len(field)} can take part"
        raise Refusal("conflict", lack)
    if terms.seeding == "random":
        secrets.SystemRandom().shuffle(field)
    elif terms.seeding == "rating":
        field.sort(key=lambda entrant: (entrant.rating is None, -(entrant.rating or 0)))
    contest.head.seeds = [entrant.number for entrant in field]
    contest.head.status, contest.head.started_at = "running", now


def _admitted(contest: Contest) -> list[Entrant]:
    return [entrant for entrant in contest.entrants if not bar(contest.terms, entrant)]


def judge(transcript: Transcript, refusal: str | None) -> Check:
    """The verdict on a finished entry check, given the first message of it that was refused."""
    match, records = transcript
    assert match.result is not None
    moves = [record for record in records if isinstance(record, Move) and record.seat == 0]
    late = [turn for turn, move in enumerate(moves) if move.by == "timeout"]
    nulls = [turn for turn, move in enumerate(moves) if move.sent == _NULL_ACTION]
    clock, faults = match.clocks[0], []
    if match.result.forfeits is None:
        return Check(match.id, "failed", "The match was aborted, through no fault of the bot's.")
    if refusal:
        faults.append(f"The server refused its action {refusal}.")
    if late:
        faults.append(
            f"It ran out of time on {_turns(late)}. A move has {clock.move_ms} ms (the first "
            f"{clock.first_move_ms}), and then draws on a bank of {clock.bank_ms} ms."
        )
    if nulls and not refusal:
        faults.append(
            f"It sent no action on {_turns(nulls)}. The SDK does that when `act` raises an "
            "exception, and prints the traceback where the bot runs."
        )
    if match.result.forfeits[0] == "resigned":
        answered = sum(move.by == "player" for move in moves)
        hint = "" if faults else " If it crashed, its own output says why."
        faults.append(f"It resigned on turn {answered + len(late)}.{hint}")
    if refusal or late or match.result.forfeits[0]:
        return Check(match.id, "failed", " ".join(faults))
    slowest = max((move.ms for move in moves), default=0)
    summary = f"It played {len(moves)} turns, the slowest in {slowest} ms."
    return Check(match.id, "passed", " ".join([summary, *faults]))


def _turns(numbers: Sequence[int]) -> str:
    return f"turn {numbers[0]}" + (f" and {len(numbers) - 1} more" if len(numbers) > 1 else "")
