"""What a seat was sent in a match, made again from its records."""

from collections.abc import Iterator
from typing import NamedTuple

from fogline_client.wire import Message
from fogline_server.matches.kinds import kind_of
from fogline_server.matches.referee.audience import Audience
from fogline_server.matches.referee.clocks import RunnerClock
from fogline_server.matches.referee.progress import MatchProgress
from fogline_server.matches.referee.records import Move, Transcript
from fogline_server.matches.replays.frames import at_start


class Sent(NamedTuple):
    message: Message
    #: The match at that moment. It goes on when the next message is asked for.
    progress: MatchProgress
    #: How a `turn` was answered. None if the records end before that.
    move: Move | None = None


class TurnPlace(NamedTuple):
    #: Among its seat's own.
    frame: int
    step: int


def seat_history(transcript: Transcript, seat: int) -> Iterator[Sent]:
    """The seat's `start`, then a `view` or a `turn` for each frame, and `end` if there is one."""
    match, records = transcript
    progress, clock = at_start(match), RunnerClock(match.clocks[seat])
    audience = Audience(match, kind_of(match), progress)
    moves = enumerate([*(r for r in records if isinstance(r, Move) and r.seat == seat), None])

    def current() -> Sent:
        if seat not in progress.waiting:
            return Sent(audience.view(seat), progress)
        number, move = next(moves)
        turn = audience.turn(seat, number, clock.left(0))
        clock.charge(move.ms if move else 0)
        return Sent(turn, progress, move)

    yield Sent(audience.start(seat), progress)
    if not progress.result:
        yield current()
    for record in progress.replay(records):
        if record is None and seat in audience.refresh() and not progress.result:
            yield current()
    if progress.result:
        yield Sent(audience.end(seat), progress)


def turn_places(transcript: Transcript) -> list[list[TurnPlace]]:
    """For each seat, where each of its turns was."""
    match, progress = transcript.match, at_start(transcript.match)
    audience = Audience(match, kind_of(match), progress)
    places: list[list[TurnPlace]] = [[] for _ in match.players]

    def add_open_turns() -> None:
        for seat in progress.waiting:
            places[seat].append(TurnPlace(audience.view(seat)["frame"], progress.steps))

    add_open_turns()
    for record in progress.replay(transcript.records):
        if record is None:
            audience.refresh()
            add_open_turns()
    return places
