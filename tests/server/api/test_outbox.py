import asyncio
from types import SimpleNamespace

from fogline_server.api.socket import outbox as outbox_module
from fogline_server.api.socket.outbox import MAX_BACKLOG_BYTES, Outbox

MEGABYTE = {"type": "view", "text": "x" * 2**20}


class Peer:
    def __init__(self):
        self.reading, self.received, self.closed = asyncio.Event(), 0, None

    async def send(self, event):
        await self.reading.wait()
        self.received += 1

    async def close(self, code, reason):
        await self.reading.wait()
        self.closed = code


async def test_a_reader_who_keeps_up_is_never_dropped():
    peer = Peer()
    peer.reading.set()
    outbox = Outbox(peer, binary=False)
    draining = asyncio.create_task(outbox.drain_until_closed())
    for _ in range(40):
        outbox.put(MEGABYTE)
        await asyncio.sleep(0)
    outbox.close(1000, "")
    await draining
    assert (peer.received, peer.closed) == (40, 1000)


async def test_an_overflow_drops_the_backlog_and_closes():
    peer = Peer()
    outbox = Outbox(peer, binary=False)
    for _ in range(MAX_BACKLOG_BYTES // 2**20 + 5):
        outbox.put(MEGABYTE)
    peer.reading.set()
    await outbox.drain_until_closed()
    assert (peer.received, peer.closed) == (0, 1013)


async def test_only_a_peer_that_leaves_a_message_unread_is_stuck(monkeypatch):
    now = 0.0
    monkeypatch.setattr(outbox_module, "time", SimpleNamespace(monotonic=lambda: now))
    outbox = Outbox(Peer(), binary=False)
    draining = asyncio.create_task(outbox.drain_until_closed())
    await asyncio.sleep(0)
    now += 2 * outbox_module.SEND_TIMEOUT_S
    assert not outbox.stuck
    outbox.put(MEGABYTE)
    await asyncio.sleep(0)
    assert not outbox.stuck
    now += 2 * outbox_module.SEND_TIMEOUT_S
    assert outbox.stuck
    draining.cancel()
