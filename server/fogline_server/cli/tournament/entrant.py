"""`fogline bot --tournament`: an entrant's side of a tournament."""

import asyncio

from fogline_client import Client, Player, Refused
from fogline_client.network.outages import ignoring_outages
from fogline_server.cli.output import say
from fogline_server.cli.tournament import show
from fogline_server.game_options import game_setup

POLL_INTERVAL_S = 3


async def prepare_entrant(client: Client, tournament: str, setup: str | None) -> None:
    """Before connecting, so that the entry check is of this code and this setup."""
    facts, me = await client.tournament(tournament), await client.request("GET", "/me")
    if not any(entrant["player"] == me["name"] for entrant in facts["entrants"]):
        raise Refused("not_found", f"{me['name']} is not an entrant of {facts['name']}")
    if any(entrant["player"] == me["name"] for entrant in show.uploaded_entrants(facts)):
        how = f"fogline submit PATH --tournament {facts['id']} --server {client.server}"
        raise Refused("conflict", f"{facts['name']} runs {me['name']} for you. Hand it in: {how}")
    if setup:
        await client.bring_setup(tournament, me["name"], game_setup(facts["game"], setup))
    if facts["status"] == "scheduled" and facts["terms"]["entry_check"] != "off":
        await client.direct_tournament(tournament, "entrants", me["name"], "check")
    say(f"{show.headline(facts)}. {show.progress(facts)}")


async def play_to_the_end(client: Client, player: Player, tournament: str) -> None:
    async def until_lost() -> None:
        async for _ in player.endings():
            pass

    connection = asyncio.create_task(until_lost())
    try:
        while not (await asyncio.wait([connection], timeout=POLL_INTERVAL_S))[0]:
            with ignoring_outages():
                if (facts := await client.tournament(tournament))["ended_at"]:
                    show.show_standings(facts, await client.standings(tournament))
                    return
        connection.result()
    finally:
        connection.cancel()
