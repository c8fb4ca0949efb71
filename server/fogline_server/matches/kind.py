"""All that differs between the kinds of match: a single match, and a series hosted as one."""

from abc import abstractmethod
from typing import Any, ClassVar

import sqlalchemy as sa

from fogline_client.wire import Message
from fogline_engines import Clock, Config, Game, Seed, State
from fogline_server.matches.commands import Request
from fogline_server.matches.model import Match, MatchSummary
from fogline_server.matches.referee.policy import RefereePolicy
from fogline_server.matches.referee.records import Records, Transcript
from fogline_server.store.database import Database
from fogline_server.store.players import Player


class MatchKind(RefereePolicy):
    #: Starting or stepping its state takes too long for the event loop.
    steps_on_thread: ClassVar[bool]
    #: Its state runs the house bots, and offers their moves as the default actions.
    plays_house_bots: ClassVar[bool]
    #: Its frames are arrays of megabytes, so that a page holds only a few.
    has_large_frames: ClassVar[bool]

    # In a lobby

    @abstractmethod
    def check_proposal(self, game: Game[Any], *, open_view: bool, has_people: bool) -> None: ...

    @abstractmethod
    def check_player(self, player: Player) -> None:
        """Refuse a player who may not take a seat."""

    @abstractmethod
    def check_quota(self, connection: sa.Connection, match: Match, creator: str | None) -> None:
        """Refuse a match, in the transaction that would store it, if too many such are live."""

    @abstractmethod
    def default_clock(self, game: Game[Any]) -> Clock: ...

    @abstractmethod
    def public_config(self, game: Game[Any], config: Config, seed: Seed) -> dict[str, Any]: ...

    # In play

    @abstractmethod
    def warm_up(self, match: Match, device: str) -> None:
        """Compile whatever would otherwise be compiled while a clock runs."""

    @abstractmethod
    def start(self, match: Match, device: str = "cpu") -> State:
        """The opening state, outside any arena."""

    # In the archive

    @abstractmethod
    def read_log(self, database: Database, connection: sa.Connection, match_id: str) -> Records: ...

    @abstractmethod
    def answer_after_end(self, transcript: Transcript, request: Request) -> list[Message]:
        """This can take a while, so keep it off the event loop."""

    @abstractmethod
    def check_replayable(self, match: MatchSummary) -> None:
        """Refuse if it has no replay file, list of moves or spectator's frames of its own."""
