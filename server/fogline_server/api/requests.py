"""Strict parsing of request bodies, and the check of their origin."""

from collections.abc import Callable, Coroutine
from typing import Any

import orjson
from fastapi import APIRouter, Depends, Request, Response
from fastapi.routing import APIRoute
from pydantic import BaseModel, ConfigDict
from starlette.requests import HTTPConnection

from fogline_server.errors import Refusal
from fogline_server.nesting import MAX_DEPTH, nested_too_deeply

#: A body of up to this many bytes adds nothing to its request's cost in the rate limit.
SMALL_BODY_BYTES = 16_384


class Body(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)


class _StrictRequest(Request):
    async def json(self) -> Any:
        # Python's own parser lets through half a surrogate pair, which nothing can then store.
        body = orjson.loads(await self.body())
        if nested_too_deeply(body):
            raise orjson.JSONDecodeError(f"it is nested more than {MAX_DEPTH} deep", "", 0)
        return body


class _Route(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_strictly(request: Request) -> Response:
            if request.method not in ("GET", "HEAD"):
                check_origin(request)
            request = _StrictRequest(request.scope, request.receive)
            # FastAPI parses a body before it runs any dependency, which is too late to refuse it.
            if (size := len(await request.body())) > SMALL_BODY_BYTES:
                site = request.app.state.services
                site.limits.of(await site.identities.identify(request), request).body(size)
            return await handle(request)

        return handle_strictly


def new_router(tag: str, prefix: str = "") -> APIRouter:
    return APIRouter(prefix=prefix, tags=[tag], route_class=_Route)


def new_raw_router(tag: str, prefix: str = "") -> APIRouter:
    """For routes that stream their bodies, or whose callers are no players."""

    async def check_writes(request: Request) -> None:
        if request.method not in ("GET", "HEAD"):
            check_origin(request)

    return APIRouter(prefix=prefix, tags=[tag], dependencies=[Depends(check_writes)])


def check_origin(connection: HTTPConnection) -> None:
    """Keep other sites' pages from acting with a visitor's cookie. Programs send no Origin."""
    origin, host = connection.headers.get("origin"), connection.headers.get("host", "")
    if origin is not None and origin.partition("://")[2].lower() != host.lower():
        raise Refusal("forbidden", f"a page from {origin[:80]!r} may not use {host[:80]!r}")
