import asyncio
import os

from fastapi import Response

from fogline_server.api.downloads import FILE_RESPONSE, download
from fogline_server.api.requests import new_router
from fogline_server.api.services import Organizer, Site
from fogline_server.errors import BadInput, Refusal
from fogline_server.maintenance import backup
from fogline_server.store import audit

router = new_router("backup")


@router.get("/backup", response_class=Response, responses=FILE_RESPONSE)
async def download_backup(site: Site, _: Organizer) -> Response:
    try:
        file = await asyncio.to_thread(backup.snapshot, backup.sqlite_path(site.settings.database))
    except (BadInput, OSError) as error:
        raise Refusal("conflict", str(error)) from None
    await site.database.write(audit.record, "downloaded a backup")
    response = download(backup.snapshot_chunks(file), backup.default_name())
    response.headers["Content-Length"] = str(os.fstat(file.fileno()).st_size)
    return response
