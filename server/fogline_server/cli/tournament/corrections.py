"""The commands that mend a tournament: its results, its entrants and its settings."""

import tomllib
from typing import Annotated, Any
from urllib.parse import quote, urlencode

import typer

from fogline_client import Client
from fogline_client.client import DEFAULT_SERVER
from fogline_client.wire import Message
from fogline_server.cli.organizer import Server, with_client
from fogline_server.cli.output import fail, failing_on, say, show_table
from fogline_server.cli.tournament import questions, show
from fogline_server.cli.tournament.roster import Id, TokensFile, Yes, show_admissions
from fogline_server.errors import Refusal
from fogline_server.text import printable

Reason = Annotated[str, typer.Option(metavar="TEXT", help="Shown on the tournament's page.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Only say what would happen.")]


def pairings(
    tournament: Id,
    server: Server = DEFAULT_SERVER,
    entrant: Annotated[str | None, typer.Option(metavar="NAME")] = None,
    round_: Annotated[int | None, typer.Option("--round")] = None,
) -> None:
    """List the pairings, with the numbers that `replay` and `void` take."""
    given = {"entrant": entrant, "round": round_}
    query = urlencode({name: value for name, value in given.items() if value is not None})

    async def look(client: Client) -> None:
        rows = []
        found = await client.request("GET", f"{_path(tournament, 'pairings')}?{query}")
        for each in found["pairings"]:
            round_name = ["baseline", each["round"], f"knockout {each['round']}"][each["stage"]]
            points = " : ".join(f"{round(earned, 2):g}" for earned in each["points"] or ())
            place = [each["number"], round_name, ", ".join(each["seats"]), each["status"]]
            reason = "an earlier result was corrected" if each["superseded"] else each["reason"]
            rows.append([*place, points, each["match"] or "", reason or ""])
        show_table(["Pairing", "Round", "Seats", "Status", "Points", "Match", "Reason"], rows)

    with_client(server, look, organizer=False)


