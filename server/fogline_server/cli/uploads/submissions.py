"""`fogline submissions`."""

from pathlib import Path
from typing import Annotated
from urllib.parse import quote, urlencode

import typer

from fogline_client import Client
from fogline_client.client import DEFAULT_SERVER
from fogline_client.wire import Message
from fogline_server.cli.organizer import AsJson, Server, say_json
from fogline_server.cli.output import fail, local_time, say, say_log, show_table
from fogline_server.cli.saving import save_download
from fogline_server.cli.uploads.author import BotName, as_author, bot_path
from fogline_server.game_options import game_setup
from fogline_server.matches.verdicts import in_words
from fogline_server.text import printable

app = typer.Typer(
    help="Manage what you have handed in, with the bot's token in FOGLINE_TOKEN.",
    no_args_is_help=True,
)


def _number(typed: str) -> int:
    """Ladders and standings show it as #3."""
    if not (digits := typed.strip().removeprefix("#")).isdecimal():
        raise typer.BadParameter("give a number from `fogline submissions list`")
    return int(digits)


Number = Annotated[int, typer.Argument(parser=_number, metavar="NUMBER")]
Limit = Annotated[int, typer.Option(min=1, max=200, help="How many, newest first.")]


@app.command("list")
def list_submissions(
    server: Server = DEFAULT_SERVER, limit: Limit = 50, bot: BotName = None, as_json: AsJson = False
) -> None:
    """Show your submissions, with their states and ratings."""

    async def fetch(client: Client, name: str) -> None:
        page = await client.request("GET", f"{bot_path(name, 'submissions')}?limit={limit}")
        if as_json:
            say_json(page)
            return
        if page["submissions"]:
            headings = ["#", "Game", "Handed in", "File", "State", "Rating", "Matches", "Note"]
            show_table(headings, [*map(_row, page["submissions"])])
        else:
            say(f"{name} has handed nothing in. To do that: fogline submit PATH --game GAME")
        for each in page["games"]:
            _show_choices(each)
        used, limits = page["usage"], await client.request("GET", "/uploads")
        say(
            f"Used: {used['uploads_today']} of {limits['uploads_per_day']} uploads in 24 hours, "
            f"and {used['stored_bytes'] / 2**20:.1f} of {limits['storage_mb']} MB."
        )
        if page["refusal"]:
            say(printable(f"You cannot upload now: {page['refusal']}."))

    as_author(server, bot, fetch)


@app.command()
def show(
    number: Number, server: Server = DEFAULT_SERVER, bot: BotName = None, as_json: AsJson = False
) -> None:
    """Show one submission, with its entry check and its build log."""

    async def fetch(client: Client, name: str) -> None:
        found = await client.submission(name, number)
        if as_json:
            say_json(found)
            return
        say(printable(f"{found['filename']}, handed in at {local_time(found['submitted_at'])}."))
        say(f"SHA-256: {found['hash']}")
        ahead = f"{found['ahead']} checks are ahead of it." if found["ahead"] else ""
        say(printable(f"{_state(found).capitalize()}. {found['message']}{ahead}"))
        if match := found["check_match"]:
            say(f"Its entry check: {client.server}/#/matches/{match}")
            say(f"What it printed there: fogline submissions log {match}")
        if found["build_log"]:
            say("Its build log:")
            say_log(found["build_log"])

    as_author(server, bot, fetch)


@app.command()
def activate(number: Number, server: Server = DEFAULT_SERVER, bot: BotName = None) -> None:
    """Choose the one that plays the ladder. A tournament takes the last that passed instead."""

    async def choose(client: Client, name: str) -> None:
        game = (await client.submission(name, number))["game"]
        _show_choices(
            await client.request("PATCH", bot_path(name, "games", game), {"active": number})
        )

    as_author(server, bot, choose)


@app.command("set")
def set_choices(
    game: str,
    ladder: Annotated[bool | None, typer.Option(help="Whether it plays the ladder.")] = None,
    is_open: Annotated[
        bool | None, typer.Option("--open/--no-open", help="Whether anyone may play against it.")
    ] = None,
    setup: Annotated[
        str | None, typer.Option(metavar="FILE", help="What it brings there, such as a deck.")
    ] = None,
    server: Server = DEFAULT_SERVER,
    bot: BotName = None,
) -> None:
    """Say where your active submission of a game plays."""
    wanted = {"ladder": ladder, "open": is_open, "setup": setup and game_setup(game, setup)}
    changes = {key: value for key, value in wanted.items() if value is not None}
    if not changes:
        fail("give some of --ladder, --no-ladder, --open, --no-open and --setup")

    async def change(client: Client, name: str) -> None:
        _show_choices(await client.request("PATCH", bot_path(name, "games", game), changes))

    as_author(server, bot, change)


