"""The fast path, built on uvicorn's internals. Import it only through `websocket_protocol`."""

from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets import Frame, Request, State

from fogline_server.api.socket.fast_path import SCOPE_KEY, FastPath


class FastPathProtocol(WebSocketsSansIOProtocol, FastPath):
    def handle_connect(self, event: Request) -> None:
        super().handle_connect(event)
        if not self.close_sent:
            self.scope["extensions"][SCOPE_KEY] = {"fast_path": self}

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
        is_next = event.fin and self.queue.empty()
        return is_next and self.take is not None and self.take(bytes(event.data))
