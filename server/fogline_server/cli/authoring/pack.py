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
    from fogline_server.datasets.writer import INDEX
    from fogline_server.runners.programs.spec import parse_spec

    if not out.name.lower().endswith((".tar.gz", ".tgz")):
        fail(f"{target.title()} takes a .tar.gz, so the name cannot be {out.name}")
    if not out.parent.is_dir():
        fail(f"there is no folder {out.parent}")
    show_log()
    # An archive that fails takes no earlier one's place.
    with failing_on(EngineError, OSError), tempfile.TemporaryDirectory("", ".", out.parent) as tmp:
        engine, archive = kaggle_game(game), Path(tmp, out.name)
        spec = parse_spec(bot)
        # `replay dataset` writes in the current folder, and may have left gigabytes there.
        data_sets = sorted(index.parent for index in spec.path.glob(f"*/{INDEX}"))
        packed = pack_for_kaggle(engine, spec, archive, [out, *data_sets])
        if check:
            run_until_stopped(try_out(engine, archive))
        archive.replace(out)
    more = len(packed.files) - FILES_SHOWN
    names = ", ".join(packed.files[:FILES_SHOWN]) + (f" and {more:,} more" if more > 0 else "")
    say(printable(f"Wrote {out} ({out.stat().st_size / 1e6:.2f} MB), with {names}."))
    for folder in data_sets:
        say(printable(f"The data set in {folder} is left out."))
    if packed.libraries:
        say(
            printable(f"{target.title()} must have these libraries: {', '.join(packed.libraries)}.")
        )
