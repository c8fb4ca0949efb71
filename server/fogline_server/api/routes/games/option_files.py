import gzip
import io
import json
import zlib
from typing import Annotated, Literal

from fastapi import Header, Query, Request, Response

from fogline_engines.core.json_files import read_json
from fogline_server.api.downloads import FILE_BODY
from fogline_server.api.requests import new_router
from fogline_server.api.services import REPLAY_LIMITED, OwnAllowance, Site
from fogline_server.errors import Refusal
from fogline_server.nesting import MAX_DEPTH, nested_too_deeply

router = new_router("games")

#: With its indentation, or in UTF-16, a file is several times the size that it has in a request.
MAX_FILE_BYTES = 8 * 2**20
#: No request could hold more, and denser files would take much memory to parse.
_MAX_VALUES = 2**19


@router.post("/option-files", dependencies=[REPLAY_LIMITED], openapi_extra=FILE_BODY)
async def read_option_file(
    request: Request,
    site: Site,
    allowance: OwnAllowance,
    filename: Annotated[str, Query(max_length=255)] = "the file",
    content_encoding: Annotated[Literal["gzip"] | None, Header()] = None,
) -> Response:
    """A JSON file's contents, read as the commands read it, for a lobby's `config`."""
    arguments = filename, await request.body(), content_encoding is not None
    contents = await site.workers.long_jobs.run(allowance.user, _read, *arguments)
    return Response(contents, media_type="application/json")


def _read(name: str, body: bytes, is_gzipped: bool) -> str:
    try:
        if is_gzipped:
            body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(MAX_FILE_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise Refusal("bad_request", "the body is not gzipped, or is cut short") from None
    if len(body) > MAX_FILE_BYTES or sum(map(body.count, b",[{")) > _MAX_VALUES:
        raise Refusal("too_large", f"{name} holds more than a lobby's options may")
    value = read_json(name, body)
    if nested_too_deeply(value):
        raise Refusal("bad_config", f"{name}: it is nested more than {MAX_DEPTH} deep")
    try:
        return json.dumps(value, allow_nan=False, separators=(",", ":"))
    except ValueError:
        raise Refusal("bad_config", f"{name}: it holds NaN or an infinite number") from None
