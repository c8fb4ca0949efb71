import asyncio
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from fogline_client import Client, Unreachable
from fogline_client.client import DEFAULT_SERVER
from fogline_client.network.outages import persist
from fogline_client.wire import Message
from fogline_server.cli.output import fail, local_time, say
from fogline_server.cli.uploads.author import BotName, as_author, bot_path
from fogline_server.errors import BadInput
from fogline_server.game_options import game_setup
from fogline_server.text import printable

POLL_INTERVAL_S = 0.25
LOG_LINES_SHOWN = 20


def submit(
    spec: Annotated[
        str,
        typer.Argument(
            metavar="PATH", help="A Python file, a folder, a .zip or a .tar.gz. :CLASS picks a Bot."
        ),
    ],
    game: Annotated[str | None, typer.Option(help="Default: the tournament's.")] = None,
    tournament: Annotated[
        str | None,
        typer.Option(metavar="ID", help="Check it under this one's settings, and its deadline."),
    ] = None,
    server: Annotated[str, typer.Option(metavar="URL")] = DEFAULT_SERVER,
    note: Annotated[str, typer.Option(help="For your own list of submissions.")] = "",
    setup: Annotated[
        str | None, typer.Option(metavar="FILE", help="What its seat brings, such as a deck.")
    ] = None,
    bot: BotName = None,
    wait: Annotated[bool, typer.Option(help="Wait for the entry check.")] = True,
) -> None:
    """Hand in a bot, with its token in FOGLINE_TOKEN. The server's runners then play it."""
    from fogline_server.runners.programs.archives import archive_stem
    from fogline_server.runners.programs.spec import parse_spec

    if not (game or tournament):
        fail("give --game GAME, or --tournament ID")
    source = parse_spec(spec)
    if not source.path.exists():
        fail(f"there is no file {source.path}")
    # These entries are nothing without the files beside them.
    is_entry = source.path.is_file() and (source.is_kit or source.path.name == "fogline.toml")
    path = source.path.parent if is_entry and not archive_stem(source.path) else source.path
    if source.is_kit and path != source.path and not (path / "main.py").is_file():
        fail(f"a kit is handed in with a main.py that starts it, as on Kaggle; {path} has none")

    async def run(client: Client, name: str) -> None:
        played = game or (await client.tournament(str(tournament)))["game"]
        if setup:
            await _bring(client, name, played, tournament, game_setup(played, setup))
        about = {"note": note, "class_name": source.class_name, "tournament": tournament}
        sent = await _send(client, name, played, path, {k: v for k, v in about.items() if v})
        say(f"Handed in at {local_time(sent['submitted_at'])}, as submission {sent['number']}.")
        say(f"SHA-256: {sent['hash']}")
        if wait:
            await _report(client, await _checked(client, sent), path)

    as_author(server, bot, run)


async def _bring(
    client: Client, bot: str, game: str, tournament: str | None, setup: object
) -> None:
    """A tournament's setup stays its own, since a ladder would show it to its opponents."""
    if tournament:
        await client.bring_setup(tournament, bot, setup)
    else:
        await client.request("PATCH", bot_path(bot, "games", game), {"setup": setup})


async def _send(client: Client, bot: str, game: str, path: Path, about: dict[str, str]) -> Message:
    from fogline_server.runners.programs.packing import pack_folder

    uploads = await client.request("GET", "/uploads")
    max_bytes = uploads["upload_mb"] * 2**20
    with tempfile.TemporaryDirectory() as folder:

        def file_to_send() -> Path:
            if path.is_dir():
                archive = Path(folder, f"{path.resolve().name[:40] or 'bot'}.zip")
                count = pack_folder(path, archive, max_bytes)
                say(f"Packed {count} file{'s' * (count != 1)}, {archive.stat().st_size:,} bytes.")
                return archive
            if path.stat().st_size > max_bytes:
                raise BadInput(
                    f"{path} is too large; a submission may be {uploads['upload_mb']} MB"
                )
            return path

        try:
            sent = await client.submit(bot, game, await asyncio.to_thread(file_to_send), **about)
        except Unreachable as error:
            fail(
                f"the upload was cut short: {str(error).rstrip(': .')}. Hand it in again, "
                "unless `fogline submissions list` shows that it arrived"
            )
    if not uploads["connected"]:
        say("No runner is connected just now. It is stored, and is checked when one is.")
    return sent


async def _checked(client: Client, submission: Message) -> Message:
    say("Waiting for the entry check. It goes on if you stop this command.")
    pause = POLL_INTERVAL_S
    while submission["status"] not in ("passed", "failed"):
        await asyncio.sleep(pause)
        pause = min(1.1 * pause, 10 * POLL_INTERVAL_S)
        submission = await persist(client.submission, submission["bot"], submission["number"])
    return submission


async def _report(client: Client, submission: Message, path: Path) -> None:
    match = submission["check_match"]
    if submission["status"] == "passed":
        say(f"Passed. {submission['message']}")
        say(f"Its replay: {client.server}/#/matches/{match}")
        if submission["active"]:
            say(f"Submission {submission['number']} is now the active one in {submission['game']}.")
        return
    seats = (
        (await persist(client.request, "GET", f"/matches/{match}/logs"))["seats"] if match else []
    )
    output = submission["build_log"] + "".join(seat["log"] or "" for seat in seats)
    if lines := output.expandtabs().splitlines()[-LOG_LINES_SHOWN:]:
        say("The end of its log:" + "".join(f"\n    {printable(line[:500])}" for line in lines))
    cause, advice = submission["message"], ""
    if "NotFoundError" in cause and path.suffix.lower() == ".py":
        advice += "\nOnly this file was sent; to send those beside it too, name its folder."
    if "ModuleNotFoundError" in cause:
        advice += f"\n`fogline uploads --server {client.server}` lists the site's libraries."
    fail(f"submission {submission['number']} failed. {cause}{advice}")
