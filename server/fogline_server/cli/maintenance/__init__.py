"""The commands for personal data, deletions, backups and archives."""

import typer

from fogline_server.cli.maintenance import archive, backup, deletion, personal_data


def add_commands(app: typer.Typer, players: typer.Typer, tournament: typer.Typer) -> None:
    players.command("download")(personal_data.download)
    players.command("delete")(personal_data.delete)
    tournament.command()(archive.archive)
    tournament.command("delete")(deletion.delete_tournament)
    app.command()(deletion.delete_match)
    app.command()(deletion.delete_ladder)
    app.command()(deletion.retention)
    app.command()(backup.backup)
    app.command()(backup.restore)
