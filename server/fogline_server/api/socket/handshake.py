"""The WebSocket's handshake."""

from contextlib import ExitStack
from functools import partial

from fastapi import APIRouter, WebSocket

from fogline_client.wire import MSGPACK_SUBPROTOCOL, NOTES_HEADER
from fogline_server.api.refusals import refusal_response
from fogline_server.api.requests import check_origin
from fogline_server.api.services import Services
from fogline_server.api.socket.session import Identify, SocketSession
from fogline_server.contests.ladder.queue import declare_version
from fogline_server.errors import Refusal

router = APIRouter()


@router.websocket("/ws")
async def connect(socket: WebSocket) -> None:
    site: Services = socket.app.state.services
    await serve_socket(socket, partial(site.identities.identify, socket))


async def serve_socket(socket: WebSocket, identify: Identify) -> None:
    site: Services = socket.app.state.services
    with ExitStack() as counted:
        try:
            check_origin(socket)
            caller = await identify()
            allowance = site.limits.of(caller, socket)
            allowance.request()
            counted.enter_context(allowance.socket())
            await declare_version(site.database, caller, socket.query_params.get("version", ""))
        except Refusal as refusal:
            await socket.send_denial_response(refusal_response(refusal))
            return
        binary = MSGPACK_SUBPROTOCOL in socket.scope["subprotocols"]
        await socket.accept(
            MSGPACK_SUBPROTOCOL if binary else None, [(NOTES_HEADER.lower().encode(), b"1")]
        )
        await SocketSession(socket, site, caller, identify, binary=binary).run()
