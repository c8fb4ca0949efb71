"""The organizer's routes about runners, and the only ones that a runner's token opens."""

from typing import Annotated

from fastapi import APIRouter, Depends, Path, Query, Request, Response, WebSocket
from starlette.requests import HTTPConnection

from fogline_client.wire import MSGPACK_MEDIA_TYPE
from fogline_server.api.downloads import FILE_BODY, FILE_RESPONSE, download
from fogline_server.api.requests import Body, new_raw_router, new_router
from fogline_server.api.routes.bots import Credentials
from fogline_server.api.routes.matches import MAX_QUERY_INTEGER, FramePage, get_frames
from fogline_server.api.services import Organizer, Services, Site
from fogline_server.api.socket.handshake import serve_socket
from fogline_server.matches.model import Caller, GivenSeat
from fogline_server.runners.dispatch.instance import Instance
from fogline_server.runners.dispatch.overview import Overview, overview
from fogline_server.runners.protocol import LogName, Registration, SeatVerdict, Work

router = new_router("runners", "/runners")
work_router = new_raw_router("runners", "/runner/{instance}")
socket_router = APIRouter(prefix="/runner/{instance}")

_SEAT = "/matches/{match_id}/seats/{seat}"


class NewRunner(Body):
    name: str


@router.post("", status_code=201)
async def add_runner(new: NewRunner, site: Site, _: Organizer) -> Credentials:
    name, token = await site.runners.add(new.name)
    return Credentials(name=name, token=token)


@router.get("")
async def list_runners(site: Site, _: Organizer) -> Overview:
    return await site.database.read(overview)


@router.delete("/{name}", status_code=204)
async def remove_runner(name: str, site: Site, _: Organizer) -> None:
    await site.runners.remove(name)


async def _instance(
    connection: HTTPConnection, instance: Annotated[str, Path(max_length=64)]
) -> Instance:
    site: Services = connection.app.state.services
    runner = await site.runners.identify(connection.headers.get("authorization"))
    return Instance(site.database, site.bus, runner, instance)


async def _given(match_id: str, seat: int) -> GivenSeat:
    return GivenSeat(match_id, seat)


Own = Annotated[Instance, Depends(_instance)]
Given = Annotated[GivenSeat, Depends(_given)]


@work_router.put("", status_code=204)
async def register_instance(registration: Registration, own: Own) -> None:
    await own.register(registration)


@work_router.delete("", status_code=204)
async def remove_instance(own: Own) -> None:
    await own.leave()


@work_router.get("/work")
async def get_work(own: Own, known: str = "") -> Work:
    return await own.work(known)


@work_router.get(f"{_SEAT}/file", response_class=Response, responses=FILE_RESPONSE)
async def download_seats_file(own: Own, given: Given) -> Response:
    return download(await own.file(given), "submission")


@work_router.put(f"{_SEAT}/verdict", status_code=204)
async def report_seats_verdict(own: Own, given: Given, report: SeatVerdict) -> None:
    await own.report_verdict(given, report)


@work_router.put(f"{_SEAT}/logs/{{name}}", status_code=204, openapi_extra=FILE_BODY)
async def report_seats_log(own: Own, given: Given, name: LogName, request: Request) -> None:
    await own.report_log(given, name, await request.body())


@work_router.get(
    "/matches/{match_id}/frames",
    response_model=FramePage,
    responses={200: {"content": {MSGPACK_MEDIA_TYPE: {}}}},
)
async def get_seats_frames(
    own: Own,
    match_id: str,
    site: Site,
    request: Request,
    viewer: int = 0,
    first: Annotated[int, Query(alias="from", ge=0, le=MAX_QUERY_INTEGER)] = 0,
    limit: Annotated[int, Query(ge=1, le=1000)] = 200,
) -> Response:
    caller = await own.caller(GivenSeat(match_id, viewer))
    allowance = site.limits.of(caller, request)
    return await get_frames(
        match_id, site, caller, allowance, viewer, first, limit, accept=MSGPACK_MEDIA_TYPE
    )


@work_router.post("/matches/{match_id}/abort", status_code=202)
async def give_up_match(own: Own, match_id: str) -> None:
    await own.abort(match_id)


@work_router.delete("/matches/{match_id}", status_code=204)
async def release_slot(own: Own, match_id: str) -> None:
    await own.release(match_id)


@socket_router.websocket(f"{_SEAT}/ws")
async def connect_seat(socket: WebSocket, instance: str, given: Given) -> None:
    async def identify() -> Caller:
        return await (await _instance(socket, instance)).caller(given)

    await serve_socket(socket, identify)
