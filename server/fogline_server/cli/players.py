"""`fogline players`, `fogline abort` and `fogline audit`."""

import shlex
from collections.abc import AsyncIterator
from datetime import datetime
from typing import Annotated, Any
from urllib.parse import quote, urlencode

import typer

from fogline_client import Client
from fogline_client.client import DEFAULT_SERVER
from fogline_client.wire import Message
from fogline_server.cli.organizer import AsJson, Server, say_json, with_client
from fogline_server.cli.output import fail, say, show_table
from fogline_server.cli.tournament.roster import person

app = typer.Typer(
    help="Manage players and teams, as the organizer whose token is in FOGLINE_ADMIN_TOKEN.",
    no_args_is_help=True,
)

Reason = Annotated[str, typer.Option(metavar="TEXT", help="Everyone sees it on the match's page.")]
Private = Annotated[str | None, typer.Option(metavar="TEXT", help="Only the organizer sees it.")]


@app.command("list")
def list_players(
    search: Annotated[str, typer.Argument(help="Part of a name, address or student id.")] = "",
    server: Server = DEFAULT_SERVER,
    as_json: AsJson = False,
) -> None:
    """Show the players, with their teams and private details."""

    async def fetch(client: Client) -> None:
        found = [each async for each in _paged(client, "players", "after", search=search)]
        if as_json:
            say_json(found)
        else:
            show_table(["Name", "Kind", "State", "Private", "Members or bots"], [*map(_row, found)])

    with_client(server, fetch)


@app.command()
def token(name: str, server: Server = DEFAULT_SERVER) -> None:
    """Give a bot a new token. The old one stops working."""
    bot = _request(server, "POST", "bots", name, "token")
    say(f"{bot['name']} now connects with:")
    say(f"  FOGLINE_TOKEN={bot['token']} fogline bot my_bot.py --server {shlex.quote(server)}")


@app.command()
def reset_password(name: str, server: Server = DEFAULT_SERVER) -> None:
    """End a person's password and sessions, and make a one-time link for setting a new one."""
    _show_link(_request(server, "POST", "players", name, "password-link"))


@app.command()
def rename(name: str, new_name: str, server: Server = DEFAULT_SERVER) -> None:
    """Change a public name everywhere. Tokens, passwords, results and ratings stay."""
    say(f"Renamed to {_request(server, 'PATCH', 'players', name, name=new_name)['name']}.")


@app.command()
def suspend(name: str, server: Server = DEFAULT_SERVER) -> None:
    """Disconnect a player, and refuse its token or password until it is reinstated."""
    say(f"Suspended {_request(server, 'PATCH', 'players', name, suspended=True)['name']}.")


@app.command()
def reinstate(name: str, server: Server = DEFAULT_SERVER) -> None:
    """Lift a suspension."""
    say(f"Reinstated {_request(server, 'PATCH', 'players', name, suspended=False)['name']}.")


@app.command("abort")
def abort_matches(name: str, reason: Reason, server: Server = DEFAULT_SERVER) -> None:
    """Abort every live match that a player created or sits in, and close its open lobbies."""
    aborted = _request(server, "POST", "players", name, "abort", reason=reason)["matches"]
    say(f"Aborted: {', '.join(aborted)}" if aborted else f"{name} has no live match.")
    say(f"To keep it from starting more: fogline players suspend {shlex.quote(name)}")


@app.command()
def edit(
    name: str,
    real_name: Private = None,
    email: Private = None,
    student_id: Private = None,
    server: Server = DEFAULT_SERVER,
) -> None:
    """Correct a player's private details. An empty text erases one."""
    changes = {"real_name": real_name, "email": email, "student_id": student_id}
    player = _request(server, "PATCH", "players", name, **changes)
    say(f"{player['name']}: {person(player) or 'no private details'}")


