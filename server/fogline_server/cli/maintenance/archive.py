"""`fogline tournament archive`."""

import shlex
import shutil
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from fogline_client import Client
from fogline_client.client import DEFAULT_SERVER
from fogline_server.cli.maintenance.support import counted, drafting, megabytes, save
from fogline_server.cli.organizer import Server, with_client
from fogline_server.cli.output import say


class Viewpoints(StrEnum):
    all = "all"
    one = "one"
    none = "none"


def archive(
    tournament: Annotated[str, typer.Argument(metavar="ID")],
    folder: Annotated[Path, typer.Argument(help="A new or empty one.")],
    server: Server = DEFAULT_SERVER,
    viewpoints: Annotated[
        Viewpoints,
        typer.Option(help="Of each replay. `one` shows everything; `none` leaves only results."),
    ] = Viewpoints.all,
) -> None:
    """Write standings, results and replays as a static site, which holds nothing private."""
    target = folder.expanduser()

    async def fetch(client: Client, zipped: Path) -> None:
        found = await client.tournament(tournament)
        if found["status"] in ("running", "paused"):
            say("It is not over: live matches are left out, and sealed views stay hidden.")
        with Console().status(f"Archiving {counted(found['decided'], 'match', 'matches')}"):
            await save(
                client, f"/tournaments/{found['id']}/archive?viewpoints={viewpoints}", zipped
            )

    with drafting(target) as draft:
        with_client(server, lambda client: fetch(client, draft.with_suffix(".zip")))
        shutil.unpack_archive(draft.with_suffix(".zip"), draft)
    size = sum(file.stat().st_size for file in target.rglob("*") if file.is_file())
    say(f"Wrote {target} ({megabytes(size)}). Put it on any web server, or look at it with:")
    say(f"  python3 -m http.server --bind 127.0.0.1 --directory {shlex.quote(str(target))} 8080")
