"""One socket's send queue, so that nothing else ever waits on a slow reader."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect

from fogline_client.wire import FINAL_ERRORS, Message, to_json, to_msgpack

MAX_BACKLOG_BYTES = 16 * 2**20
#: uvicorn would wait for ever on a peer that stopped reading.
SEND_TIMEOUT_S = 20
_TRY_AGAIN_LATER = 1013


class Outbox:
    def __init__(
        self,
        socket: WebSocket,
        *,
        binary: bool,
        send_now: Callable[[bytes, bool], bool] = lambda *_: False,
    ) -> None:
        self._socket, self._binary, self._send_now = socket, binary, send_now
        self._frames: deque[bytes] = deque()
        self._size = 0
        self._closing: tuple[int, str] | None = None
        self._idle: asyncio.Future[None] | None = None
        self._last_progress = 0.0

    @property
    def closing(self) -> bool:
        return self._closing is not None

    @property
    def stuck(self) -> bool:
        """Asking this now and then costs far less than a timer for each message."""
        return self._idle is None and time.monotonic() - self._last_progress > SEND_TIMEOUT_S

    def put(self, message: Message) -> None:
        if self._closing:
            return
        frame = to_msgpack(message) if self._binary else to_json(message)
        if self._idle is None or not self._send_now(frame, self._binary):
            self._queue(frame)
        if message["type"] == "error" and message["code"] in FINAL_ERRORS:
            self.close(FINAL_ERRORS[message["code"]], message["message"])

    def _queue(self, frame: bytes) -> None:
        self._frames.append(frame)
        self._size += len(frame)
        if self._size > MAX_BACKLOG_BYTES:
            self._frames.clear()
            self.close(_TRY_AGAIN_LATER, "too many unread messages")
        self._wake()

    def close(self, code: int, reason: str) -> None:
        """Close the socket, after what is already waiting."""
        self._closing = self._closing or (code, reason)
        self._wake()

    async def drain_until_closed(self) -> None:
        frames, send, loop = self._frames, self._socket.send, asyncio.get_running_loop()
        with suppress(WebSocketDisconnect):
            while frames or not self._closing:
                if not frames:
                    self._idle = loop.create_future()
                    await self._idle
                    continue
                frame = frames.popleft()
                self._size -= len(frame)
                self._last_progress = time.monotonic()
                if self._binary:
                    await send({"type": "websocket.send", "bytes": frame})
                else:
                    await send({"type": "websocket.send", "text": frame.decode()})
            await self._socket.close(*self._closing)

    def _wake(self) -> None:
        if self._idle is not None:
            if not self._idle.done():
                self._idle.set_result(None)
            self._idle, self._last_progress = None, time.monotonic()
