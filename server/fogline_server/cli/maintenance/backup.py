"""`fogline backup` and `fogline restore`."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from fogline_server.cli.maintenance.support import drafting, in_folder, megabytes, save
from fogline_server.cli.organizer import with_client
from fogline_server.cli.output import failing_on, say
from fogline_server.cli.serve import read_settings


def backup(
    file: Annotated[
        Path | None,
        typer.Argument(help="A new file, or a folder for one that is named by the time."),
    ] = None,
    server: Annotated[
        str | None,
        typer.Option(metavar="URL", help="Download it from there, with FOGLINE_ADMIN_TOKEN."),
    ] = None,
) -> None:
    """Copy the SQLite database, also while it is served. Use the server's FOGLINE_* settings."""
    from fogline_server.maintenance import backup

    target = in_folder(file, backup.default_name())
    with drafting(target) as draft:
        if server:
            with_client(server, lambda client: save(client, "/backup", draft))
        else:
            backup.back_up(backup.sqlite_path(read_settings().database), draft)
        backup.check(draft, "the copy")
    say(f"Backed up to {target} ({megabytes(target.stat().st_size)}). Keep it from players.")


def restore(file: Path) -> None:
    """Put a backup in place of the SQLite database, which is kept. Stop the server first."""
    from fogline_server.maintenance import backup

    database = backup.sqlite_path(read_settings().database)
    with failing_on(OSError):
        restored = backup.restore(file.expanduser(), database)
    say(f"Restored {file} as {database}.")
    if restored.replaced:
        say(f"The database that it replaced is in {restored.replaced}; delete that when sure.")
    if restored.undeleted:
        say("The backup brings back players who were deleted since. To delete them again:")
        for name in restored.undeleted:
            say(f"  fogline players delete {shlex.quote(name)}")
