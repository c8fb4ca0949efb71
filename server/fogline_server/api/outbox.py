"""What waits to go out on one socket. Nothing else ever waits on a socket."""

import asyncio
from collections import deque
from contextlib import suppress

from fastapi import WebSocket, WebSocketDisconnect

from fogline_client.wire import Message, to_json, to_msgpack

#: In bytes.
LARGEST_BACKLOG = 16 * 2**20
#: In seconds. uvicorn would wait for ever on a peer that stopped reading.
SEND_WITHIN = 20
_TRY_AGAIN_LATER = 1013


class Outbox:
    def __init__(self, socket: WebSocket, *, binary: bool) -> None:
        self._socket, self._binary = socket, binary
        self._frames: deque[bytes] = deque()
        self._size = 0
        self._closing: tuple[int, str] | None = None
        self._stirred = asyncio.Event()

    @property
    def closing(self) -> bool:
        return self._closing is not None

    def put(self, message: Message) -> None:
        if self._closing:
            return
        frame = to_msgpack(message) if self._binary else to_json(message)
        self._frames.append(frame)
        self._size += len(frame)
        self._stirred.set()
        if self._size > LARGEST_BACKLOG:
            self._frames.clear()
            self.close(_TRY_AGAIN_LATER, "too many unread messages")

    def close(self, code: int, reason: str) -> None:
        """Close the socket, after what is already waiting."""
        self._closing = self._closing or (code, reason)
        self._stirred.set()

    async def drain_until_closed(self) -> None:
        with suppress(WebSocketDisconnect, TimeoutError):
            while self._frames or not self._closing:
                if self._frames:
                    await self._send(self._frames.popleft())
                else:
                    self._stirred.clear()
                    await self._stirred.wait()
            async with asyncio.timeout(SEND_WITHIN):
                await self._socket.close(*self._closing)

    async def _send(self, frame: bytes) -> None:
        self._size -= len(frame)
        async with asyncio.timeout(SEND_WITHIN):
            if self._binary:
                await self._socket.send_bytes(frame)
            else:
                await self._socket.send_text(frame.decode())
