"""A server's HTTP routes, as methods."""

import asyncio
import re
import ssl
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from contextlib import asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, Self
from urllib.parse import quote

import httpx
from websockets import InvalidProxy
from websockets.asyncio.client import ClientConnection, connect

from fogline_client.errors import ClientError, Refused, Unreachable
from fogline_client.network.proxies import explaining_proxy_faults, is_direct
from fogline_client.wire import API_PREFIX, MSGPACK_MEDIA_TYPE, Message, from_msgpack

DEFAULT_SERVER = "http://127.0.0.1:8000"
TIMEOUT_S = 30
#: The server answers these only once it has compiled their game, which can take minutes.
_WAITS_FOR_A_GAME = re.compile(
    r"/(lobbies|exhibitions|replays)|/matches/[^/]+/(frames|moves|replay|rematch)"
)
_COMPILE_TIMEOUT_S = 3600
_FRAMES_PER_PAGE = 1000
_CHUNK_BYTES = 2**18
#: The answer comes once all of it is stored, which can take a while just before a deadline.
_UPLOAD_TIMEOUT_S = 600


class Client:
    """Talks to one server with one token. Use it in `async with`.

    Every method raises Refused when the server says no, and Unreachable when it says nothing.
    """

    def __init__(self, server: str = DEFAULT_SERVER, token: str | None = None) -> None:
        address = server.strip().rstrip("/").removesuffix("/ws").removesuffix(API_PREFIX)
        scheme, _, place = address.rpartition("://")
        secure = "s" if scheme.lower() in ("https", "wss") else ""
        self.server = f"http{secure}://{place}"
        self.socket_url = f"ws{secure}://{place}{API_PREFIX}/ws"
        self.token = token
        try:
            url = httpx.URL(self.server + API_PREFIX)
        except httpx.InvalidURL as error:
            raise Unreachable(f"{server!r} is not a server's address: {error}") from None
        if not 0 <= (url.port or 0) < 2**16:
            raise Unreachable(f"{server!r} is not a server's address: a port is 0 to 65535")
        self._host, self._is_direct = url.host, is_direct(url.host)
        # Loading the certificates takes 50 ms, so without TLS it trusts none.
        trusted = True if secure else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        # With a transport of its own it reads no proxy, but still SSL_CERT_FILE and the like.
        transport = httpx.AsyncHTTPTransport(verify=trusted) if self._is_direct else None
        with explaining_proxy_faults(url.host, ImportError, ValueError, httpx.InvalidURL):
            self._http = httpx.AsyncClient(base_url=url, timeout=TIMEOUT_S, transport=transport)

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._http.aclose()

    @property
    def authorization(self) -> dict[str, str]:
        return {"Authorization": f"Bearer {quote(self.token.strip())}"} if self.token else {}

    @asynccontextmanager
    async def open_socket(self, query: str = "", **options: Any) -> AsyncIterator[ClientConnection]:
        """The server's WebSocket. `options` are those of the `websockets` library's `connect`."""
        proxy: Literal[True] | None = None if self._is_direct else True
        with explaining_proxy_faults(self._host, ImportError, InvalidProxy):
            socket = await connect(self.socket_url + query, proxy=proxy, **options)
        async with socket:
            yield socket

    async def register(self, name: str, invite: str | None = None) -> str:
        """Create a bot and act as it from now on. Keep the token returned: it is shown once."""
        bot = await self.request("POST", "/bots", {"name": name, "invite": invite})
        self.token = token = str(bot["token"])
        return token

    async def create_lobby(
        self, game: str, seats: Sequence[str | None] | None = None, **options: Any
    ) -> Message:
        """`options` are `config`, `clock`, `rated`, `seed`, `open_view`, `setup` and `games`."""
        return await self._object("POST", "/lobbies", {"game": game, "seats": seats, **options})

    async def quick_lobby(self, game: str, setup: Any = None) -> Message:
        """Sit down with whoever else asks for this game."""
        return await self._object("POST", "/lobbies/quick", {"game": game, "setup": setup})

    async def join_lobby(self, lobby: str, seat: int | None = None, setup: Any = None) -> Message:
        path = f"/lobbies/{_segment(lobby)}/join"
        return await self._object("POST", path, {"seat": seat, "setup": setup})

    async def leave_lobby(self, lobby: str) -> Message:
        return await self._object("POST", f"/lobbies/{_segment(lobby)}/leave")

    async def lobby(self, lobby: str) -> Message:
        return await self._object("GET", f"/lobbies/{_segment(lobby)}")

    async def match(self, match: str) -> Message:
        return await self._object("GET", f"/matches/{_segment(match)}")

    async def frames(
        self, match: str, viewer: int | str, first: int = 0, stop: int | None = None
    ) -> list[Message]:
        """A viewer's frames from `first` up to, but not including, `stop`, with NumPy arrays."""
        frames: list[Message] = []
        start: int | None = first
        while start is not None and (stop is None or start < stop):
            limit = _FRAMES_PER_PAGE if stop is None else min(_FRAMES_PER_PAGE, stop - start)
            response = await self._send(
                "GET",
                f"/matches/{_segment(match)}/frames",
                params={"viewer": viewer, "from": start, "limit": limit},
                accept=MSGPACK_MEDIA_TYPE,
            )
            page = from_msgpack(response.content)
            frames += page["frames"]
            start = page["next"]
        return frames

    async def replay(self, match: str) -> bytes:
        """The contents of a finished match's replay file."""
        return (await self._send("GET", f"/matches/{_segment(match)}/replay")).content

    async def notes(self, match: str) -> list[Message]:
        """Those of the token's own bots in a finished match: `seat` and `turns` for each."""
        return list((await self._object("GET", f"/matches/{_segment(match)}/notes"))["seats"])

    async def ladder(self, game: str, offset: int = 0, limit: int = 50) -> Message:
        """A page of a game's leaderboard."""
        return await self._object("GET", f"/ladders/{_segment(game)}?{offset=}&{limit=}")

    async def create_tournament(self, name: str, game: str, **terms: Any) -> Message:
        """For the organizer. `terms` are a tournament file's settings, `entrants` a list."""
        return await self._object("POST", "/tournaments", {"name": name, "game": game, **terms})

    async def preview_roster(
        self,
        tournament: str,
        file: bytes,
        columns: Mapping[str, str] | None = None,
        header_row: int | None = None,
    ) -> Message:
        """What `enter_roster` would read and do. `columns` gives roles, by header or letter."""
        path = _tournament_path(tournament, "roster", "preview")
        return await self._post_roster(path, file, columns, header_row)

    async def enter_roster(
        self,
        tournament: str,
        file: bytes,
        columns: Mapping[str, str] | None = None,
        header_row: int | None = None,
    ) -> Message:
        """The tournament, with the new tokens in `admissions` and in `tokens_csv`."""
        path = _tournament_path(tournament, "roster")
        return await self._post_roster(path, file, columns, header_row)

    async def _post_roster(
        self, path: str, file: bytes, columns: Mapping[str, str] | None, header_row: int | None
    ) -> Message:
        chosen = [f"{column}={role}" for column, role in (columns or {}).items()]
        query: Message = {"site": self.server, "column": chosen}
        if header_row is not None:
            query["header_row"] = header_row
        return dict((await self._send("POST", path, content=file, params=query)).json())

    async def reissue_tokens(self, tournament: str, *, used_too: bool = False) -> Message:
        """New tokens and password links, in place of those that nobody has used."""
        path = f"{_tournament_path(tournament, 'tokens')}?site={_segment(self.server)}"
        return await self._object("POST", path, {"all": used_too})

    async def tournament(self, tournament: str) -> Message:
        return await self._object("GET", _tournament_path(tournament))

    async def standings(self, tournament: str) -> Message:
        return await self._object("GET", _tournament_path(tournament, "standings"))

    async def pairings(self, tournament: str) -> list[Message]:
        return list(
            (await self._object("GET", _tournament_path(tournament, "pairings")))["pairings"]
        )

    async def export_tournament(self, tournament: str, table: str = "standings") -> bytes:
        """`standings` or `results`, as CSV."""
        path = _tournament_path(tournament, "export")
        return (await self._send("GET", path, "text/csv", params={"table": table})).content

    async def direct_tournament(self, tournament: str, *order: str) -> Message:
        """A command as the parts of its route, such as `"pause"` or `"pairings", "7", "replay"`."""
        return await self._object("POST", _tournament_path(tournament, *order))

    async def check_in(self, tournament: str, entrant: str) -> Message:
        return await self.direct_tournament(tournament, "entrants", entrant, "check-in")

    async def withdraw(self, tournament: str, entrant: str) -> Message:
        return await self.direct_tournament(tournament, "entrants", entrant, "withdraw")

    async def bring_setup(self, tournament: str, entrant: str, setup: Any) -> Message:
        path = _tournament_path(tournament, "entrants", entrant, "setup")
        return await self._object("PUT", path, {"setup": setup})

    async def submit(self, bot: str, game: str, file: Path, **about: str) -> Message:
        """Hand in a .py file or an archive. `about` are `note`, `tournament` and `class_name`."""

        async def chunks() -> AsyncIterator[bytes]:
            with file.open("rb") as opened:
                while chunk := await asyncio.to_thread(opened.read, _CHUNK_BYTES):
                    yield chunk

        response = await self._send(
            "POST",
            f"/bots/{_segment(bot)}/submissions",
            params={"game": game, "filename": file.name, **about},
            content=chunks(),
            timeout=_UPLOAD_TIMEOUT_S,
        )
        return dict(response.json())

    async def submission(self, bot: str, number: int) -> Message:
        return await self._object("GET", f"/bots/{_segment(bot)}/submissions/{number}")

    async def download(self, path: str, *, patient: bool = False) -> AsyncIterator[bytes]:
        """A large file, from any route under `/api/v1`. Be `patient` if it must first be made."""
        timeout = _UPLOAD_TIMEOUT_S if patient else self._http.timeout
        with self._reaching():
            async with self._http.stream(
                "GET", path, headers=self.authorization, timeout=timeout
            ) as response:
                if not response.is_success:
                    await response.aread()
                    raise self._refusal(response)
                async for chunk in response.aiter_bytes():
                    yield chunk

    async def request(self, method: str, path: str, body: Any = None) -> Any:
        """Any route under `/api/v1`, with JSON in and out."""
        response = await self._send(method, path, json=body)
        try:
            return response.json() if response.content else None
        except ValueError:
            raise self._not_fogline(response) from None

    async def _object(self, method: str, path: str, body: Any = None) -> Message:
        return dict(await self.request(method, path, body))

    async def _send(
        self, method: str, path: str, accept: str = "application/json", **options: Any
    ) -> httpx.Response:
        headers = {"Accept": accept, **self.authorization}
        with self._reaching():
            request = self._http.build_request(method, path, headers=headers, **options)
            send = self._send_patiently if _WAITS_FOR_A_GAME.match(path) else self._http.send
            response = await send(request)
        if not response.is_success:
            raise self._refusal(response)
        return response

    async def _send_patiently(self, request: httpx.Request) -> httpx.Response:
        """Wait for as long as the server says that it is warming a game up."""
        request.extensions["timeout"] = httpx.Timeout(TIMEOUT_S, read=_COMPILE_TIMEOUT_S).as_dict()
        answer = asyncio.create_task(self._http.send(request, stream=True))
        try:
            # It may have finished just before it was asked, so one no is not enough.
            noes = 0
            while not (await asyncio.wait([answer], timeout=TIMEOUT_S / 2))[0]:
                noes = 0 if await self._is_warming_up() else noes + 1
                if noes == 2 and not answer.done():
                    raise httpx.ReadTimeout("it does not answer")
        finally:
            answer.cancel()
        response = answer.result()
        try:
            await response.aread()
        finally:
            await response.aclose()
        return response

    async def _is_warming_up(self) -> bool:
        with suppress(httpx.TransportError, ValueError):
            health = await self._http.get(f"{self.server}/healthz", timeout=TIMEOUT_S / 6)
            return "warming_up" in health.json()
        return False

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except httpx.TransportError as error:
            raise Unreachable(f"cannot reach {self.server}: {error}") from None

    def _refusal(self, response: httpx.Response) -> ClientError:
        try:
            return Refused(response.json()["code"], response.json()["message"])
        except (ValueError, KeyError, TypeError):
            return self._not_fogline(response)

    def _not_fogline(self, response: httpx.Response) -> Unreachable:
        status = f"{response.status_code} {response.reason_phrase}"
        return Unreachable(f"{self.server} does not answer like a Fogline server ({status})")


def _tournament_path(*parts: str) -> str:
    return "/tournaments/" + "/".join(map(_segment, parts))


def _segment(text: str) -> str:
    return quote(text, safe="")
