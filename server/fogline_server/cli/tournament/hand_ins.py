"""`fogline tournament deadline`, `extend` and `hand-ins`."""

import zipfile
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated
from urllib.parse import quote

import typer

from fogline_client import Client
from fogline_client.client import DEFAULT_SERVER
from fogline_client.wire import Message
from fogline_server.cli.organizer import AsJson, Server, say_json, with_client
from fogline_server.cli.output import fail, local_time, say, show_table
from fogline_server.cli.saving import save_download
from fogline_server.cli.tournament import show
from fogline_server.cli.tournament.roster import Id
from fogline_server.text import printable

Time = Annotated[
    list[str],
    typer.Argument(
        metavar="TIME",
        help="As in 2031-05-04 19:00, friday 5pm or now; or +2d, +3h or +30m after the deadline. "
        "Without a zone it is this machine's, and without a time the day's end.",
    ),
]


def deadline(tournament: Id, words: Time, server: Server = DEFAULT_SERVER) -> None:
    """Set or move the deadline for handing in."""

    async def move(client: Client) -> None:
        when = _typed_time(words, await client.tournament(tournament))
        path = f"{_path(tournament)}/deadline"
        moved = await client.request("PUT", path, {"deadline": when})
        say(f"The deadline is {local_time(moved['terms']['deadline'])}.")

    with_client(server, move)


def extend(tournament: Id, name: str, words: Time, server: Server = DEFAULT_SERVER) -> None:
    """Give one entrant a later deadline, which the start waits for. `none` takes it back."""

    async def grant(client: Client) -> None:
        found = await client.tournament(tournament)
        until = None if " ".join(words).lower() == "none" else _typed_time(words, found)
        path = f"{_path(tournament)}/entrants/{quote(name, safe='')}/extension"
        await client.request("PUT", path, {"until": until})
        say(printable(f"{name}'s deadline is {local_time(until or found['terms']['deadline'])}."))

    with_client(server, grant)


def hand_ins(
    tournament: Id,
    server: Server = DEFAULT_SERVER,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", metavar="FILE.ZIP", help="Also download all of them."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show what each entrant has handed in."""

    async def fetch(client: Client) -> None:
        found = await client.tournament(tournament)
        if not (entrants := show.uploaded_entrants(found)):
            fail(f"no entrant of {found['name']} hands in")
        if as_json:
            say_json([{k: each[k] for k in ("name", "hand_in", "extension")} for each in entrants])
        else:
            headings = ["Name", "Submission", "Handed in", "SHA-256", "Extension", ""]
            show_table(headings, [*map(_row, entrants)])
        if out:
            await save_download(client, f"{_path(tournament)}/hand-ins", out, replace=True)
            if not as_json:
                with zipfile.ZipFile(out) as archive:
                    say(f"Wrote {len(archive.namelist()) - 1} hand-ins and their list to {out}")

    with_client(server, fetch)


def _row(entrant: Message) -> list[object]:
    own, extension = entrant["hand_in"] or {}, entrant["extension"]
    state = (
        "frozen" if own.get("frozen") else "a newer one is being checked" * own.get("pending", 0)
    )
    handed_in = ["", "", ""]
    if own.get("number"):
        handed_in = [own["number"], local_time(own["submitted_at"]), own["hash"][:12]]
    until = local_time(extension) if extension else ""
    return [entrant["name"], *handed_in, until, entrant["problem"] or state]


def _typed_time(words: list[str], tournament: Message) -> str:
    from fogline_server.contests.local.times import parse_time

    now, due = datetime.now(UTC), tournament["terms"]["deadline"]
    when = parse_time(" ".join(words), datetime.fromisoformat(due) if due else now)
    # A slip here would freeze the hand-ins and start the tournament, which cannot be undone.
    if when < now:
        fail(f"{local_time(when.isoformat())} is in the past. To close at once, say: now")
    return when.isoformat()


def _path(tournament: str) -> str:
    return f"/tournaments/{quote(tournament, safe='')}"
