import mimetypes

from fastapi import Response

from fogline_server.api.downloads import FILE_RESPONSE, MEDIA_TYPE, attachment
from fogline_server.api.requests import new_router
from fogline_server.api.services import REPLAY_LIMITED
from fogline_server.manual import downloads, pages

router = new_router("manual")


@router.get("/manual")
def get_manual_page(page: str = pages.FIRST_PAGE) -> pages.Page:
    return pages.rendered(page)


@router.get(
    "/downloads/{name}",
    dependencies=[REPLAY_LIMITED],
    response_class=Response,
    responses=FILE_RESPONSE,
)
def get_download(name: str) -> Response:
    contents = downloads.contents(name)
    media_type = mimetypes.guess_type(name)[0] or MEDIA_TYPE
    return Response(contents, media_type=media_type, headers=attachment(name))
