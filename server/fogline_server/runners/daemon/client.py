"""The routes of one instance of a runner."""

import secrets
from collections.abc import AsyncIterator
from copy import copy
from typing import Any, Self

import httpx

from fogline_client import Client
from fogline_server.matches.model import GivenSeat
from fogline_server.runners.faults import Fault
from fogline_server.runners.protocol import LogName, Registration, Work


class RunnerClient(Client):
    """Every path is under its instance's own, so that `frames` works as it does for a bot."""

    def __init__(self, server: str, token: str) -> None:
        super().__init__(server, token)
        self._prefix = f"/runner/{secrets.token_hex(12)}"

    def for_seat(self, given: GivenSeat) -> Self:
        """For a `Player`. It shares this client's connections, so it is not to be closed."""
        client = copy(self)
        base = self.socket_url.removesuffix("/ws")
        client.socket_url = f"{base}{self._prefix}{_seat_path(given)}/ws"
        return client

    async def enter(self, registration: Registration) -> None:
        await self.request("PUT", "", registration.model_dump())

    async def leave(self) -> None:
        await self.request("DELETE", "")

    async def work(self, known_tag: str) -> Work:
        return Work.model_validate(await self.request("GET", f"/work?known={known_tag}"))

    def file(self, given: GivenSeat) -> AsyncIterator[bytes]:
        return self.download(f"{self._prefix}{_seat_path(given)}/file")

    async def report_verdict(self, given: GivenSeat, fault: Fault) -> None:
        verdict = {"verdict": fault.verdict, "detail": fault.detail}
        await self.request("PUT", f"{_seat_path(given)}/verdict", verdict)

    async def report_log(self, given: GivenSeat, name: LogName, output: bytes) -> None:
        await self._send("PUT", f"{_seat_path(given)}/logs/{name}", content=output)

    async def abort(self, match: str) -> None:
        await self.request("POST", f"/matches/{match}/abort")

    async def release(self, match: str) -> None:
        await self.request("DELETE", f"/matches/{match}")

    async def _send(
        self, method: str, path: str, accept: str = "application/json", **options: Any
    ) -> httpx.Response:
        return await super()._send(method, self._prefix + path, accept, **options)


def _seat_path(given: GivenSeat) -> str:
    return f"/matches/{given.match}/seats/{given.seat}"
