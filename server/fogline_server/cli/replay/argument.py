"""The argument that every `fogline replay` command takes."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from fogline_server.cli.output import fail

if TYPE_CHECKING:
    from fogline_server.matches.referee.records import Transcript

File = Annotated[Path, typer.Argument(metavar="FILE")]


def read(file: Path) -> "Transcript":
    from fogline_server.matches.replays.file import BadReplay, read_replay

    try:
        with file.open("rb") as opened:
            return read_replay(opened)
    except OSError as error:
        fail(f"cannot read {file}: {error.strerror}")
    except BadReplay as error:
        fail(f"{file}: {error}")
