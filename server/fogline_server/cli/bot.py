import asyncio
import os
import sys
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Annotated, Any

import typer

from fogline_client import Client, ClientError, Ending, Match, Player
from fogline_client.client import DEFAULT_SERVER
from fogline_client.driver import is_model_program
from fogline_client.wire import Message
from fogline_server.cli.options import BOT_HELP, GameOptions, Sandbox
from fogline_server.cli.output import fail, failing_on, say, show_log, show_result
from fogline_server.cli.signals import run_until_stopped
from fogline_server.cli.tournament.entrant import play_to_the_end, prepare_entrant
from fogline_server.errors import BadInput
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
    from fogline_server.matches.lobbies.lobby import MODEL_CLOCK
    from fogline_server.runners.bots import open_bot
    from fogline_server.runners.options import options_for_command
    from fogline_server.runners.programs.models import check_text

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

    async def enter(client: Client, me: str, *, is_model: bool) -> Message:
        played = game or (await client.lobby(str(lobby)))["game"]
        brought = game_setup(played, setup) if setup else None
        if lobby:
            return await client.join_lobby(lobby, setup=brought)
        if against:
            extras = {"config": config, "setup": brought, "games": games}
            if is_model:
                extras["clock"] = MODEL_CLOCK.model_dump(exclude={"measure"})
            return await client.create_lobby(played, [me, *against], **extras)
        return await client.quick_lobby(played, brought)

    async def run() -> None:
        run_options = await options_for_command([spec], game or ladder, sandbox=sandbox)
        async with open_bot(spec, run_options) as factory, Client(server, token) as client:
            if (is_model := is_model_program(factory)) and games:
                raise BadInput("a language model plays no series; for many matches, use --matches")
            if is_model and (lobby or tournament):
                facts = await (client.lobby(lobby) if lobby else client.tournament(str(tournament)))
                check_text(facts["game"])
            if name:
                await _register_as(client, name, invite)
            if tournament:
                await prepare_entrant(client, tournament, setup)
            results = _Results(client)
            player = Player(client, factory, version, notes=notes, on_outage=results.note_outage)
            async with player:
                say(f"Connected to {client.server} as {player.name}.")
                if game or lobby:
                    entering = partial(enter, is_model=is_model)
                    count = 1 if lobby else matches or 1
                    await _seek_matches(client, player, results, entering, count)
                elif tournament:
                    await play_to_the_end(client, player, tournament)
                elif ladder:
                    await _play_ladder(client, player, results, ladder, setup, matches)
                else:
                    await _await_matches(player, results, matches)

    with failing_on(ClientError):
        run_until_stopped(run())


class _Results:
    def __init__(self, client: Client) -> None:
        self._server, self._outage = client.server, ""

    def show(self, ending: Ending) -> None:
        show_result(ending.match.players, ending.result)
        say(f"Replay: {self._server}/#/matches/{ending.match.id}")

    async def note_outage(self, _: Match, cause: str) -> None:
        self._outage = cause

    def stop_after_outage(self) -> None:
        """The server counts such a match, so a dead endpoint must not go on costing the rating."""
        if self._outage:
            raise BadInput(f"no more matches are sought: the model was not reached: {self._outage}")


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
    client: Client,
    player: Player,
    results: _Results,
    enter: Callable[[Client, str], Awaitable[Message]],
    count: int,
) -> None:
    # A bot that is started again after a crash finishes its match rather than begin another.
    for match in player.resumed:
        results.show(await player.play_match(match))
    for _ in range(count - len(player.resumed)):
        lobby = await enter(client, player.name)
        if lobby["match"] is None:
            say(f"Waiting in lobby {lobby['id']}. Others can join with --lobby {lobby['id']}")
        try:
            results.show(await player.play_lobby(lobby))
        except asyncio.CancelledError:
            with suppress(ClientError):  # or the next to come would be paired with nobody
                await client.leave_lobby(lobby["id"])
            raise
        results.stop_after_outage()


async def _play_ladder(
    client: Client,
    player: Player,
    results: _Results,
    game: str,
    setup: str | None,
    count: int | None,
) -> None:
    brought = game_setup(game, setup) if setup else None
    say(f"Looking for opponents. The ladder: {client.server}/#/ladders/{game}")
    for _ in range(count or sys.maxsize):
        results.show(await player.play_ladder(game, brought))
        results.stop_after_outage()


async def _await_matches(player: Player, results: _Results, count: int | None) -> None:
    say("Waiting to be seated. To look for a match instead, add --game GAME.")
    played = 0
    async for ending in player.endings():
        results.show(ending)
        played += 1
        if played == count:
            return
