import tempfile
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fogline_server.cli.output import fail, failing_on, say, show_log
from fogline_server.cli.signals import run_until_stopped
from fogline_server.text import printable

FILES_SHOWN = 8


class Target(StrEnum):
    kaggle = "kaggle"


def pack(
    bot: Annotated[
        str, typer.Argument(metavar="[BOT]", help="A Python file with a Bot subclass, or a folder.")
    ] = ".",
    target: Annotated[
        Target, typer.Option("--for", case_sensitive=False, help="Whose runner is to play it.")
    ] = Target.kaggle,
    out: Annotated[Path, typer.Option("--out", "-o", dir_okay=False)] = Path("submission.tar.gz"),
    game: Annotated[str | None, typer.Option(help="Needed if several are on Kaggle.")] = None,
    check: Annotated[bool, typer.Option(help="Play a trial match with the archive.")] = True,
) -> None:
    """Make a bot into an archive that Kaggle plays without Fogline."""
    from fogline_engines import EngineError
    from fogline_server.authoring.kaggle import kaggle_game, pack_for_kaggle, try_out
    from fogline_server.runners.programs.spec import parse_spec

    if not out.name.lower().endswith((".tar.gz", ".tgz")):
        fail(f"{target.title()} takes a .tar.gz, so the name cannot be {out.name}")
    if not out.parent.is_dir():
        fail(f"there is no folder {out.parent}")
    show_log()
    # An archive that fails takes no earlier one's place.
    with failing_on(EngineError, OSError), tempfile.TemporaryDirectory("", ".", out.parent) as tmp:
        engine, archive = kaggle_game(game), Path(tmp, out.name)
        packed = pack_for_kaggle(engine, parse_spec(bot), archive, [out])
        if check:
            run_until_stopped(try_out(engine, archive))
        archive.replace(out)
    more = len(packed.files) - FILES_SHOWN
    names = ", ".join(packed.files[:FILES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
    say(printable(f"Wrote {out} ({out.stat().st_size / 1e6:.2f} MB), with {names}."))
    if packed.libraries:
        say(
            printable(f"{target.title()} must have these libraries: {', '.join(packed.libraries)}.")
        )
