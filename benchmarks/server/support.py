"""What the server benchmarks share: a real server on loopback, and bots that cost little."""

import asyncio
import random
import tempfile
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from pathlib import Path

import numpy as np
import psutil
from websockets.asyncio.client import connect

from fogline_client import Client
from fogline_client.wire import MSGPACK_SUBPROTOCOL, from_msgpack, to_msgpack
from tests.harness import ADMIN_TOKEN, Server

_LUX_ACTIONS = np.random.default_rng(0).integers([0, -3, -3], [6, 4, 4], (256, 16, 3), np.int16)


def cpu_seconds(pid):
    """User and system time of a process and of those that it runs, such as a bot's own."""
    root = psutil.Process(pid)
    return sum(sum(each.cpu_times()[:2]) for each in (root, *root.children(recursive=True)))


@contextmanager
def fresh_server(**settings):
    """Its data lies beside the checkout, since the temporary folder may be in memory."""
    with (
        tempfile.TemporaryDirectory(dir=Path(__file__).parent, prefix=".data-") as folder,
        Server(Path(folder), **settings) as server,
    ):
        yield server


class RandomSeat:
    """A bot's socket, which answers each turn at random."""

    def __init__(self, name, socket):
        self.name, self._socket = name, socket

    async def next(self):
        """The next `turn` or `end`."""
        while True:
            message = from_msgpack(await self._socket.recv())
            assert message["type"] != "error", message
            if message["type"] in ("turn", "end"):
                return message

    async def answer(self, turn):
        action = random.choice(turn.get("legal") or _LUX_ACTIONS)
        act = {"type": "act", "match": turn["match"], "turn": turn["turn"], "action": action}
        await self._socket.send(to_msgpack(act))

    async def play_from(self, message):
        """Play a match out, and count the moves."""
        moves = 0
        while message["type"] == "turn":
            await self.answer(message)
            message, moves = await self.next(), moves + 1
        assert message["result"]["reason"] == "played_out", message["result"]
        return moves


@asynccontextmanager
async def connected_pairs(urls, count):
    """The organizer's client, and `count` pairs of bots, each on a socket to any of `urls`."""
    async with Client(urls[0], ADMIN_TOKEN) as organizer, AsyncExitStack() as sockets:
        seats = []
        for _ in range(2 * count):
            bot = await organizer.request("POST", "/bots", {"name": f"b{random.getrandbits(48)}"})
            socket = connect(
                random.choice(urls).replace("http", "ws") + "/api/v1/ws",
                additional_headers={"Authorization": f"Bearer {bot['token']}"},
                subprotocols=[MSGPACK_SUBPROTOCOL],
                compression=None,
                proxy=None,
            )
            seats.append(RandomSeat(bot["name"], await sockets.enter_async_context(socket)))
        yield organizer, list(zip(seats[::2], seats[1::2], strict=True))


async def seat_pairs(organizer, game, pairs, **options):
    """Start a match for each pair. Gives each seat with its first turn."""
    for pair in pairs:
        await organizer.create_lobby(game, [seat.name for seat in pair], **options)
    return [(seat, await seat.next()) for pair in pairs for seat in pair]


async def microseconds_per_move(pids, urls, game, matches, waves):
    """CPU of the processes `pids` while bots play flat out, seating aside, after a warm-up."""
    spent = moves = 0
    async with connected_pairs(urls, matches) as (organizer, pairs):
        for counted_game in [None, *[game] * waves]:
            seated = await seat_pairs(organizer, counted_game or "pennies", pairs)
            before = sum(map(cpu_seconds, pids))
            played = await asyncio.gather(*(seat.play_from(turn) for seat, turn in seated))
            if counted_game:
                spent += sum(map(cpu_seconds, pids)) - before
                moves += sum(played)
    return 1e6 * spent / moves
