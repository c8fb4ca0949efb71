"""What the organizer's commands share."""

import os
from collections.abc import Awaitable, Callable
from typing import Annotated

import orjson
import typer

from fogline_client import Client, ClientError, Refused
from fogline_server.cli.output import fail, failing_on, say
from fogline_server.cli.signals import run_until_stopped

Server = Annotated[str, typer.Option(metavar="URL")]
AsJson = Annotated[bool, typer.Option("--json")]


def with_client(
    server: str, work: Callable[[Client], Awaitable[None]], *, organizer: bool = True
) -> None:
    # Anyone may read a tournament, and the organizer is shown its bots' faults in full.
    token = os.environ.get("FOGLINE_ADMIN_TOKEN")
    if organizer and not token:
        fail("set FOGLINE_ADMIN_TOKEN to the organizer's token")

    async def session() -> None:
        async with Client(server, token) as client:
            if token and not organizer:
                try:
                    await client.request("GET", "/me")
                except Refused:  # the token is another server's
                    client.token = None
            await work(client)

    with failing_on(ClientError):
        run_until_stopped(session())


def say_json(data: object) -> None:
    say(orjson.dumps(data, option=orjson.OPT_INDENT_2).decode())
