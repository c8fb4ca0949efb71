"""uvicorn's WebSocket, with a shortcut for the two messages that every move takes.

Through ASGI each message costs a queue, a task's wake-up, several wrappers and, coming in, a pause
and a resume of the socket. Whatever cannot take the shortcut at once goes that usual way.
"""

from collections.abc import Callable

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets import Frame, Request, State

#: Where a connection's scope holds its protocol, among the extensions.
SHORTCUT = "fogline.shortcut"


class SocketProtocol(WebSocketsSansIOProtocol):
    #: Is offered a whole message that none is waiting ahead of, and says whether it dealt with it.
    take: Callable[[bytes], bool] | None = None

    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][SHORTCUT] = {"protocol": self}

    def handle_text(self, event: Frame) -> None:
        if not self._taken(event):
            super().handle_text(event)

    def handle_bytes(self, event: Frame) -> None:
        if not self._taken(event):
            super().handle_bytes(event)

    def send_now(self, frame: bytes, binary: bool) -> bool:
        """False if the socket is full or closing."""
        ready = self.writable.is_set() and self.conn.state is State.OPEN
        if not ready or self.transport.is_closing():
            return False
        if binary:
            self.conn.send_binary(frame)
        else:
            self.conn.send_text(frame)
        self.transport.writelines(self.conn.data_to_send())
        return True

    def _taken(self, event: Frame) -> bool:
        next_in_line = event.fin and self.queue.empty()
        return next_in_line and self.take is not None and self.take(bytes(event.data))
