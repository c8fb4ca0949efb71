"""`fogline tournament enter` and `tokens`, and how a roster and its tokens are shown."""

import shlex
import sys
from pathlib import Path
from typing import Annotated

import typer

from fogline_client import Client, Unreachable
from fogline_client.client import DEFAULT_SERVER
from fogline_client.wire import Message
from fogline_server.cli.organizer import Server, with_client
from fogline_server.cli.output import fail, say, show_table
from fogline_server.cli.tournament import questions
from fogline_server.errors import BadInput
from fogline_server.text import printable

Id = Annotated[str, typer.Argument(metavar="ID")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="Go on without asking.")]
TokensFile = Annotated[
    Path | None,
    typer.Option("--tokens", metavar="FILE", help="A new CSV file for the entrants' tokens."),
]


def enter(
    tournament: Id,
    path: Annotated[
        Path, typer.Argument(metavar="ROSTER", help="CSV or .xlsx; - for pasted rows.")
    ],
    server: Server = DEFAULT_SERVER,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="HEADER=ROLE", help="What a column holds, as in Team=name. Repeatable."
        ),
    ] = None,
    header_row: Annotated[int | None, typer.Option(min=0, help="0 if there is none.")] = None,
    tokens_file: TokensFile = None,
    yes: Yes = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only show what is read.")] = False,
) -> None:
    """Show what a roster says, and then add it to a tournament."""
    from fogline_server.contests.local.file import read_limited
    from fogline_server.contests.local.tokens_file import tokens_saved
    from fogline_server.contests.tournament.roster import MAX_ROSTER_BYTES

    file = sys.stdin.buffer.read(MAX_ROSTER_BYTES + 1) if str(path) == "-" else read_limited(path)
    columns = {key: role for key, _, role in (each.rpartition("=") for each in column or ())}

    async def send(client: Client) -> None:
        preview = await client.preview_roster(tournament, file, columns, header_row)
        show_preview(preview)
        if question := preview["question"]:
            fail(
                "\n  ".join(
                    [f"{question['text']}. Add one of:", *map(_as_options, question["answers"])]
                )
            )
        if preview["problems"]:
            fail("\n  ".join(["nobody is entered:", *preview["problems"]]))
        if dry_run:
            return
        confirm(preview, yes=yes)
        with tokens_saved(tokens_file) as save:
            try:
                save(reply := await client.enter_roster(tournament, file, columns, header_row))
            except Unreachable as error:
                fail(f"{error}\nIf they were entered: fogline tournament tokens {tournament}")
        say(f"Entered {len(reply['admissions'])} in {printable(reply['name'])}.")
        show_admissions(reply["admissions"], tokens_file)

    with_client(server, send)


def tokens(
    tournament: Id,
    server: Server = DEFAULT_SERVER,
    tokens_file: TokensFile = None,
    used_too: Annotated[bool, typer.Option("--all", help="Replace tokens in use too.")] = False,
) -> None:
    """Replace the tokens and password links that nobody has used yet, as when they were lost."""
    from fogline_server.contests.local.tokens_file import tokens_saved

    async def send(client: Client) -> None:
        with tokens_saved(tokens_file) as save:
            save(reply := await client.reissue_tokens(tournament, used_too=used_too))
        show_admissions(reply["admissions"], tokens_file)

    with_client(server, send)


def _as_options(answer: Message) -> str:
    options = (
        f"--column {shlex.quote(f'{key}={role}')}" for key, role in answer["columns"].items()
    )
    return f"{' '.join(options)}   ({answer['meaning']})"


def show_preview(preview: Message) -> None:
    def heading(column: Message) -> str:
        return str(column["header"] or f"column {column['letter']}")

    used = [f"{heading(c)} as {c['role']}" for c in preview["columns"] if c["role"] != "ignore"]
    ignored = [heading(c) for c in preview["columns"] if c["role"] == "ignore" and c["header"]]
    if preview["question"]:
        say(printable(f"Columns: {', '.join(map(heading, preview['columns']))}."))
        return
    say(printable(f"Read {', '.join(used)}." + f" Ignored {', '.join(ignored)}." * bool(ignored)))
    rows = []
    for each in preview["entrants"]:
        name = (each["name"] or "(made up)") + " (registered)" * each["registered"]
        people = "; ".join(map(person, each["members"]))
        rest = f"{people} ({person(each['details'])})" if people else person(each["details"])
        rows.append([each["place"], name, _kind(each), rest.removesuffix(" ()")])
    show_table(["From", "Public name", "Kind", "Private"], rows)
    for note in preview["notes"]:
        say(printable(f"Note: {note}."))


def _kind(entrant: Message) -> str:
    is_baseline = entrant["kind"] == "baseline" and entrant["bot"]
    return f"{entrant['bot']} (baseline)" if is_baseline else str(entrant["bot"] or entrant["kind"])


def person(details: Message) -> str:
    return " ".join(filter(None, (details[key] for key in ("real_name", "email", "student_id"))))


def confirm(preview: Message, *, yes: bool) -> None:
    if not questions.agreed(f"Enter these {len(preview['entrants'])}?", yes=yes):
        raise BadInput("nobody is entered")


def show_admissions(admissions: list[Message], file: Path | None) -> None:
    rows, known = [], []
    for each in admissions:
        secret = each["token"] or (each["password"] and f"password {each['password']}")
        if each["kind"] not in ("local", "house"):
            rows += [[each["name"], secret]] if secret else []
            known += [] if secret else [each["name"]]
        for member in each.get("members", ()):
            rows += (
                [[f"  {person(member) or member['name']}", member["link"]]]
                if member["link"]
                else []
            )
        for member in each.get("removed", ()):
            say(f"{member} is not listed, and has left {each['name']}.")
    if file:
        say(f"Wrote {len(rows)} new tokens, passwords and links to {file}")
    elif rows:
        say("Hand these out. They are shown only this once:")
        show_table(["Name", "Token, password or link"], rows)
    if known:
        say(f"Already registered, and entered as they are: {', '.join(known)}")