@app.command()
def add_member(
    bot: str,
    account: Annotated[str | None, typer.Argument(help="Of someone who is registered.")] = None,
    real_name: Private = None,
    email: Private = None,
    student_id: Private = None,
    server: Server = DEFAULT_SERVER,
) -> None:
    """Add someone to a bot's team: by account, or by private details as a roster would."""
    typed = {"real_name": real_name, "email": email, "student_id": student_id}
    listed = {field: text for field, text in typed.items() if text}
    if bool(account) == bool(listed):
        fail("give either an account, or some of --real-name, --email and --student-id")
    if account:
        _request(server, "PUT", "bots", bot, "members", account)
        say(f"{account} is a member of {bot}.")
        return
    member = _request(server, "POST", "bots", bot, "members", **listed)
    say(f"{member['name']} is a member of {bot}.")
    if member["link"]:
        _show_link(member)


@app.command()
def remove_member(bot: str, account: str, server: Server = DEFAULT_SERVER) -> None:
    """Take someone out of a bot's team."""
    _request(server, "DELETE", "bots", bot, "members", account)
    say(f"{account} has left {bot}, and may still know its token. To replace that:")
    say(f"  fogline players token {shlex.quote(bot)}")


def abort(
    match: Annotated[str, typer.Argument(help="Its id, or its page's address.")],
    reason: Reason,
    server: Server = DEFAULT_SERVER,
) -> None:
    """End a live match with no result. It needs FOGLINE_ADMIN_TOKEN."""
    match_id = match.strip().partition("?")[0].rstrip("/").rpartition("/")[2]
    facts = _request(server, "POST", "matches", match_id, "abort", reason=reason)
    ending = "was aborted" if facts["status"] == "aborted" else "came to its own end first"
    say(f"Match {facts['id']} {ending}.")


def audit(
    server: Server = DEFAULT_SERVER,
    player: Annotated[str, typer.Option(metavar="NAME")] = "",
    tournament: Annotated[str, typer.Option(metavar="ID")] = "",
    as_json: AsJson = False,
) -> None:
    """Show the organizer's changes, oldest first. It needs FOGLINE_ADMIN_TOKEN."""

    async def fetch(client: Client) -> None:
        newest = _paged(client, "audit", "before", player=player, tournament=tournament)
        entries = [each async for each in newest][::-1]
        if as_json:
            say_json(entries)
        else:
            show_table(["When", "Change", "Player", "Tournament", ""], [*map(_audit_row, entries)])

    with_client(server, fetch)


def _row(player: Message) -> list[str]:
    lacks = {"bot": "token", "account": "password"}.get(player["kind"])
    state = f"no {lacks}" if lacks and not player[f"has_{lacks}"] else ""
    related = [*filter(None, [player["owner"]]), *(m["name"] for m in player["members"])]
    team = ", ".join(related + player["bots"])
    state = "suspended" if player["suspended"] else state
    return [player["name"], player["kind"], state, person(player), team]


def _audit_row(entry: Message) -> list[str]:
    at = datetime.fromisoformat(entry["at"]).astimezone().strftime("%Y-%m-%d %H:%M:%S")
    facts = {"member": entry["member"], "was": entry["former_name"]} | entry["details"]
    rest = "; ".join(
        f"{key}: {', '.join(map(str, value)) if isinstance(value, list) else value}"
        for key, value in facts.items()
        if value is not None
    )
    return [at, entry["action"], entry["player"] or "", entry["tournament"] or "", rest]


def _show_link(member: Message) -> None:
    say(f"{person(member) or member['name']} sets a password here. It works once:")
    say(f"  {member['link']}")


def _request(server: str, method: str, /, *parts: str, **body: object) -> Any:
    replies = []

    async def send(client: Client) -> None:
        path = "".join(f"/{quote(part, safe='')}" for part in parts)
        query = urlencode({"site": client.server})
        replies.append(await client.request(method, f"{path}?{query}", body or None))

    with_client(server, send)
    return replies[0]


async def _paged(client: Client, path: str, cursor: str, **query: str) -> AsyncIterator[Message]:
    while True:
        page = await client.request("GET", f"/{path}?{urlencode(query | {'limit': '200'})}")
        following = page.pop("next")
        (found,) = page.values()
        for each in found:
            yield each
        if following is None:
            return
        query[cursor] = following
