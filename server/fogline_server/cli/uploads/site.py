"""`fogline runners` and `fogline uploads`."""

import shlex
from enum import StrEnum
from typing import Annotated, Any
from urllib.parse import quote

import typer

from fogline_client import Client
from fogline_client.client import DEFAULT_SERVER
from fogline_client.wire import Message
from fogline_server.cli.organizer import AsJson, Server, say_json, with_client
from fogline_server.cli.output import fail, say, say_log, show_table
from fogline_server.text import printable

runners = typer.Typer(
    help="Manage runners, as the organizer whose token is in FOGLINE_ADMIN_TOKEN.",
    no_args_is_help=True,
)

WHO_MAY_UPLOAD = {
    "everyone": "Every bot may upload",
    "entrants": "The entrants of tournaments with hand-ins may upload",
    "nobody": "Nobody may upload",
}
_WAITING = {
    "check": "entry checks",
    "tournament": "tournament matches",
    "friendly": "lobbies",
    "ladder": "bots on ladders",
}


class Who(StrEnum):
    everyone = "everyone"
    entrants = "entrants"
    nobody = "nobody"


@runners.command()
def add(name: str, server: Server = DEFAULT_SERVER) -> None:
    """Make a runner's token. Any number of machines may share it."""

    async def make(client: Client) -> None:
        made = await client.request("POST", "/runners", {"name": name})
        say(f"Start {made['name']} on a Linux machine. Its token is shown only this once:")
        say(f"  FOGLINE_TOKEN={made['token']} fogline runner --server {shlex.quote(client.server)}")
        say(f"{WHO_MAY_UPLOAD[(await client.request('GET', '/uploads'))['who']]}.")

    with_client(server, make)


@runners.command("list")
def list_runners(server: Server = DEFAULT_SERVER, as_json: AsJson = False) -> None:
    """Show the runners, the matches that they hold, and what waits for a slot."""

    async def fetch(client: Client) -> None:
        site = await client.request("GET", "/runners")
        if as_json:
            say_json(site)
            return
        if not site["runners"]:
            say("There is no runner, so uploads are off. To add one: fogline runners add NAME")
            return
        rows = [[r[key] for key in ("name", "instances", "slots", "busy")] for r in site["runners"]]
        show_table(["Runner", "Connected", "Slots", "Busy"], rows)
        held = [
            [m["match"], m["purpose"], m["runner"] or "(waits for one)", ", ".join(m["bots"])]
            for m in site["matches"]
        ]
        if held:
            show_table(["Match", "For", "Runner", "Bots"], held)
        waiting = (f"{words}: {site['queue'][purpose]}" for purpose, words in _WAITING.items())
        say(f"Waiting for a slot are {'; '.join(waiting)}.")

    with_client(server, fetch)


@runners.command()
def remove(name: str, server: Server = DEFAULT_SERVER) -> None:
    """Revoke a runner's token. Other runners take its matches over."""

    async def revoke(client: Client) -> None:
        await client.request("DELETE", f"/runners/{quote(name, safe='')}")
        say(printable(f"Removed {name}."))

    with_client(server, revoke)


def uploads(
    server: Server = DEFAULT_SERVER,
    who: Annotated[Who | None, typer.Option(case_sensitive=False, help="May upload.")] = None,
    allow: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="May upload in any case. Repeatable.")
    ] = None,
    disallow: Annotated[
        list[str] | None, typer.Option(metavar="BOT", help="Undoes --allow. Repeatable.")
    ] = None,
    ladder_pace: Annotated[
        str | None,
        typer.Option(metavar="N", help="The most ladder matches an hour; 0 stops, none is no cap."),
    ] = None,
    notes: Annotated[str | None, typer.Option(metavar="TEXT", help="Shown to authors.")] = None,
    as_json: AsJson = False,
) -> None:
    """Show who may upload, the limits, and what bots can use. The organizer can change it."""
    changes: dict[str, Any] = {
        k: v for k, v in {"who": who, "notes": notes}.items() if v is not None
    }
    if ladder_pace is not None:
        if not (ladder_pace.isdecimal() or ladder_pace.lower() == "none"):
            fail("--ladder-pace is a whole number of matches an hour, such as 1200, or none")
        changes["ladder_pace"] = int(ladder_pace) if ladder_pace.isdecimal() else None

    async def fetch(client: Client) -> None:
        policy = await client.request("GET", "/uploads")
        if allow or disallow:
            changes["allowed"] = _allowed(policy["allowed"] or [], allow or [], disallow or [])
        if changes:
            policy = await client.request("PATCH", "/uploads", changes)
        (say_json if as_json else _show_policy)(policy)

    with_client(server, fetch, organizer=bool(changes or allow or disallow))


def _allowed(now: list[str], added: list[str], removed: list[str]) -> list[str]:
    by_name = {name.casefold(): name for name in (*now, *added)}
    for name in removed:
        if by_name.pop(name.strip().casefold(), None) is None:
            fail(f"{name} was not given --allow. To keep one bot out: fogline players suspend NAME")
    return [*by_name.values()]


def _show_policy(policy: Message) -> None:
    if lack := runner_problem(policy):
        say(lack)
    also = f"; allowed in any case: {', '.join(policy['allowed'])}" if policy["allowed"] else ""
    say(f"{WHO_MAY_UPLOAD[policy['who']]}{also}.")
    say(
        "A submission may be {upload_mb} MB. A bot may have {uploads_per_day} uploads in 24 hours, "
        "and store {storage_mb} MB. Logs are kept for {log_days:g} days.".format_map(policy)
    )
    pace = policy["ladder_pace"]
    most = "as fast as the slots allow" if pace is None else f"at most {pace} matches an hour"
    say("The ladders are stopped." if pace == 0 else f"The ladders play {most}.")
    for part, found in (policy["environment"] or {}).items():
        listed = ", ".join(f"{name} {value}" for name, value in found.items())
        say(printable(f"{part.capitalize()}: {listed or 'none'}"))
    if policy["notes"]:
        say_log(policy["notes"])


def runner_problem(policy: Message) -> str | None:
    if not policy["enabled"]:
        return "Uploads are off, since the site has no runner. To add one: fogline runners add NAME"
    return None if policy["connected"] else "No runner is connected, so no uploaded bot can play."
