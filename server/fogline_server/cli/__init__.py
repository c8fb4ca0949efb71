"""The `fogline` command. Each part imports what it needs when it runs, so that help is quick."""

import typer

from fogline_server.cli import bot, duel, play, replay, serve, tournament

app = typer.Typer(
    help="A server and fast engines for games with hidden information.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(serve.serve)
app.command()(bot.bot)
app.command()(play.play)
app.command()(duel.duel)
app.command("compile")(serve.compile_games)
app.add_typer(tournament.app, name="tournament")
app.add_typer(replay.app, name="replay")
