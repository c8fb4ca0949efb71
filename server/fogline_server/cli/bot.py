import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Annotated, Any

import typer

from fogline_client import Client, ClientError, Ending, Player
from fogline_client.client import DEFAULT_SERVER
from fogline_client.wire import Message
from fogline_server.cli.options import BOT_HELP, GameOptions, Sandbox
from fogline_server.cli.output import fail, failing_on, say, show_log, show_result
from fogline_server.cli.signals import run_until_stopped
from fogline_server.cli.tournament.entrant import play_to_the_end, prepare_entrant
from fogline_server.game_options import game_config, game_setup


def bot(
    spec: Annotated[str, typer.Argument(metavar="BOT", help=BOT_HELP)],
    server: Annotated[str, typer.Option(metavar="URL")] = DEFAULT_SERVER,
    name: Annotated[
        str | None, typer.Option(help="Register a new bot of this name, and print its token.")
    ] = None,
    invite: Annotated[str | None, typer.Option(help="The code that --name may need.")] = None,
    game: Annotated[
        str | None, typer.Option(help="Play this game with whoever else asks for it.")
    ] = None,
    against: Annotated[
        list[str] | None,
        typer.Option(help="With --game: open a lobby with this player or house bot. Repeatable."),
    ] = None,
    options: GameOptions = None,
    games: Annotated[
        int | None, typer.Option(min=1, help="With --against: play a series of this many matches.")
    ] = None,
    lobby: Annotated[str | None, typer.Option(metavar="ID", help="Join this lobby.")] = None,
    ladder: Annotated[
        str | None, typer.Option(metavar="GAME", help="Play rated matches on this game's ladder.")
    ] = None,
    tournament: Annotated[
        str | None, typer.Option(metavar="ID", help="Take part in this tournament, to its end.")
    ] = None,
    version: Annotated[
        str | None, typer.Option(help="What results attach to. Default: the class's version.")
    ] = None,
    setup: Annotated[
        str | None, typer.Option(metavar="FILE", help="What the seat brings, such as a deck.")
    ] = None,
    matches: Annotated[
        int | None,
        typer.Option(min=1, help="Stop after this many. Default: 1 with --game, else never."),
    ] = None,
    notes: Annotated[
        bool, typer.Option(help="Send the server what the bot notes and prints, for its authors.")
    ] = True,
    sandbox: Sandbox = False,
) -> None:
    """Connect a bot to a server, with the token in FOGLINE_TOKEN, and play its matches."""
    from fogline_server.runners.bots import open_bot
    from fogline_server.runners.options import options_for_command

    token = os.environ.get("FOGLINE_TOKEN")
    if not token and not name:
        fail("set FOGLINE_TOKEN to your bot's token, or register a new bot with --name NAME")
    if (
        sum(map(bool, (game, lobby, ladder, tournament))) > 1
        or (against and not game)
        or ((options or games) and not against)
    ):
        fail(
            "give one of --game, --lobby, --ladder and --tournament; "
            "--against goes with --game, and --set and --games with --against"
        )
    if setup and not (game or lobby or ladder or tournament):
        fail("--setup goes with --game, --lobby, --ladder or --tournament")
    config = game_config(game or "", options)
    show_log()

    async def enter(client: Client, me: str) -> Message:
        played = game or (await client.lobby(str(lobby)))["game"]
        brought = game_setup(played, setup) if setup else None
        if lobby:
            return await client.join_lobby(lobby, setup=brought)
        if against:
            extras = {"config": config, "setup": brought, "games": games}
            return await client.create_lobby(played, [me, *against], **extras)
        return await client.quick_lobby(played, brought)

    async def run() -> None:
        run_options = await options_for_command([spec], sandbox=sandbox)
        async with open_bot(spec, run_options) as factory, Client(server, token) as client:
            if name:
                await _register_as(client, name, invite)
            if tournament:
                await prepare_entrant(client, tournament, setup)
            async with Player(client, factory, version, notes=notes) as player:
                say(f"Connected to {client.server} as {player.name}.")
                if game or lobby:
                    await _seek_matches(client, player, enter, 1 if lobby else matches or 1)
                elif tournament:
                    await play_to_the_end(client, player, tournament)
                elif ladder:
                    await _play_ladder(client, player, ladder, setup, matches)
                else:
                    await _await_matches(client, player, matches)

    with failing_on(ClientError):
        run_until_stopped(run())


async def _register_as(client: Client, name: str, invite: str | None) -> None:
    """Register, unless the token at hand is already that bot's."""
    if client.token:
        with suppress(ClientError):
            me: dict[str, Any] = await client.request("GET", "/me")
            if (me["name"] or "").casefold() == name.strip().casefold():
                return
        client.token = None
    token = await client.register(name, invite)
    say(f"Registered {name}. To connect as it again:\n  export FOGLINE_TOKEN={token}")


async def _seek_matches(
    client: Client, player: Player, enter: Callable[[Client, str], Awaitable[Message]], count: int
) -> None:
    # A bot that is started again after a crash finishes its match rather than begin another.
    for match in player.resumed:
        _report(client, await player.play_match(match))
    for _ in range(count - len(player.resumed)):
        lobby = await enter(client, player.name)
        if lobby["match"] is None:
            say(f"Waiting in lobby {lobby['id']}. Others can join with --lobby {lobby['id']}")
        try:
            _report(client, await player.play_lobby(lobby))
        except asyncio.CancelledError:
            with suppress(ClientError):  # or the next to come would be paired with nobody
                await client.leave_lobby(lobby["id"])
            raise


async def _play_ladder(
    client: Client, player: Player, game: str, setup: str | None, count: int | None
) -> None:
    brought = game_setup(game, setup) if setup else None
    say(f"Looking for opponents. The ladder: {client.server}/#/ladders/{game}")
    for _ in range(count or sys.maxsize):
        _report(client, await player.play_ladder(game, brought))


async def _await_matches(client: Client, player: Player, count: int | None) -> None:
    say("Waiting to be seated. To look for a match instead, add --game GAME.")
    played = 0
    async for ending in player.endings():
        _report(client, ending)
        played += 1
        if played == count:
            return


def _report(client: Client, ending: Ending) -> None:
    show_result(ending.match.players, ending.result)
    say(f"Replay: {client.server}/#/matches/{ending.match.id}")
