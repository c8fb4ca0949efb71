"""The `fogline` command. Each part imports what it needs when it runs, so that help is quick."""

from typing import Any

import typer
from typer.core import TyperGroup

from fogline_server.cli import (
    bot,
    maintenance,
    play,
    players,
    replay,
    runner,
    serve,
    tournament,
)
from fogline_server.cli.authoring import new_bot, new_game, pack
from fogline_server.cli.comparing import duel, league
from fogline_server.cli.output import failing_on
from fogline_server.cli.uploads import site, submissions, submit
from fogline_server.errors import BadInput


class _Commands(TyperGroup):
    def invoke(self, context: Any) -> Any:
        with failing_on(BadInput):
            return super().invoke(context)


app = typer.Typer(
    cls=_Commands,
    help="A server and fast engines for games with hidden information.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(bot.bot)
app.command()(play.play)
app.command()(duel.duel)
app.command()(league.league)
app.command("new-bot")(new_bot.new_bot)
app.command("new-game")(new_game.new_game)
app.command()(pack.pack)
app.command()(submit.submit)
app.add_typer(submissions.app, name="submissions")
app.command()(site.uploads)
app.command()(runner.runner)
app.add_typer(site.runners, name="runners")
app.command("compile")(serve.compile_games)
app.add_typer(tournament.app, name="tournament")
app.add_typer(players.app, name="players")
app.command()(players.abort)
app.command()(players.audit)
app.add_typer(replay.app, name="replay")
maintenance.add_commands(app, players.app, tournament.app)
