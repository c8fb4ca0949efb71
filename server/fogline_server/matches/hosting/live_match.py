"""What a host keeps for each of its matches."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field

from fogline_server.matches.commands import Request
from fogline_server.matches.hosting.house_seats import HouseSeat
from fogline_server.matches.hosting.log import LogCursor
from fogline_server.matches.referee.records import Transcript
from fogline_server.matches.referee.referee import Referee


@dataclass(eq=False, slots=True)
class LiveMatch:
    referee: Referee
    stepper: "Stepper"
    #: What its engine took over the latest step.
    step_s: float = 0
    cursor: LogCursor = field(init=False)
    house_seats: list[HouseSeat] = field(init=False)


class Stepper(ABC):
    """Starts and steps matches' states."""

    @abstractmethod
    def start(self, so_far: Transcript, *, recovered: bool) -> None:
        """Make a referee that has caught up with the records, now or later."""

    @abstractmethod
    def schedule(self, live: LiveMatch) -> None:
        """Step a match whose moves are all in."""

    @abstractmethod
    def hold(self, live: LiveMatch, request: Request) -> bool:
        """A request found a step scheduled. Keep it for later (True), or step now (False)."""

    @abstractmethod
    def release(self, live: LiveMatch) -> None:
        """Forget a match, whose state must not be used again."""