@app.command()
def download(
    number: Number,
    out: Annotated[
        Path | None, typer.Option("--out", "-o", help="Default: its own name, if that is free.")
    ] = None,
    server: Server = DEFAULT_SERVER,
    bot: BotName = None,
) -> None:
    """Save a submission's file, as it was handed in."""
    is_folder = out is None or out.is_dir()

    async def fetch(client: Client, name: str) -> None:
        own = Path((await client.submission(name, number))["filename"]).name
        path = out if out and not is_folder else (out or Path()) / own
        route = bot_path(name, "submissions", number, "file")
        await save_download(client, route, path, replace=not is_folder)
        say(printable(f"Wrote {path}"))

    as_author(server, bot, fetch)


@app.command()
def delete(number: Number, server: Server = DEFAULT_SERVER, bot: BotName = None) -> None:
    """Delete a submission's file, to make room. Its record and its results stay."""

    async def remove(client: Client, name: str) -> None:
        await client.request("DELETE", bot_path(name, "submissions", number, "file"))
        say(f"Deleted the file of submission {number}.")

    as_author(server, bot, remove)


@app.command()
def matches(
    submission: Annotated[int | None, typer.Option(parser=_number, metavar="NUMBER")] = None,
    failed: Annotated[bool, typer.Option("--failed", help="Only those with a verdict.")] = False,
    limit: Limit = 20,
    server: Server = DEFAULT_SERVER,
    bot: BotName = None,
    as_json: AsJson = False,
) -> None:
    """Show the matches that your submissions have played."""
    query = {"limit": limit, "failed": failed} | ({"submission": submission} if submission else {})

    async def fetch(client: Client, name: str) -> None:
        page = await client.request("GET", f"{bot_path(name, 'matches')}?{urlencode(query)}")
        if as_json:
            say_json(page)
        elif page["matches"]:
            headings = ["Match", "Ended", "#", "For", "Against", "Rank", "Verdict"]
            show_table(headings, [*map(_match_row, page["matches"])])
        else:
            say("There are none.")

    as_author(server, bot, fetch)


@app.command()
def log(
    match: Annotated[str, typer.Argument(help="Its id, or its replay's address.")],
    server: Server = DEFAULT_SERVER,
    bot: BotName = None,
) -> None:
    """Show what your bot printed in a match, and how it failed there."""
    match_id = match.strip().rstrip("/").rpartition("/")[2].partition("?")[0]

    async def fetch(client: Client, name: str) -> None:
        logs = await client.request("GET", f"/matches/{quote(match_id, safe='')}/logs")
        if not logs["complete"]:
            fail("its logs can be read once the match is over; try again soon")
        own = [seat for seat in logs["seats"] if seat["bot"].casefold() == name.casefold()]
        if not own:
            fail(f"no submission of {name}'s played in that match")
        (seat,) = own
        say(f"Submission {seat['submission']}, in seat {seat['seat']}.")
        if seat["verdict"]:
            say(printable(f"Verdict: {in_words(seat['verdict'])}. It {seat['detail']}"))
        say_log(
            "Its log has expired." if seat["log"] is None else seat["log"] or "It printed nothing."
        )

    as_author(server, bot, fetch)


def _state(submission: Message) -> str:
    parts = [submission["status"], submission["verdict"] and in_words(submission["verdict"])]
    parts += [submission["active"] and "active", not submission["has_file"] and "file deleted"]
    return ", ".join(filter(None, parts))


def _row(submission: Message) -> list[object]:
    rating, rated = submission["rating"], ["", ""]
    if rating:
        rated = [f"{rating['rating']:.1f}", rating["matches"]]
    about = [submission["game"], local_time(submission["submitted_at"]), submission["filename"]]
    return [submission["number"], *about, _state(submission), *rated, submission["note"]]


def _match_row(played: Message) -> list[object]:
    seat, result = played["seat"], played["result"]
    others = ", ".join(name for each, name in enumerate(played["players"]) if each != seat)
    rank = "live" if result is None else result["ranks"][seat] if result["ranks"] else "aborted"
    ended = local_time(played["ended_at"]) if played["ended_at"] else ""
    verdict = in_words(played["verdict"]) if played["verdict"] else ""
    return [
        played["match_id"],
        ended,
        played["submission"],
        played["purpose"],
        others,
        rank,
        verdict,
    ]


def _show_choices(uploaded: Message) -> None:
    active = f"submission {uploaded['active']}" if uploaded["active"] else "no submission"
    ladder = "on" if uploaded["ladder"] else "off"
    who = "anyone" if uploaded["open"] else "only its authors"
    setup = ", with its own setup" * (uploaded["setup"] is not None)
    say(f"In {uploaded['game']}, {active} is active: {ladder} the ladder, open to {who}{setup}.")
