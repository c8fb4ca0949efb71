import asyncio
import os
import shlex
import sys
import tempfile
import threading
import webbrowser
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fogline_client import Client, ClientError, Refused
from fogline_client.client import DEFAULT_SERVER
from fogline_client.wire import Message
from fogline_server.cli.output import fail, failing_on, say, show_result
from fogline_server.cli.replay.argument import File, read
from fogline_server.cli.replay.convert import export, video
from fogline_server.cli.replay.dataset import dataset
from fogline_server.cli.replay.rerun import rerun
from fogline_server.errors import BadInput, CannotStart
from fogline_server.text import printable

if TYPE_CHECKING:
    from fogline_server.api.services import Services

app = typer.Typer(help="Work with replay files.", no_args_is_help=True)


@app.command()
def fetch(
    match: Annotated[
        str, typer.Argument(metavar="MATCH", help="Its id, or SERIES.N for game N of a series.")
    ],
    server: Annotated[str, typer.Option(metavar="URL")] = DEFAULT_SERVER,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", dir_okay=False, help="Default: MATCH.fogline, here."),
    ] = None,
) -> None:
    """Save the replay of a match from a server. With FOGLINE_TOKEN, your bot's notes too."""
    from fogline_server.matches.replays.file import SUFFIX
    from fogline_server.notes.file import notes_in, save_notes

    async def download() -> bytes:
        async with Client(server) as client:
            return await client.replay(match.strip())

    async def download_notes(token: str) -> list[Message]:
        async with Client(server, token) as client:
            try:
                return await client.notes(match.strip())
            except Refused as refusal:
                print(f"No notes were fetched: {printable(str(refusal))}", file=sys.stderr)
                return []

    path = out or Path(match.strip() + SUFFIX)
    with failing_on(ClientError, OSError):
        path.write_bytes(asyncio.run(download()))
        if (token := os.environ.get("FOGLINE_TOKEN")) and (
            seats := asyncio.run(download_notes(token))
        ):
            say(f"Your notes are in {save_notes(path, match.strip(), notes_in(seats))}.")
    say(f"Saved. To watch it: fogline replay view {shlex.quote(str(path))}")


@app.command()
def verify(file: File) -> None:
    """Play a replay's moves again, and check that they lead to its result."""
    from fogline_engines import Seed

    match, records = read(file)
    assert match.result is not None
    show_result(match.players, match.result.model_dump())
    say(f"Verified: {len(records)} records of {match.game} lead to this result.")
    say(f"Seed hash: {Seed.of(match.seed).sha256}")


@app.command()
def moves(
    file: File,
    seat: Annotated[int | None, typer.Option(min=0, help="Only this seat's moves.")] = None,
) -> None:
    """List a replay's moves in words."""
    from fogline_server.matches.replays.frames import labelled_moves

    transcript = read(file)
    players = transcript.match.players
    if seat is not None and seat >= len(players):
        fail(f"the seats are 0 to {len(players) - 1}, not {seat}")
    for move in labelled_moves(transcript):
        if seat in (None, move["seat"]):
            who = f"{players[move['seat']]} (seat {move['seat']})"
            default = "" if move["by"] == "player" else " [by default]"
            say(printable(f"Step {move['step']}, {who}: {move['label']}{default}"))


@app.command()
def view(
    file: File,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")] = 0,
    notes: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Default: FILE.notes, if it is there.")
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in a browser.")] = True,
) -> None:
    """Watch a replay in the browser."""
    from fogline_server import serving
    from fogline_server.matches.archive import Archive
    from fogline_server.matches.model import new_id
    from fogline_server.notes.file import notes_path, read_notes
    from fogline_server.settings import Settings
    from fogline_server.store.database import open_database

    transcript, noted = read(file), {}
    if notes:
        noted = read_notes(notes, transcript.match)
    elif notes_path(file).exists():
        try:
            noted = read_notes(notes_path(file), transcript.match)
        except BadInput as error:
            print(f"The notes are left out. {printable(str(error))}", file=sys.stderr)
    if not (transcript.match.id.isascii() and transcript.match.id.isalnum()):
        transcript.match.id = new_id()  # it goes into an address and a header

    def announce(address: str, site: "Services") -> None:
        site.notes.from_files[transcript.match.id] = noted
        page = f"{address}/#/matches/{transcript.match.id}"
        say(f"Showing the replay at {page} (Ctrl-C stops)")
        if browser:
            threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()

    # The viewer is an ordinary server that nobody can sign in to, holding this one match.
    with failing_on(CannotStart), tempfile.TemporaryDirectory() as folder:
        settings = Settings.model_construct(data_dir=Path(folder), registration="closed")
        with serving.listen("127.0.0.1", port) as listener, open_database(settings.database) as db:
            asyncio.run(Archive(db).add(transcript))
            serving.serve(listener, db, settings, announce)


app.command()(rerun)
app.command()(export)
app.command()(video)
app.command()(dataset)
