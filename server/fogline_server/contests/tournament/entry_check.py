"""The verdict on an entry check: a bot's trial match, from the first seat, against house bots."""

import zlib
from collections.abc import Sequence

from fogline_server.contests.tournament.model import EntryCheck
from fogline_server.matches.referee.records import Move, Transcript

CHECK_PREFIX = "check-"
_NULL_ACTION = zlib.crc32(b"null")


def judge(transcript: Transcript, refusal: str | None) -> EntryCheck:
    """The verdict on a finished entry check, given the first message of it that was refused."""
    match, records = transcript
    assert match.result is not None
    moves = [record for record in records if isinstance(record, Move) and record.seat == 0]
    late = [turn for turn, move in enumerate(moves) if move.by == "timeout"]
    nulls = [turn for turn, move in enumerate(moves) if move.sent == _NULL_ACTION]
    clock, faults = match.clocks[0], []
    if match.result.forfeits is None:
        return EntryCheck(
            match.id, "failed", "The match was aborted, through no fault of the bot's."
        )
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
        return EntryCheck(match.id, "failed", " ".join(faults))
    slowest = max((move.ms for move in moves), default=0)
    summary = f"It played {len(moves)} turns, the slowest in {slowest} ms."
    return EntryCheck(match.id, "passed", " ".join([summary, *faults]))


def _turns(numbers: Sequence[int]) -> str:
    return f"turn {numbers[0]}" + (f" and {len(numbers) - 1} more" if len(numbers) > 1 else "")
