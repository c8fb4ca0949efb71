"""A tournament as a static site: the web client, and the answers that its pages ask for.

The answers are those that the application gives a visitor who is not signed in, and that visitor's
viewpoints decide which frames there are. web/app/archive/ reads them.
"""

import asyncio
import html
import logging
import zipfile
from collections.abc import AsyncIterator, Hashable, Iterator
from typing import Any, Literal, TypeAlias

import httpx
import orjson
from starlette.types import ASGIApp

from fogline_client.wire import API_PREFIX
from fogline_engines import get_game
from fogline_server.assets import WEB
from fogline_server.manual.pages import without_links
from fogline_server.manual.web_files import web_files
from fogline_server.matches.archive import Archive
from fogline_server.matches.replays.file import SUFFIX
from fogline_server.matches.replays.recording import record
from fogline_server.store.database import is_outage
from fogline_server.zipping import Outlet

log = logging.getLogger("fogline")

#: Of each match: every viewpoint, only the one that shows the most, or only its result.
Viewpoints: TypeAlias = Literal["all", "one", "none"]

#: The fields of a tournament and of its pairings that hold matches' ids.
_MATCH_FIELDS = ("match", "aborted", "voided")
_HOW_TO_OPEN = (
    "This is the archive of a Fogline tournament. Browsers run it only from a web server, and any "
    "will do. To look at it on your own machine, run python3 -m http.server in this folder, and "
    "open the address that it prints."
)


async def static_site(
    app: ASGIApp, archive: Archive, user: Hashable, tournament_id: str, viewpoints: Viewpoints
) -> AsyncIterator[bytes]:
    """As a .zip that is sent as it is made. `user` is whose share of the workers it takes."""
    outlet, transport = Outlet(), httpx.ASGITransport(app, client=("archive", 0))
    plain = {"Accept-Encoding": "identity"}
    async with httpx.AsyncClient(
        transport=transport, base_url=f"http://archive{API_PREFIX}", headers=plain, trust_env=False
    ) as visitor:
        with zipfile.ZipFile(outlet, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as zipped:
            site = _Site(visitor, zipped)
            for match_id in await site.add_tournament(tournament_id):
                await site.add_match(match_id, archive, user, viewpoints)
                yield outlet.take()
    yield outlet.take()


class _Site:
    def __init__(self, visitor: httpx.AsyncClient, zipped: zipfile.ZipFile) -> None:
        self._visitor, self._zipped = visitor, zipped
        #: Whether matches are shown on the plain table, in their game's words.
        self._with_text = False

    async def add_tournament(self, tournament_id: str) -> list[str]:
        """Returns the ids of its matches."""
        path = f"tournaments/{tournament_id}"
        tournament = orjson.loads(await self._get(path))
        for entrant in tournament["entrants"]:
            if entrant["check"] and entrant["check"]["status"] == "failed":
                entrant["check"]["message"] = ""  # it may quote what the bot sent
        game, pairings = (
            await self._get(f"games/{tournament['game']}"),
            await self._get(f"{path}/pairings"),
        )
        facts = orjson.loads(game)
        self._with_text = facts["has_text"] and not facts["has_script"]
        files = {
            f"{path}.json": orjson.dumps(tournament),
            f"{path}/pairings.json": pairings,
            f"{path}/standings.json": await self._get(f"{path}/standings"),
            f"{path}/standings.csv": await self._get(f"{path}/export?table=standings"),
            f"{path}/results.csv": await self._get(f"{path}/export?table=results"),
            "games.json": b"[%b]" % game,
        }

        def write() -> list[str]:
            self._add_web_client(tournament)
            for name, contents in files.items():
                self._zipped.writestr(f"data/{name}", contents)
            return list(dict.fromkeys(_match_ids([tournament, orjson.loads(pairings)])))

        return await asyncio.to_thread(write)

    async def add_match(
        self, match_id: str, archive: Archive, user: Hashable, viewpoints: Viewpoints
    ) -> None:
        """One that is still live is left out."""
        path = f"matches/{match_id}"
        match = orjson.loads(await self._get(path))
        if match["status"] == "live":
            return
        if viewpoints != "all":
            match["viewers"] = [
                "full" if viewpoints == "one" and "full" in match["viewers"] else "public"
            ]
        self._zipped.writestr(f"data/{path}.json", orjson.dumps(match))
        if viewpoints == "none":
            return
        try:
            recording = await archive.play_again(
                match_id, user, record, match["viewers"], self._with_text
            )
        except Exception as error:
            if is_outage(error):
                raise
            log.warning("match %s is archived without its replay: %s", match_id, error)
            return
        if self._with_text:
            rules = await archive.rules(match_id, user)
            self._zipped.writestr(
                f"data/{path}/rules.json", orjson.dumps({"html": rules and without_links(rules)})
            )
        for viewer, frames in recording.frames.items():
            # Not .gz, which some servers would have the browser unpack and others not.
            self._zipped.writestr(f"data/{path}/{viewer}.frames", frames, zipfile.ZIP_STORED)
        if recording.moves and recording.replay:
            self._zipped.writestr(f"data/{path}/moves.json", recording.moves)
            replay = f"data/{path}/{match_id}{SUFFIX}"
            self._zipped.writestr(replay, recording.replay, zipfile.ZIP_STORED)

    def _add_web_client(self, tournament: dict[str, Any]) -> None:
        page = (WEB / "index.html").read_text(encoding="utf-8")
        for old, new in (
            ("<title>Fogline", f"<title>{html.escape(tournament['name'])}"),
            (
                'src="app/main.js"',
                f'src="app/archive/main.js" data-tournament="{tournament["id"]}"',
            ),
            ("</noscript>", f"</noscript><p>{_HOW_TO_OPEN}</p>"),
        ):
            assert old in page
            page = page.replace(old, new)
        self._zipped.writestr("index.html", page)
        self._zipped.writestr("README.txt", _HOW_TO_OPEN + "\n")
        files = {file.relative_to(WEB).as_posix(): file for file in WEB.rglob("*")}
        for name, file in sorted((web_files(get_game(tournament["game"])) | files).items()):
            if file.is_file() and name != "index.html":
                self._zipped.writestr(name, file.read_bytes())

    async def _get(self, path: str) -> bytes:
        return (await self._visitor.get(path)).raise_for_status().content


def _match_ids(value: Any, field: str = "") -> Iterator[str]:
    if isinstance(value, str) and field in _MATCH_FIELDS:
        yield value
    elif isinstance(value, list):
        for each in value:
            yield from _match_ids(each, field)
    elif isinstance(value, dict):
        for key in sorted(value.keys() - {"terms"}):
            yield from _match_ids(value[key], key)
