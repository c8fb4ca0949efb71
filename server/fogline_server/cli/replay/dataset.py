"""`fogline replay dataset`."""

import os
import sys
from contextlib import ExitStack
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

from fogline_client import ClientError
from fogline_server.cli.output import fail, failing_on, say
from fogline_server.game_options import named_values
from fogline_server.runtime import tune_collector
from fogline_server.text import printable

#: Of the matches that are left out, so many are named.
SKIPS_SHOWN = 10


class Outcome(StrEnum):
    win = "win"
    draw = "draw"
    loss = "loss"


def dataset(
    files: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Replays, or folders of them.", exists=True),
    ] = None,
    out: Annotated[
        Path, typer.Option("--out", "-o", file_okay=False, help="A new folder for the arrays.")
    ] = Path("dataset"),
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Take its finished matches. Needs --game.")
    ] = None,
    organizer: Annotated[
        bool,
        typer.Option("--organizer", help="Send --server the token in FOGLINE_ADMIN_TOKEN."),
    ] = False,
    game: Annotated[str | None, typer.Option(help="Only this game's matches.")] = None,
    player: Annotated[
        list[str] | None, typer.Option(help="Only this player's moves. Repeatable.")
    ] = None,
    result: Annotated[
        list[Outcome] | None,
        typer.Option(case_sensitive=False, help="Only seats that ended so. Repeatable."),
    ] = None,
    min_rating: Annotated[
        float | None, typer.Option(help="Only players with this rating on --server's ladder.")
    ] = None,
    seat: Annotated[
        list[int] | None, typer.Option(min=0, help="Only this seat. Repeatable.")
    ] = None,
    matches: Annotated[int | None, typer.Option(min=1, help="Stop after so many matches.")] = None,
    options: Annotated[
        list[str] | None,
        typer.Option("--option", metavar="NAME=VALUE", help="One of the encoder's. Repeatable."),
    ] = None,
) -> None:
    """Write the game's training arrays for the moves in replays, for imitation learning."""
    tune_collector()
    from fogline_engines import EngineError, get_game
    from fogline_server.datasets.arrays import Encoding
    from fogline_server.datasets.moves import SeatFilter
    from fogline_server.datasets.sources import ServerSource, replays_in
    from fogline_server.datasets.writer import DatasetWriter

    if bool(files) == bool(server):
        fail("name replay files or folders, or else --server")
    if server and not game:
        fail("--server needs --game")
    if min_rating is not None and not server:
        fail("--min-rating needs --server, since a replay file has no ratings")
    # Only when asked, since --server is often somebody else's.
    token = os.environ.get("FOGLINE_ADMIN_TOKEN") if organizer else None
    if organizer and not (server and token):
        fail("--organizer needs --server, and its token in FOGLINE_ADMIN_TOKEN")
    if out.is_dir() and any(out.iterdir()):
        fail(f"{out} is not empty; name another folder with --out")
    outcomes: Any = [each.value for each in result] if result else None
    wanted = SeatFilter(set(player) if player else None, outcomes, seat or None)
    written, skipped, last_match, is_interrupted = 0, 0, None, False

    def skip(name: str, cause: str) -> None:
        nonlocal skipped
        if (skipped := skipped + 1) <= SKIPS_SHOWN:
            print(printable(f"left out {name}: {cause}"), file=sys.stderr)

    with failing_on(EngineError, ClientError, OSError), ExitStack() as stack:
        if game:
            get_game(game)
        if server and game:
            source = stack.enter_context(ServerSource(server, token))
            if min_rating is not None:
                rated = source.players_rated(game, min_rating)
                wanted = wanted._replace(players=rated & set(player) if player else rated)
                if not wanted.players:
                    fail(f"no such player has a rating of {min_rating:g} or more in {game}")
            replays = source.replays(game, wanted, skip)
        else:
            replays = replays_in(files or [], skip)
        encoding = Encoding(game, wanted, named_values("--option", options), skip)
        writer, bar = stack.enter_context(DatasetWriter(out)), _spinner(stack)
        try:
            for trajectory in encoding.trajectories(replays):
                if trajectory.result.match != last_match:
                    if written == matches:
                        break
                    written, last_match = written + 1, trajectory.result.match
                    bar.advance(bar.task_ids[0])
                writer.add(trajectory)
        except KeyboardInterrupt:
            is_interrupted = True
    if not writer.parts and not is_interrupted:
        names = ", ".join(sorted(encoding.some_players))
        fail("found no moves to write" + (f". Among the players are {names}" if names else ""))
    rows = sum(part.rows for part in writer.parts)
    left_out = f", and left out {skipped:,}" if skipped else ""
    source_count = f"{written:,} match{'es' * (written != 1)}"
    say(f"Wrote {rows:,} moves from {source_count} to {out}{left_out}.")
    for part in writer.parts[1:]:
        say(f"{part.rows:,} of them have arrays of other shapes, and are in {part.folder}.")
    if is_interrupted:
        raise typer.Exit(130)


def _spinner(stack: ExitStack) -> Progress:
    console = Console(stderr=True)
    columns = SpinnerColumn(), "{task.completed:,.0f} matches", TimeElapsedColumn()
    bar = Progress(*columns, console=console, transient=True)
    bar.add_task("", total=None)
    return stack.enter_context(bar) if console.is_terminal else bar
