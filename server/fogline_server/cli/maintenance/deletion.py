"""Deleting matches, tournaments and ladders, and `fogline retention`."""

from typing import Annotated
from urllib.parse import quote

import typer

from fogline_client import Client
from fogline_client.client import DEFAULT_SERVER
from fogline_client.wire import Message
from fogline_server.cli.maintenance.support import Yes, confirm, counted
from fogline_server.cli.organizer import Server, with_client
from fogline_server.cli.output import fail, say

KeepMatches = Annotated[bool, typer.Option("--keep-matches", help="Its matches stay.")]


def delete_match(
    ids: Annotated[list[str], typer.Argument(metavar="ID...")],
    server: Server = DEFAULT_SERVER,
    yes: Yes = False,
) -> None:
    """Delete finished matches, as the organizer. Ratings are computed again without them."""

    async def delete(client: Client) -> None:
        found = [await client.match(each) for each in dict.fromkeys(ids)]
        for match in found:
            rated = "rated" if match["rated"] else "unrated"
            say(f"{match['id']}: {match['game']}, {rated}, {' v '.join(match['players'])}")
        confirm(f"Delete {_matches(len(found))}?", yes=yes)
        for match in found:
            await client.request("DELETE", f"/matches/{quote(match['id'], safe='')}")
            say(f"Deleted {match['id']}.")

    with_client(server, delete)


def delete_tournament(
    tournament: Annotated[str, typer.Argument(metavar="ID")],
    server: Server = DEFAULT_SERVER,
    keep_matches: KeepMatches = False,
    yes: Yes = False,
) -> None:
    """Delete a tournament that is over, and its matches. Its players and their submissions stay."""

    async def delete(client: Client) -> None:
        found = await client.tournament(tournament)
        confirm(f"Delete {found['name']}{'' if keep_matches else ' and its matches'}?", yes=yes)
        path = f"/tournaments/{found['id']}?{keep_matches=}"
        _report("Deleted the tournament and", await client.request("DELETE", path))

    with_client(server, delete)


def delete_ladder(
    game: str, server: Server = DEFAULT_SERVER, keep_matches: KeepMatches = False, yes: Yes = False
) -> None:
    """Start a game's ladder afresh, as the organizer. Its matches go, but not a tournament's."""

    async def delete(client: Client) -> None:
        players = counted((await client.ladder(game))["rated_players"], "player", "players")
        matches = "" if keep_matches else ", and the rated matches outside tournaments"
        confirm(f"Delete the {game} ratings of {players}{matches}?", yes=yes)
        path = f"/ladders/{quote(game, safe='')}?{keep_matches=}"
        _report("Deleted the ratings and", await client.request("DELETE", path))

    with_client(server, delete)


def retention(
    days: Annotated[
        float | None, typer.Option(help="Delete them this long after their end.")
    ] = None,
    forever: Annotated[bool, typer.Option("--forever", help="Keep them for good.")] = False,
    server: Server = DEFAULT_SERVER,
    yes: Yes = False,
) -> None:
    """Show or set how long unrated matches are kept. Those of tournaments are always kept."""
    if forever and days is not None:
        fail("give either --days or --forever")
    changes = forever or days is not None

    async def direct(client: Client) -> None:
        if days is not None:
            due = await client.request("GET", f"/retention/preview?unrated_days={days}")
            if due["matches"]:
                say(f"Older than that now: {_matches(due['matches'])}.")
                confirm("Delete them?", yes=yes)
        if changes:
            done = await client.request("PUT", "/retention", {"unrated_days": days})
            if done["matches"]:
                _report("Deleted", done)
        kept = (await client.request("GET", "/retention"))["unrated_days"]
        span = "good" if kept is None else f"{kept:g} {'day' if kept == 1 else 'days'}"
        say(f"Unrated matches are kept for {span}.")

    with_client(server, direct, organizer=changes)


def _report(start: str, deletion: Message) -> None:
    say(f"{start} {_matches(deletion['matches'])}.")
    if deletion["queued"]:
        say(
            f"The server is still at work on {_matches(deletion['queued'])}, and goes on by itself."
        )


def _matches(number: int) -> str:
    return counted(number, "match", "matches")
