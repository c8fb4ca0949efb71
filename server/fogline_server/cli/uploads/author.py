"""What the authors' commands share."""

import os
from collections.abc import Awaitable, Callable
from typing import Annotated
from urllib.parse import quote

import typer

from fogline_client import Client, ClientError
from fogline_server.cli.output import fail, failing_on
from fogline_server.cli.signals import run_until_stopped

BotName = Annotated[
    str | None, typer.Option("--bot", metavar="NAME", help="For the organizer: whose it is.")
]


def as_author(server: str, bot: str | None, work: Callable[[Client, str], Awaitable[None]]) -> None:
    """`work` is given the bot's name."""
    token = (bot and os.environ.get("FOGLINE_ADMIN_TOKEN")) or os.environ.get("FOGLINE_TOKEN")
    if not token:
        fail("set FOGLINE_TOKEN to your bot's token; the organizer adds --bot NAME instead")

    async def session() -> None:
        async with Client(server, token) as client:
            if not (name := bot or (await client.request("GET", "/me"))["name"]):
                fail("that is the organizer's token; say whose bot it is, with --bot NAME")
            await work(client, name)

    with failing_on(ClientError, OSError):
        run_until_stopped(session())


def bot_path(bot: str, *parts: object) -> str:
    return "".join(f"/{quote(str(part), safe='')}" for part in ("bots", bot, *parts))
