import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fogline_client import Client
from fogline_client.client import DEFAULT_SERVER
from fogline_server.cli.options import Sandbox
from fogline_server.cli.organizer import Server, say_json, with_client
from fogline_server.cli.output import fail, failing_on, say
from fogline_server.cli.signals import run_until_stopped
from fogline_server.cli.tournament import corrections, hand_ins, questions, roster, show
from fogline_server.cli.tournament.roster import Id, TokensFile, Yes
from fogline_server.cli.uploads.site import runner_problem
from fogline_server.matches.verdicts import in_words

app = typer.Typer(
    help="Run tournaments, as the organizer whose token is in FOGLINE_ADMIN_TOKEN.",
    no_args_is_help=True,
)

Latest = Annotated[str | None, typer.Argument(metavar="[ID]", help="Default: the newest.")]


class Table(StrEnum):
    standings = "standings"
    results = "results"


@app.command()
def run(
    path: Annotated[Path, typer.Argument(metavar="FILE.TOML")],
    server: Server = DEFAULT_SERVER,
    tokens: TokensFile = None,
    logs: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="For the local bots' output.")
    ] = None,
    slots: Annotated[
        int | None,
        typer.Option(min=1, max=4096, help="Local bots' matches at once. Default: the cores."),
    ] = None,
    sandbox: Sandbox = False,
    yes: Yes = False,
    again: Annotated[
        bool, typer.Option("--again", help="Play it, though one of its name is finished.")
    ] = False,
    keep: Annotated[
        bool, typer.Option("--keep", help="Carry on as it is, whatever the file now says.")
    ] = False,
    dry_run: Annotated[
        bool,
        typer.Option("--dry-run", help="Check the files, load the bots, and show the request."),
    ] = False,
    wait: Annotated[bool, typer.Option(help="Follow it to its end.")] = True,
) -> None:
    """Create a tournament, or carry on with it, and show its progress and then its standings."""
    from fogline_server.cli.tournament.display import TerminalDisplay
    from fogline_server.contests.local.file import read_tournament_file
    from fogline_server.contests.local.run import Run, try_bots
    from fogline_server.contests.tournament.corrections.outlook import warnings
    from fogline_server.runners.processes.system import usable_cores

    file, slots = read_tournament_file(path, sandbox=sandbox), slots or usable_cores()
    if file.local_bots and not wait:
        fail("--no-wait is for a tournament with no local bots, since this command runs those")
    if dry_run:
        say_json(file.request())
        for warning in warnings(file.settings):
            questions.warn(warning)
        faults = run_until_stopped(try_bots(file, slots))
        causes = [f"{name}: {in_words(f.verdict)}. It {f.detail}" for name, f in faults.items()]
        if causes:
            fail("\n  ".join(["some local bots cannot run:", *causes]))
        return

    async def follow(client: Client) -> None:
        with failing_on(OSError), TerminalDisplay(yes=yes) as display:
            ended = await Run(client, file, slots, display).to_the_end(
                tokens, logs, wait=wait, again=again, keep=keep
            )
        say(show.progress(ended))
        if not ended["ended_at"]:
            return
        if ended["status"] == "cancelled":
            fail("the tournament was cancelled")
        show.show_standings(ended, await client.standings(ended["id"]))

    with_client(server, follow)


@app.command()
def status(
    tournament: Latest = None,
    server: Server = DEFAULT_SERVER,
    as_json: Annotated[bool, typer.Option("--json")] = False,
) -> None:
    """Show how far a tournament is, whom it waits for, and its standings."""

    async def look(client: Client) -> None:
        found = await client.tournament(tournament or await _newest(client))
        table = await client.standings(found["id"])
        if as_json:
            say_json(found | {key: table[key] for key in ("standings", "bracket", "groups")})
            return
        say(f"{found['id']}: {show.headline(found)}")
        for line in (show.progress(found), *show.failed_checks(found).values()):
            say(line)
        is_waiting = show.uploaded_entrants(found) and not found["ended_at"]
        if is_waiting and (problem := runner_problem(await client.request("GET", "/uploads"))):
            say(problem)
        if table["standings"]:
            show.show_standings(found, table)

    with_client(server, look, organizer=False)


@app.command()
def export(
    tournament: Latest = None,
    server: Server = DEFAULT_SERVER,
    table: Table = Table.standings,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Default: the standard output.")
    ] = None,
) -> None:
    """Write the standings, or every match's result, as CSV."""

    async def fetch(client: Client) -> None:
        contents = await client.export_tournament(tournament or await _newest(client), table.value)
        with failing_on(OSError):
            (out.write_bytes if out else sys.stdout.buffer.write)(contents)

    with_client(server, fetch, organizer=False)


def _add_command(order: str, explanation: str) -> None:
    @app.command(order, help=explanation)
    def command(tournament: Id, server: Server = DEFAULT_SERVER) -> None:
        _send_command(server, tournament, order)


def _add_entrant_command(order: str, explanation: str) -> None:
    @app.command(order, help=explanation)
    def command(tournament: Id, name: str, server: Server = DEFAULT_SERVER) -> None:
        _send_command(server, tournament, "entrants", name, order)


app.command()(roster.enter)
app.command()(roster.tokens)
app.command()(hand_ins.deadline)
app.command()(hand_ins.extend)
app.command()(hand_ins.hand_ins)
app.command()(corrections.add)
app.command()(corrections.remove)
app.command()(corrections.rename)
app.command("set")(corrections.change_settings)
app.command()(corrections.start)
_add_command("pause", "Start no more matches. Those under way play on.")
_add_command("resume", "Go on after a pause.")
_add_command("cancel", "End a tournament where it stands.")
_add_entrant_command(
    "withdraw", "Take an entrant out: it forfeits from now on, and its results stand."
)
_add_entrant_command("reinstate", "Undo a disqualification, or a withdrawal from now on.")
_add_entrant_command("admit", "Let in, after the start, an entrant who was left out.")
app.command()(corrections.pairings)
app.command()(corrections.replay)
app.command()(corrections.void)
app.command()(corrections.disqualify)


def _send_command(server: str, tournament: str, *order: str) -> None:
    async def give(client: Client) -> None:
        say(show.progress(await client.direct_tournament(tournament, *order)))

    with_client(server, give)


async def _newest(client: Client) -> str:
    found = (await client.request("GET", "/tournaments?limit=1"))["tournaments"]
    if not found:
        fail(f"{client.server} has no tournament yet")
    return str(found[0]["id"])
