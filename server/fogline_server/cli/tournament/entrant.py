"""`fogline bot --tournament`: an entrant's side of a contest."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from fogline_client import Client, Player, Refused, Unreachable
from fogline_server.cli.options import game_setup
from fogline_server.cli.output import say
from fogline_server.cli.tournament import show

LOOK_EVERY_S = 3


@contextmanager
def riding_out_outages() -> Iterator[None]:
    try:
        yield
    except Unreachable:
        pass
    except Refused as refusal:
        if refusal.code not in ("unavailable", "rate_limited"):
            raise


async def report_for(client: Client, tournament: str, setup: str | None) -> None:
    """Before connecting, so that the entry check is of this code and this setup."""
    contest, me = await client.tournament(tournament), await client.request("GET", "/me")
    if not any(entrant["player"] == me["name"] for entrant in contest["entrants"]):
        raise Refused("not_found", f"{me['name']} is not an entrant of {contest['name']}")
    if setup:
        await client.bring_setup(tournament, me["name"], game_setup(contest["game"], setup))
    if contest["status"] == "scheduled" and contest["terms"]["entry_check"] != "off":
        await client.direct_tournament(tournament, "entrants", me["name"], "check")
    say(f"{show.headline(contest)}. {show.progress(contest)}")


async def play_through(client: Client, player: Player, tournament: str) -> None:
    async def until_lost() -> None:
        async for _ in player.endings():
            pass

    connection = asyncio.create_task(until_lost())
    try:
        while not (await asyncio.wait([connection], timeout=LOOK_EVERY_S))[0]:
            with riding_out_outages():
                if (contest := await client.tournament(tournament))["ended_at"]:
                    show.show_standings(contest, await client.standings(tournament))
                    return
        connection.result()
    finally:
        connection.cancel()
