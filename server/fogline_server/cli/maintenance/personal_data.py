"""`fogline players download` and `fogline players delete`."""

import os
from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from fogline_client import Client, ClientError
from fogline_client.client import DEFAULT_SERVER
from fogline_server.cli.maintenance.support import Yes, confirm, drafting, in_folder, save
from fogline_server.cli.organizer import Server
from fogline_server.cli.output import fail, failing_on, say
from fogline_server.cli.signals import run_until_stopped
from fogline_server.text import printable
from fogline_server.zipping import file_name

SignIn = Annotated[
    bool, typer.Option("--sign-in", help="For your own account: ask for its password.")
]


def download(
    name: str,
    out: Annotated[Path | None, typer.Option("--out", "-o", help="Default: NAME.zip")] = None,
    server: Server = DEFAULT_SERVER,
    sign_in: SignIn = False,
) -> None:
    """Save all that the server holds of a player: anyone's, or your own."""
    target = in_folder(out, f"{file_name(name)}.zip")

    async def fetch(client: Client, _: str) -> None:
        with drafting(target) as draft:
            await save(client, _path(name, "data"), draft)
        say(f"Saved {target}")

    _as_caller(server, name, sign_in, fetch)


def delete(
    name: str, server: Server = DEFAULT_SERVER, sign_in: SignIn = False, yes: Yes = False
) -> None:
    """Delete a player's data: anyone's, or your own. Its matches stay, under an anonymous name."""

    async def erase(client: Client, password: str) -> None:
        plan = await client.request("GET", _path(name, "deletion"))
        for key, effect in (
            ("bots", "Its bots are deleted too, with their submissions and logs"),
            ("teams", "It leaves these teams, which keep their submissions"),
            ("tournaments", "It is withdrawn from"),
        ):
            if plan[key]:
                say(printable(f"{effect}: {', '.join(plan[key])}"))
        confirm(f"Delete {plan['player']}?", yes=yes)
        done = await client.request(
            "POST", _path(name, "deletion"), {"confirm": name, "password": password}
        )
        if done["complete"]:
            say("Deleted. The matches stay, under an anonymous name.")
        else:
            when = f"when match {done['waiting_for']} ends" if done["waiting_for"] else "shortly"
            say(
                f"Locked out, and the private details are deleted. The name and the rest go {when}."
            )

    _as_caller(server, name, sign_in, erase)


def _as_caller(
    server: str, name: str, sign_in: bool, work: Callable[[Client, str], Awaitable[None]]
) -> None:
    token = os.environ.get("FOGLINE_ADMIN_TOKEN") or os.environ.get("FOGLINE_TOKEN")
    if not (token or sign_in):
        fail(
            "set FOGLINE_ADMIN_TOKEN to the organizer's token or FOGLINE_TOKEN to the bot's own, "
            "or add --sign-in for your own account"
        )
    password = typer.prompt("Password", hide_input=True) if sign_in else ""

    async def session() -> None:
        async with Client(server, None if sign_in else token) as client:
            if sign_in:
                await client.request("POST", "/session", {"name": name, "password": password})
            try:
                await work(client, password)
            finally:
                if sign_in:
                    await client.request("DELETE", "/session")

    with failing_on(ClientError):
        run_until_stopped(session())


def _path(name: str, part: str) -> str:
    return f"/players/{quote(name, safe='')}/{part}"
