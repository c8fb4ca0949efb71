"""Where a data set's replays come from: files, or a server's matches."""

import asyncio
import io
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, Self, TypeVar
from urllib.parse import urlencode

from fogline_client import Client, Refused, Unreachable
from fogline_client.network.outages import RETRY_INTERVAL_S, TEMPORARY_ERRORS
from fogline_server.datasets.arrays import Replay, Skip
from fogline_server.datasets.moves import SeatFilter, replay_files
from fogline_server.matches.model import Result
from fogline_server.matches.series.members import member_id

Value = TypeVar("Value")

#: The most that a server lists at once.
_PAGE = 200
#: As many as a server makes at once for one caller.
_DOWNLOADS = 4
#: For a server that has answered before, and may be restarting.
_RETRIES_WHILE_UNREACHABLE = 120


def replays_in(paths: list[Path], skip: Skip) -> Iterator[Replay]:
    for path in replay_files(paths):
        try:
            file = path.open("rb")
        except OSError as error:
            skip(str(path), str(error.strerror))
            continue
        with file:
            yield Replay(str(path), file)


class ServerSource:
    """Use it in `with`. It waits whenever the server asks it to slow down."""

    def __init__(self, url: str, token: str | None) -> None:
        self._client, self._runner = Client(url, token), asyncio.Runner()
        self._has_answered = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with self._runner:
            self._runner.run(self._client.__aexit__())

    def players_rated(self, game: str, least: float) -> set[str]:
        """By their ratings on the ladder today."""
        players: set[str] = set()
        offset: int | None = 0
        while offset is not None:
            page = self._runner.run(self._patiently(self._client.ladder, game, offset, _PAGE))
            rated = [each["player"] for each in page["players"] if each["rating"] >= least]
            players.update(rated)
            offset = page["next"] if len(rated) == len(page["players"]) else None
        return players

    def replays(self, game: str, wanted: SeatFilter, skip: Skip) -> Iterator[Replay]:
        """The newest first. A match in which no seat is wanted is not downloaded."""
        ids = self._ids(game, wanted)

        async def download(match: str) -> Replay | None:
            try:
                return Replay(match, io.BytesIO(await self._patiently(self._client.replay, match)))
            except Refused as refusal:  # it is sealed, or was deleted meanwhile
                skip(match, str(refusal))
                return None

        async def download_some() -> list[Replay | None]:
            some = [await anext(ids, None) for _ in range(_DOWNLOADS)]
            return await asyncio.gather(*(download(match) for match in some if match))

        while downloaded := self._runner.run(download_some()):
            yield from filter(None, downloaded)

    async def _ids(self, game: str, wanted: SeatFilter) -> AsyncIterator[str]:
        query: dict[str, Any] = {"game": game, "status": "finished", "limit": _PAGE}
        if wanted.players is not None and len(wanted.players) == 1:
            (query["player"],) = wanted.players
        while True:
            path = f"/matches?{urlencode(query)}"
            page = await self._patiently(self._client.request, "GET", path)
            for match in page["matches"]:
                players, result = match["players"], Result.model_validate(match["result"])
                if not match.get("games"):
                    if wanted.choose(players, result):
                        yield match["id"]
                elif SeatFilter(wanted.players).choose(players, result):
                    for number in range(match["games"]):
                        yield member_id(match["id"], number)
            if page["next"] is None:
                return
            query["before"] = page["next"]

    async def _patiently(self, request: Callable[..., Awaitable[Value]], *arguments: Any) -> Value:
        failures = count(1)
        while True:
            try:
                value = await request(*arguments)
            except Refused as refusal:
                if refusal.code not in TEMPORARY_ERRORS:
                    raise
            except Unreachable:
                if not self._has_answered or next(failures) > _RETRIES_WHILE_UNREACHABLE:
                    raise
            else:
                self._has_answered = True
                return value
            await asyncio.sleep(RETRY_INTERVAL_S)
