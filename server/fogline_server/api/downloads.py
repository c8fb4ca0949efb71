"""Answers that a browser saves as a file."""

from collections.abc import AsyncIterator
from typing import Any
from urllib.parse import quote

from fastapi.responses import StreamingResponse

MEDIA_TYPE = "application/octet-stream"
#: For the OpenAPI document: a request's body, and a route's `responses`.
FILE_BODY = {"requestBody": {"required": True, "content": {MEDIA_TYPE: {}}}}
FILE_RESPONSE: dict[int | str, dict[str, Any]] = {200: {"content": {MEDIA_TYPE: {}}}}


def attachment(name: str) -> dict[str, str]:
    return {
        "Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}",
        "X-Content-Type-Options": "nosniff",
        "Content-Encoding": "identity",  # most are archives, which would not shrink
    }


def download(contents: AsyncIterator[bytes], name: str) -> StreamingResponse:
    return StreamingResponse(contents, media_type=MEDIA_TYPE, headers=attachment(name))
