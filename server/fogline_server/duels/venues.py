"""Where a duel's matches are played."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple, TypeAlias

from fogline_client.wire import Message
from fogline_server.matches.hosting.local import Participant, play_locally
from fogline_server.matches.lobbies.lobby import Proposal
from fogline_server.matches.model import Result
from fogline_server.matches.replays.file import write_replay
from fogline_server.matches.series.members import member_transcript
from fogline_server.notes.notebook import Notebook
from fogline_server.notes.turns import MatchNotes

#: Is sent the messages that a spectator of a series gets.
Spectator: TypeAlias = Callable[[Message], None]


class Played(NamedTuple):
    match_id: str
    result: Result
    #: Gives the file of one match of a series, or with None that of a single match.
    replay: Callable[[int | None], Awaitable[bytes]]
    #: The same, for the bots' notes.
    notes: Callable[[int | None], MatchNotes]


class Venue(ABC):
    @abstractmethod
    async def play(
        self, proposal: Proposal, participants: Sequence[Participant], spectator: Spectator | None
    ) -> Played:
        """`participants` and the proposal's `setups` are by seat."""


class LocalVenue(Venue):
    def __init__(self, device: str) -> None:
        self._device = device

    async def play(
        self, proposal: Proposal, participants: Sequence[Participant], spectator: Spectator | None
    ) -> Played:
        notebook = Notebook()
        transcript = await play_locally(
            proposal, participants, self._device, spectator, notebook.keep
        )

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
            notebook.of_match,
        )
