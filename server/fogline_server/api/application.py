"""The routes, the socket and the web client, as one application."""

import asyncio
import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import PurePath
from typing import Any

from fastapi import APIRouter, FastAPI, Response
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import PlainTextResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from starlette.routing import Route

from fogline_client.wire import API_PREFIX, LARGEST_MESSAGE
from fogline_server.api.refusals import Error, add_error_handlers, limit_bodies
from fogline_server.api.routes import (
    audit,
    bots,
    corrections,
    games,
    hand_ins,
    ladders,
    lobbies,
    maintenance,
    matches,
    people,
    players,
    rosters,
    runners,
    submissions,
    tournaments,
)
from fogline_server.api.services import RATE_LIMITED, Organizer, Services, Site
from fogline_server.api.socket import handshake
from fogline_server.assets import WEB
from fogline_server.errors import Refusal
from fogline_server.manual.web_files import MEDIA_TYPES, find_web_file
from fogline_server.offered_games import READINESS
from fogline_server.runners.dispatch.overview import update_metrics

_METRICS_TIMEOUT_S = 1

_PAGE_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",  # or an upgrade would leave browsers with a mix of old and new
}


class _WebClient(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_PAGE_HEADERS)
        # The system's own table of types may lack these, or be wrong, and browsers must not guess.
        if media_type := MEDIA_TYPES.get(PurePath(arguments[0]).suffix.lower()):
            response.headers["Content-Type"] = media_type
        return response

    def lookup_path(self, path: str) -> tuple[str, os.stat_result | None]:
        found = super().lookup_path(path)
        if found[1] is None and (file := find_web_file(PurePath(path))):
            return str(file), file.stat()
        return found


def create_app(services: Services) -> FastAPI:
    app = FastAPIOffline(title="Fogline", version=version("fogline"), redoc_url=None)
    app.state.services = services
    # Pages of frames shrink many times over, even at the fastest level.
    app.add_middleware(GZipMiddleware, minimum_size=16_384, compresslevel=1)
    limit_bodies(app, LARGEST_MESSAGE, submissions.is_upload)
    add_error_handlers(app)
    web_client = _WebClient(directory=WEB, html=True)
    # A page loads over a hundred of these, and passing the API's routes costs more than a file.
    for folder in ("app", "games"):
        app.router.routes.append(Route(f"/{folder}/{{file:path}}", web_client))
    api = APIRouter(prefix=API_PREFIX, responses={"4XX": {"model": Error}})
    for module in (
        games,
        bots,
        people,
        players,
        audit,
        maintenance,
        lobbies,
        matches,
        ladders,
        submissions,
        runners,
        hand_ins,
        corrections,
        rosters,  # before the route that takes any word after a tournament's id
        tournaments,
    ):
        api.include_router(module.router, dependencies=[RATE_LIMITED])
    api.include_router(submissions.upload_router, dependencies=[RATE_LIMITED])
    for router in (handshake.router, runners.work_router, runners.socket_router):
        api.include_router(router)
    app.include_router(api)

    @app.get("/healthz", tags=["server"])
    async def health() -> dict[str, str | list[str]]:
        games = {"warming_up": sorted(READINESS.warming), "left_out": sorted(READINESS.left_out)}
        return {"status": "ok", **{state: names for state, names in games.items() if names}}

    @app.get("/metrics", tags=["server"], response_class=PlainTextResponse)
    async def metrics(site: Site, _: Organizer) -> Response:
        with suppress(Refusal, TimeoutError):  # the others matter most when the database fails
            await asyncio.wait_for(site.database.read(update_metrics), _METRICS_TIMEOUT_S)
        return Response(await asyncio.to_thread(generate_latest), media_type=CONTENT_TYPE_LATEST)

    app.router.default = web_client
    return app
