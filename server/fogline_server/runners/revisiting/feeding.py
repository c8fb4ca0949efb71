"""Hands a bot recorded messages one at a time, and waits for each answer however long it takes."""

import logging
from typing import Any, NamedTuple

from fogline_client import Resign
from fogline_client.driver import BotFactory, TurnFailed, is_model_program, unpacker_for
from fogline_client.metering import Outage
from fogline_client.seat import driver_for
from fogline_client.wire import Message, from_msgpack, to_msgpack
from fogline_server.errors import BadInput
from fogline_server.matches.referee.records import Move

log = logging.getLogger("fogline")


class Answer(NamedTuple):
    action: Any = None
    #: Why the bot gave none.
    failure: str | None = None


class Feeder:
    """Messages and actions go through the wire format. Its coroutines may raise `Resign`."""

    def __init__(self, start: Message, factory: BotFactory) -> None:
        self._unpack, self._is_model = unpacker_for(factory), is_model_program(factory)
        if self._is_model:  # it then waits for its endpoint, whatever time the seat had
            start = start | {"clock": start["clock"] | {"measure": "wall"}}
        self.driver = driver_for(self._as_sent(start), factory)

    async def start(self) -> None:
        try:
            await self.driver.start()
        except Resign:
            raise
        except Exception as error:
            raise Resign(f"it could not start: {error}") from None

    async def show(
        self, message: Message, move: Move | None = None, *, ask: bool = True
    ) -> Answer | None:
        """Gives the answer, if it is a `turn`.

        A language model is told the recorded `move`, and without `ask` spends no tokens on it.
        """
        if move and self._is_model:
            message = message | {"recorded": move.action, "ask": ask}
        message = self._as_sent(message)
        try:
            if self.driver.observes:
                await self.driver.observe(message)
            if message["type"] == "turn":
                return Answer(from_msgpack(to_msgpack(await self.driver.act(message))))
            if message["type"] == "end":
                await self.driver.end(message)
        except Resign:
            raise
        except Outage as cause:
            raise BadInput(f"the model cannot be asked: {cause}") from None
        except TurnFailed as failure:
            return Answer(failure=str(failure))
        except Exception as error:
            log.exception("the bot crashed")
            return Answer(failure=f"raised {error!r}")
        return None

    def _as_sent(self, message: Message) -> Message:
        return self._unpack(to_msgpack(message))