def replay(
    tournament: Id,
    pairing: int,
    server: Server = DEFAULT_SERVER,
    reason: Reason = "",
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Play a pairing again. Striking out a played result takes a reason."""
    _rule(server, _path(tournament, "pairings", pairing, "replay"), reason, yes, dry_run)


def void(
    tournament: Id,
    pairing: int,
    server: Server = DEFAULT_SERVER,
    reason: Reason = "",
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Give up a pairing, so that nobody scores. Striking out a result takes a reason."""
    _rule(server, _path(tournament, "pairings", pairing, "void"), reason, yes, dry_run)


def disqualify(
    tournament: Id,
    name: str,
    server: Server = DEFAULT_SERVER,
    reason: Reason = "",
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Rank an entrant last, and turn its results into forfeits. It takes a reason."""
    _rule(server, _path(tournament, "entrants", name, "disqualify"), reason, yes, dry_run)


def start(tournament: Id, server: Server = DEFAULT_SERVER, yes: Yes = False) -> None:
    """Start now, without waiting for anyone."""

    async def give(client: Client) -> None:
        if (await client.tournament(tournament))["status"] == "scheduled":
            outlook = await _told(client, _path(tournament, "start"))
            if outlook["warnings"]:
                _confirm("Start all the same?", yes)
        say(show.progress(await client.direct_tournament(tournament, "start")))

    with_client(server, give)


def change_settings(
    tournament: Id,
    settings: Annotated[
        list[str],
        typer.Argument(
            metavar="NAME=VALUE...",
            help="As in the file: best_of=3, config.rounds=8. With no value, the default.",
        ),
    ],
    server: Server = DEFAULT_SERVER,
    yes: Yes = False,
    dry_run: DryRun = False,
) -> None:
    """Change settings. After the start, only name, matches_at_once and grace_s can."""
    path = _path(tournament, "settings")

    async def give(client: Client) -> None:
        current = await client.request("GET", path)
        with failing_on(Refusal):
            changes = _changes(settings, current)
        outlook = await _told(client, path, changes)
        if not outlook["consequences"]:
            say("Nothing differs.")
        elif not dry_run:
            if outlook["warnings"]:
                _confirm("Change it all the same?", yes)
            say(show.progress(await client.request("PATCH", path, changes)))

    with_client(server, give)


def add(
    tournament: Id,
    name: str,
    server: Server = DEFAULT_SERVER,
    kind: Annotated[
        str | None, typer.Option(help="bot, connected, uploaded, person or baseline.")
    ] = None,
    bot: Annotated[str, typer.Option(metavar="house:NAME", help="For a house bot.")] = "",
    tokens_file: TokensFile = None,
) -> None:
    """Enter one more, also after the start where the format can bear it."""
    from fogline_server.contests.local.tokens_file import tokens_saved

    if bot and not bot.casefold().startswith("house:"):
        fail("add a local bot to the tournament's file or its roster, and run that again")

    async def give(client: Client) -> None:
        entrant = {"name": name, "kind": kind and kind.casefold(), "bot": bot}
        path = f"{_path(tournament, 'entrants')}?{urlencode({'site': client.server})}"
        with tokens_saved(tokens_file) as save:
            save(reply := await client.request("POST", path, {"entrants": [entrant]}))
        show_admissions(reply["admissions"], tokens_file)
        say(show.progress(reply))

    with_client(server, give)


def remove(tournament: Id, name: str, server: Server = DEFAULT_SERVER) -> None:
    """Take an entrant off the list, before the start. Its player stays registered."""
    _send(server, "DELETE", _path(tournament, "entrants", name))


def rename(tournament: Id, name: str, new_name: str, server: Server = DEFAULT_SERVER) -> None:
    """Rename an entrant. Unless it is a house bot, that renames its player everywhere."""
    _send(server, "PATCH", _path(tournament, "entrants", name), {"name": new_name})


def _changes(assignments: list[str], current: Message) -> dict[str, Any]:
    from pydantic_core import to_jsonable_python

    from fogline_server.contests.local.file import as_meant
    from fogline_server.contests.tournament.settings import TournamentSettings
    from fogline_server.game_options import game_config

    changes: dict[str, Any] = {}
    for assignment in assignments:
        key, equals, text = (part.strip() for part in assignment.partition("="))
        name, dot, option = key.partition(".")
        name, fields = name.casefold(), TournamentSettings.model_fields
        if not equals or name not in fields or (dot and name not in ("config", "clock")):
            fail(f"{assignment!r} is not NAME=VALUE, with one of the names {', '.join(fields)}")
        if not dot:
            value = text if name == "name" else _value(text)
            is_default = not text and not fields[name].is_required()
            changes |= as_meant({name: fields[name].default if is_default else value})
        elif not text:
            changes.setdefault(name, current[name]).pop(option, None)
        elif name == "config":
            game = str(changes.get("game", current["game"])).casefold()
            changes.setdefault(name, current[name]).update(game_config(game, [f"{option}={text}"]))
        else:
            changes.setdefault(name, current[name])[option.casefold()] = _value(text)
    return dict(to_jsonable_python(changes))


def _value(text: str) -> object:
    """A word needs no quotes here."""
    try:
        return tomllib.loads(f"value = {text}")["value"]
    except tomllib.TOMLDecodeError:
        return text


def _rule(server: str, path: str, reason: str, yes: bool, dry_run: bool) -> None:
    async def give(client: Client) -> None:
        outlook = await _told(client, path)
        if dry_run:
            return
        if outlook["needs_reason"]:
            if not reason.strip():
                fail("nothing is changed: this takes a --reason, which everyone is shown")
            _confirm("Go on?", yes)
        say(show.progress(await client.request("POST", path, {"reason": reason})))

    with_client(server, give)


async def _told(client: Client, path: str, body: Message | None = None) -> Message:
    """Say what the step at `path` would lead to."""
    outlook: Message = await client.request("POST", f"{path}/preview", body)
    for consequence in outlook["consequences"]:
        say(printable(consequence))
    for warning in outlook["warnings"]:
        questions.warn(warning)
    return outlook


def _confirm(question: str, yes: bool) -> None:
    if not questions.agreed(question, yes=yes):
        fail("nothing is changed")


def _send(server: str, method: str, path: str, body: Message | None = None) -> None:
    async def give(client: Client) -> None:
        reply = await client.request(method, path, body)
        say(f"{show.headline(reply)}. {show.progress(reply)}")

    with_client(server, give)


def _path(*parts: object) -> str:
    return "/tournaments/" + "/".join(quote(str(part), safe="") for part in parts)
