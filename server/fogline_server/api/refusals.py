"""Every HTTP error, whatever raised it, as `{code, message}`."""

from collections.abc import Callable
from http import HTTPStatus

from fastapi import FastAPI
from fastapi.exceptions import RequestValidationError
from fastapi.responses import Response
from pydantic import BaseModel
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.requests import ClientDisconnect, HTTPConnection
from starlette.types import ASGIApp, Receive, Scope, Send

from fogline_engines import EngineError
from fogline_engines.errors import explain
from fogline_server.errors import Refusal

_STATUS = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "unknown_match": 404,
    "conflict": 409,
    "too_large": 413,
    "rate_limited": 429,
    "server_error": 500,
    "unavailable": 503,
}


class Error(BaseModel):
    code: str
    message: str


def refusal_response(refusal: Refusal) -> Response:
    challenge = {"WWW-Authenticate": "Bearer"} if refusal.code == "unauthorized" else None
    return _response(_STATUS.get(refusal.code, 422), refusal.code, str(refusal), challenge)


def add_error_handlers(app: FastAPI) -> None:
    refused = (Refusal, EngineError, RequestValidationError, HTTPException, ClientDisconnect)
    for kind in (*refused, Exception):
        app.add_exception_handler(kind, _error_response)


def limit_bodies(app: FastAPI, max_bytes: int, has_own_limit: Callable[[Scope], bool]) -> None:
    """Starlette's limit does the counting, but would refuse a declared length in plain text."""

    def limit(inner: ASGIApp) -> ASGIApp:
        counted = RequestBodyLimitMiddleware(inner, max_body_size=max_bytes)

        async def checked(scope: Scope, receive: Receive, send: Send) -> None:
            answer: ASGIApp = counted
            if has_own_limit(scope):
                answer = inner
            elif int(Headers(scope=scope).get("content-length", 0)) > max_bytes:
                too_large = f"a request's body may be {max_bytes} bytes"
                answer = _response(413, "too_large", too_large, None)
            await answer(scope, receive, send)

        return checked

    app.add_middleware(limit)


async def _error_response(_: HTTPConnection, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        phrase = HTTPStatus(error.status_code).phrase.lower().replace(" ", "_")
        code = "too_large" if error.status_code == 413 else phrase
        return _response(error.status_code, code, error.detail, dict(error.headers or {}))
    if isinstance(error, EngineError):
        error = Refusal("bad_config", str(error))
    elif isinstance(error, RequestValidationError):
        error = Refusal("bad_request", _explain_request(error))
    elif isinstance(error, ClientDisconnect):
        error = Refusal("bad_request", "the body was cut short")
    if not isinstance(error, Refusal):
        error = Refusal("server_error", "the server failed; its log has the cause")
    return refusal_response(error)


def _explain_request(error: RequestValidationError) -> str:
    faults = error.errors()
    if faults[0]["type"] == "json_invalid":
        return f"the body is not JSON: {faults[0]['ctx']['error']}"
    if isinstance(error.body, bytes):
        return "send the body as JSON, with 'Content-Type: application/json'"
    return explain({**fault, "loc": fault["loc"][1:] or fault["loc"]} for fault in faults)


def _response(status: int, code: str, message: str, headers: dict[str, str] | None) -> Response:
    printable = message.encode(errors="replace").decode()
    body = Error(code=code, message=printable).model_dump_json()
    return Response(body, status, headers, media_type="application/json")
