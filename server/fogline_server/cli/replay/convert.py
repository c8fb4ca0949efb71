"""A replay in other forms, each of which its game offers through an optional interface."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from fogline_server.cli.output import fail, failing_on, say
from fogline_server.cli.replay.argument import File, read

Out = Annotated[
    Path | None, typer.Option("--out", "-o", dir_okay=False, help="Default: beside the replay.")
]


def export(
    file: File,
    format_name: Annotated[
        str, typer.Option("--format", help="lux: the JSON that Lux's official visualizer reads.")
    ],
    out: Out = None,
) -> None:
    """Write a replay in a format that other tools read."""
    from fogline_engines import Seed
    from fogline_engines.core.interfaces import Exports, Showing
    from fogline_server.matches.replays.frames import frames

    transcript = read(file)
    match = transcript.match
    formats = match.engine.export_formats if isinstance(match.engine, Exports) else {}
    if (chosen := formats.get(format_name.lower())) is None:
        known = ", ".join(formats) or "none"
        fail(f"{match.game} has no export format {format_name!r}; it has {known}")
    views = (frame.view for frame in frames(transcript, "full"))
    exported = chosen.write(Showing(match.told_config(), match.players, Seed.of(match.seed), views))
    with _writing(out or file.with_suffix(chosen.suffix), file) as path:
        path.write_bytes(exported)
    say(f"Wrote {path}")


def video(
    file: File,
    viewer: Annotated[str, typer.Option(help="A seat's number, public or full.")] = "full",
    out: Out = None,
    fps: Annotated[
        int | None, typer.Option(min=1, max=60, help="Pictures a second. Default: the game's.")
    ] = None,
) -> None:
    """Write an MP4 of what one viewer saw."""
    from fogline_engines import EngineError
    from fogline_engines.core.optional import MissingExtra
    from fogline_engines.rendering.pictures import Pictures, open_painter
    from fogline_engines.rendering.video import write_video
    from fogline_server.matches.replays.frames import frames

    transcript = read(file)
    match = transcript.match
    seats = {str(seat): seat for seat in range(len(match.players))}
    seen_by: Any = seats.get(viewer, viewer.lower())
    with failing_on(EngineError, MissingExtra):
        painter = open_painter(match.engine, match.told_config(), seen_by, match.players)
        assert isinstance(match.engine, Pictures)
        rate = fps or match.engine.frame_rate
        film = painter.film(frame.view for frame in frames(transcript, seen_by))
        name = f"{file.stem}-{'seat' if viewer in seats else ''}{seen_by}.mp4"
        with _writing(out or file.with_name(name), file) as path:
            count = write_video(path, film, rate)
    say(f"Wrote {path}: {count} pictures, {count / rate:.1f} s")


@contextmanager
def _writing(path: Path, replay: Path) -> Iterator[Path]:
    try:
        if path.exists() and path.samefile(replay):
            fail(f"{path} is the replay itself; name another file with --out")
        yield path
    except OSError as error:
        fail(f"cannot write {path}: {error.strerror}")
