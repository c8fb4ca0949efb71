import os
import shlex
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Annotated, Any

import typer

from fogline_server.cli.options import BOT_HELP, GameOptions, Sandbox
from fogline_server.cli.output import fail, failing_on, say, show_log, show_result
from fogline_server.cli.signals import run_until_stopped
from fogline_server.errors import Refusal
from fogline_server.game_options import game_config, game_seed, game_setup


def play(
    game: Annotated[str, typer.Argument(metavar="GAME")],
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
    clock: Annotated[bool, typer.Option(help="Without one, a bot can sit in a debugger.")] = True,
    sandbox: Sandbox = False,
) -> None:
    """Play one match here, with no server, and save its replay."""
    from fogline_engines import EngineError
    from fogline_server.matches.hosting.local import NO_CLOCK, Participant, play_locally
    from fogline_server.matches.lobbies.lobby import Proposal
    from fogline_server.matches.referee.records import Transcript
    from fogline_server.matches.replays.file import SUFFIX, write_replay
    from fogline_server.runners.bots import open_bot
    from fogline_server.runners.options import options_for_command
    from fogline_server.runners.programs.spec import HOUSE, bot_label

    folder = out.parent if out else Path()
    if not os.access(folder, os.W_OK):
        fail(f"the replay cannot be saved in {folder.resolve()}")
    labels = [bot_label(spec) for spec in bots]

    async def run(proposal: Proposal) -> Transcript:
        run_options, participants = await options_for_command(bots, sandbox=sandbox), []
        async with AsyncExitStack() as opened:
            for seat, (spec, label) in enumerate(zip(bots, labels, strict=True)):
                if spec.startswith(HOUSE):
                    participants.append(Participant(label, None))
                    continue
                factory = await opened.enter_async_context(open_bot(spec, run_options))
                name = label if labels.count(label) == 1 else f"{label} ({seat})"
                participants.append(Participant(name, factory))
            return await play_locally(proposal, participants)

    show_log()
    with failing_on(EngineError, Refusal):
        proposal = Proposal(
            game=game,
            config=game_config(game, options),
            setups=_setups(game, setups or [], len(bots)),
            seed=None if seed is None else game_seed(seed).hex,
            clock=None if clock else NO_CLOCK,
        )
        transcript = run_until_stopped(run(proposal))
    match = transcript.match
    assert match.result is not None
    show_result(match.players, match.result.model_dump())
    path = out or Path(f"{match.game}-{match.id}{SUFFIX}")
    with failing_on(OSError):
        path.write_bytes(write_replay(transcript))
    say(f"Seed {match.seed}. To watch it: fogline replay view {shlex.quote(str(path))}")


def _setups(game: str, assignments: list[str], seats: int) -> list[Any]:
    setups: dict[str, Any] = dict.fromkeys(map(str, range(seats)))
    for assignment in assignments:
        seat, _, value = (part.strip() for part in assignment.partition("="))
        if seat not in setups or not value:
            fail(f"--setup takes SEAT=FILE, with a seat from 0 to {seats - 1}, not {assignment!r}")
        setups[seat] = game_setup(game, value)
    return list(setups.values())
