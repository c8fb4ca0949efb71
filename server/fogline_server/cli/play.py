import os
import shlex
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from fogline_server.cli.options import BOT_HELP, GameOptions, Sandbox
from fogline_server.cli.output import fail, failing_on, say, show_log, show_result
from fogline_server.cli.replay.argument import read
from fogline_server.cli.signals import run_until_stopped
from fogline_server.errors import Refusal
from fogline_server.game_options import game_config, game_seed, game_setup


def play(
    game: Annotated[str, typer.Argument(metavar="GAME", help="With --from, it may be left out.")],
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=BOT_HELP)],
    seed: Annotated[str | None, typer.Option(help="A whole number, or 32 hex digits.")] = None,
    options: GameOptions = None,
    setups: Annotated[
        list[str] | None,
        typer.Option(
            "--setup", metavar="SEAT=FILE", help="What a seat brings, such as a deck. Repeatable."
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option("--out", "-o", dir_okay=False, help="Default: GAME-ID.fogline, here."),
    ] = None,
    recorded: Annotated[
        Path | None,
        typer.Option("--from", metavar="FILE", help="Play on from a position in this replay."),
    ] = None,
    step: Annotated[
        int | None, typer.Option(min=0, help="With --from: how many of its steps to keep.")
    ] = None,
    clock: Annotated[bool, typer.Option(help="Without one, a bot can sit in a debugger.")] = True,
    sandbox: Sandbox = False,
) -> None:
    """Play one match here, with no server, and save its replay."""
    from fogline_client.driver import is_model_program
    from fogline_engines import EngineError
    from fogline_engines.core.registry import is_installed
    from fogline_server.matches.hosting.local import NO_CLOCK, Participant, play_locally, play_on
    from fogline_server.matches.lobbies.lobby import Proposal, model_clock
    from fogline_server.matches.referee.records import Transcript
    from fogline_server.matches.replays.file import SUFFIX, write_replay
    from fogline_server.notes.file import save_notes
    from fogline_server.notes.notebook import Notebook
    from fogline_server.runners.bots import open_bot
    from fogline_server.runners.options import options_for_command
    from fogline_server.runners.programs.spec import HOUSE, bot_label
    from fogline_server.runners.revisiting.playing_on import caught_up, position

    folder = out.parent if out else Path()
    if not os.access(folder, os.W_OK):
        fail(f"the replay cannot be saved in {folder.resolve()}")
    if (recorded is None) != (step is None):
        fail("--from and --step go together, as in --from lost.fogline --step 120")
    if recorded and (seed is not None or options or setups):
        fail("--from takes the seed, the options and the setups from its file")
    if recorded and out and out.exists() and recorded.exists() and out.samefile(recorded):
        fail(f"{out} is the replay that is played on from; name another file with --out")
    original = read(recorded) if recorded else None
    if original and not is_installed(game):
        bots = [game, *bots]
    elif original and game != original.match.game:
        fail(f"{recorded} is a match of {original.match.game}, not {game}")
    labels, notebook = [bot_label(spec) for spec in bots], Notebook()
    names = [
        label if spec.startswith(HOUSE) or labels.count(label) == 1 else f"{label} ({seat})"
        for seat, (spec, label) in enumerate(zip(bots, labels, strict=True))
    ]

    async def run(start: Proposal | Transcript) -> Transcript:
        played = original.match.game if original else game
        run_options, participants = await options_for_command(bots, played, sandbox=sandbox), []
        async with AsyncExitStack() as opened:
            for seat, (spec, name) in enumerate(zip(bots, names, strict=True)):
                if spec.startswith(HOUSE):
                    participants.append(Participant(name, None))
                    continue
                factory = await opened.enter_async_context(open_bot(spec, run_options))
                if isinstance(start, Transcript):
                    if is_model_program(factory):
                        start.match.clocks[seat] = model_clock(None if clock else NO_CLOCK)
                    factory = await caught_up(factory, start, seat, opened)
                participants.append(Participant(name, factory))
            if isinstance(start, Transcript):
                return await play_on(start, participants, keep_notes=notebook.keep)
            return await play_locally(start, participants, keep_notes=notebook.keep)

    def opening() -> Proposal | Transcript:
        if original and step is not None:
            return position(original, step, names, None if clock else NO_CLOCK)
        return Proposal(
            game=game,
            config=game_config(game, options),
            setups=_setups(game, setups or [], len(bots)),
            seed=None if seed is None else game_seed(seed).hex,
            clock=None if clock else NO_CLOCK,
        )

    show_log()
    with failing_on(EngineError, Refusal):
        transcript = run_until_stopped(run(opening()))
    match = transcript.match
    assert match.result is not None
    show_result(match.players, match.result.model_dump())
    path = out or Path(f"{match.game}-{match.id}{SUFFIX}")
    with failing_on(OSError):
        path.write_bytes(write_replay(transcript))
        if saved := save_notes(path, match.id, notebook.of_match()):
            say(f"The bots' notes are in {saved}. The replay can be shared without them.")
    say(f"Seed {match.seed}. To watch it: fogline replay view {shlex.quote(str(path))}")
    if match.abort_reason:
        fail(match.abort_reason)


def _setups(game: str, assignments: list[str], seats: int) -> list[Any]:
    setups: dict[str, Any] = dict.fromkeys(map(str, range(seats)))
    for assignment in assignments:
        seat, _, value = (part.strip() for part in assignment.partition("="))
        if seat not in setups or not value:
            fail(f"--setup takes SEAT=FILE, with a seat from 0 to {seats - 1}, not {assignment!r}")
        setups[seat] = game_setup(game, value)
    return list(setups.values())
