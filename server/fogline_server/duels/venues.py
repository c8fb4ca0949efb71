"""Where a duel's or a league's matches are played."""

import asyncio
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeAlias

from fogline_client.wire import Message
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.model import Result
from fogline_server.matches.referee.records import Move, Transcript
from fogline_server.matches.replays.file import write_replay
from fogline_server.matches.series.members import member_transcript
from fogline_server.notes.notebook import Notebook
from fogline_server.notes.turns import MatchNotes
from fogline_server.runners.bots import BotProgram

#: Is sent the messages that a spectator of a series gets.
Spectator: TypeAlias = Callable[[Message], None]
#: Is told how much of a series has been played, from 0 to 1.
Advance: TypeAlias = Callable[[float], None]


class Job(NamedTuple):
    """One match or one series."""

    proposal: Proposal
    #: By seat, as the proposal's `setups` are.
    participants: Sequence[Participant]
    #: Of a part of a series, the number of its first match.
    first_member: int = 0


class Health(NamedTuple):
    """Of a bot, in all the matches so far of the process that ran it."""

    has_acted: bool = True
    last_fault: str | None = None


class Played(NamedTuple):
    match_id: str
    result: Result
    #: Gives the file of one match of a series, or with None that of a single match.
    replay: Callable[[int | None], Awaitable[bytes]]
    #: The same, for the bots' notes.
    notes: Callable[[int | None], MatchNotes]
    #: By seat, as the next is.
    health: Sequence[Health] = ()
    #: Whatever else is added up for a bot, by name. A league has a column for each.
    counts: Sequence[Counter[str]] = ()
    #: Why a language model could not be asked. The result then says nothing of the bots.
    outage: str | None = None


class Venue(ABC):
    #: How many single matches it plays at once.
    jobs = 1
    #: Into how many parts a series is best cut. Only a venue with more than one can play a part.
    series_parts = 1

    @abstractmethod
    async def play(self, job: Job, advance: Advance) -> Played:
        """Jobs wait for room, and start in the order in which they were given."""


class Record(NamedTuple):
    """All that a job leaves. It can be sent from one process to another."""

    transcript: Transcript
    notebook: Notebook
    health: Sequence[Health]
    usage: Sequence[Counter[str]]

    def as_played(self) -> Played:
        transcript = self.transcript

        def replay(number: int | None) -> bytes:
            return write_replay(
                transcript if number is None else member_transcript(*transcript, number)
            )

        match = transcript.match
        assert match.result is not None
        return Played(
            match.id,
            match.result,
            lambda number: asyncio.to_thread(replay, number),
            self.notebook.of_match,
            self.health,
            _counts(transcript, self.usage),
            match.abort_reason,
        )


async def play_here(job: Job, advance: Advance, device: str) -> Record:
    notebook, (proposal, participants, first_member) = Notebook(), job
    spectator = spectator_for(job, advance)
    transcript = await play_locally(
        proposal, participants, device, spectator, notebook.keep, first_member
    )
    usage = usage_of(participants, transcript.match.id)
    return Record(transcript, notebook, health_of(participants), usage)


def spectator_for(job: Job, advance: Advance) -> Spectator | None:
    def spectator(message: Message) -> None:
        if message["type"] == "view":
            advance(message["view"]["step"] / message["view"]["steps"])

    return spectator if job.proposal.games else None


def health_of(participants: Sequence[Participant]) -> list[Health]:
    return [
        Health(bot.has_acted, bot.fault.detail if bot.fault else None)
        if isinstance(bot, BotProgram)
        else Health()
        for _, bot in participants
    ]


def usage_of(participants: Sequence[Participant], match: str) -> list[Counter[str]]:
    return [
        bot.usage_in(match, seat) if isinstance(bot, BotProgram) else Counter()
        for seat, (_, bot) in enumerate(participants)
    ]


def _counts(transcript: Transcript, usage: Sequence[Counter[str]]) -> list[Counter[str]]:
    counts = [own.copy() for own in usage]
    matches = transcript.match.games or 1
    for move in transcript.records:
        if isinstance(move, Move) and move.by != "stand_in":
            own = counts[move.seat]
            own["moves"] += matches
            own["ms"] += move.ms
            own["timeouts"] += matches * (move.by == "timeout")
    return counts
