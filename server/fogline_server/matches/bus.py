"""Where sockets and matches meet: messages sent to addresses, never calls on each other."""

from collections.abc import Callable
from typing import Any, TypeAlias

from fogline_server.matches.model import GivenSeat, MatchSummary, house_bot_name

Handler: TypeAlias = Callable[[Any], None]

#: Takes a stored Match that nobody hosts yet.
NEW_MATCHES = "matches"
#: Takes the id of each match whose end has been stored.
ENDED_MATCHES = "ended"
#: Takes each seat's first refused action, which no log holds. It stays within the host's process.
REFUSED_ACTIONS = "refused"
#: Is told when there is new work for runners, or a free slot.
RUNNER_CHANGES = "dispatcher"


def match_address(match_id: str) -> str:
    return f"match.{match_id}"


def player_address(player: str) -> str:
    return f"player.{player}"


def given_seat_address(given: GivenSeat) -> str:
    return f"seat.{given.match}.{given.seat}"


def seat_address(match: MatchSummary, seat: int) -> str:
    if match.submission_in(seat):
        return given_seat_address(GivenSeat(match.id, seat))
    player = match.players[seat]
    return f"house.{match.id}.{seat}" if house_bot_name(player) else player_address(player)


class Bus:
    """Delivers at once and in order, within this process. A handler must not block or raise."""

    def __init__(self) -> None:
        self._handlers: dict[str, tuple[Handler, ...]] = {}

    def subscribe(self, address: str, handler: Handler) -> None:
        self._handlers[address] = (*self._handlers.get(address, ()), handler)

    def unsubscribe(self, address: str, handler: Handler) -> None:
        if others := tuple(other for other in self._handlers.pop(address, ()) if other != handler):
            self._handlers[address] = others

    def publish(self, address: str, message: Any) -> bool:
        """Returns whether the address has a subscriber."""
        handlers = self._handlers.get(address, ())
        for handler in handlers:
            handler(message)
        return bool(handlers)

    async def has_subscriber(self, address: str) -> bool:
        return address in self._handlers
