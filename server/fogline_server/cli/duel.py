import asyncio
import logging
import os
import shlex
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

import orjson
import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

from fogline_client import ClientError
from fogline_server.cli.options import BOT_HELP, GameOptions, Sandbox
from fogline_server.cli.output import fail, failing_on, say, show_log
from fogline_server.cli.signals import run_until_stopped
from fogline_server.errors import Refusal
from fogline_server.game_options import game_config, game_seed, game_setup
from fogline_server.text import printable

if TYPE_CHECKING:
    from fogline_server.duels.duel import Duel, Duellist
    from fogline_server.runners.options import RunOptions

MATCHES, MATCHES_WITH_SPRT = 1000, 20_000
JOBS_ON_A_SERVER = 4


def duel(
    game: Annotated[str, typer.Argument(metavar="GAME")],
    a: Annotated[str, typer.Argument(metavar="A", help=f"The bot in question: {BOT_HELP}")],
    b: Annotated[str, typer.Argument(metavar="B", help="The bot to measure it against.")],
    games: Annotated[
        int | None,
        typer.Option(
            min=2,
            help=f"Matches. Default: {MATCHES:,}; with --sprt, at most {MATCHES_WITH_SPRT:,}.",
        ),
    ] = None,
    sprt: Annotated[bool, typer.Option("--sprt", help="Stop once the answer is clear.")] = False,
    margin: Annotated[
        int, typer.Option(min=1, max=800, help="The gain in Elo that --sprt is to detect.")
    ] = 20,
    as_json: Annotated[bool, typer.Option("--json", help="Print the result as JSON.")] = False,
    server: Annotated[str | None, typer.Option(metavar="URL", help="Play on a server.")] = None,
    invite: Annotated[str | None, typer.Option(help="The code that --server may need.")] = None,
    seed: Annotated[str | None, typer.Option(help="A whole number, or 32 hex digits.")] = None,
    options: GameOptions = None,
    setups: Annotated[
        list[str] | None,
        typer.Option("--setup", metavar="A=FILE", help="What A or B brings, such as a deck."),
    ] = None,
    seats: Annotated[int | None, typer.Option(help="Default: the game's usual number.")] = None,
    losses: Annotated[int, typer.Option(min=0, max=100, help="How many lost matches to save.")] = 3,
    out: Annotated[
        Path, typer.Option("--out", "-o", file_okay=False, help="The folder for their replays.")
    ] = Path("losses"),
    batch: Annotated[
        int, typer.Option(min=1, help="The most matches in one series. 1 plays single matches.")
    ] = 512,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=16, help="Single matches at once. Default: 1, or 4 on a server."),
    ] = None,
    device: Annotated[
        str, typer.Option(envvar="FOGLINE_DEVICE", help="cpu or cuda, without --server.")
    ] = "cpu",
    clock: Annotated[bool, typer.Option(help="Without one, no bot runs out of time.")] = True,
    sandbox: Sandbox = False,
) -> None:
    """Find out whether bot A is stronger than bot B, and by how much."""
    from fogline_engines import EngineError, Seed, get_game
    from fogline_engines.kernels.selection import open_device
    from fogline_engines.training.series import MAX_SERIES_MATCHES, has_series
    from fogline_server.duels.duel import Duel, DuelError
    from fogline_server.duels.report import format_report, report
    from fogline_server.duels.statistics import SequentialTest
    from fogline_server.matches.hosting.local import NO_CLOCK
    from fogline_server.matches.lobbies.lobby import Proposal
    from fogline_server.runners.options import options_for_command

    games = games or (MATCHES_WITH_SPRT if sprt else MATCHES)
    if games % 2:
        fail(f"each seed is played from both sides, so --games must be even, as {games + 1} is")
    if batch > MAX_SERIES_MATCHES:
        fail(f"a series has at most {MAX_SERIES_MATCHES} matches, so --batch cannot be {batch}")
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if losses and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        fail(f"the losses cannot be saved in {out.absolute()}")
    show_log()
    logging.getLogger("fogline").setLevel(logging.WARNING)

    async def run() -> tuple[Duel, list[Path], bool]:
        engine, config = get_game(game), game_config(game, options)
        if not server:
            open_device(device)
        # What the bots print must not mix with the result.
        run_options = await options_for_command((a, b), sandbox=sandbox, stdout=2)
        async with _duellists(game, (a, b), setups or [], run_options) as duellists:
            bots = [duellist.factory for duellist in duellists]
            size = min(batch, *(getattr(bot, "most_games", None) or batch for bot in bots))
            all_suit = all(getattr(bot, "suits_series", True) for bot in bots)
            duel = Duel(
                duellists,
                Proposal(game=game, config=config, clock=None if clock else NO_CLOCK),
                engine.seat_range(engine.read_config(config)).default if seats is None else seats,
                Seed.fresh() if seed is None else game_seed(seed),
                pairs=games // 2,
                batch=size if has_series(engine) and size > 1 and all_suit else None,
                jobs=jobs or (JOBS_ON_A_SERVER if server else 1),
                test=SequentialTest(margin) if sprt else None,
                losses_kept=losses,
            )
            engine.check_seat_count(engine.read_config(config), duel.seats)
            return duel, *await _play(duel, server, invite, device, out)

    with failing_on(EngineError, Refusal, ClientError, DuelError, OSError):
        duel, saved, finished = run_until_stopped(run())
    facts = report(duel) | {"finished": finished, "replays": list(map(str, saved))}
    if as_json:
        say(orjson.dumps(facts).decode())
    else:
        say(printable("\n".join(format_report(facts))))
        if saved:
            say(f"The worst losses are in {out}: fogline replay view {shlex.quote(str(saved[0]))}")
    if not finished:
        raise typer.Exit(130)


@asynccontextmanager
async def _duellists(
    game: str, specs: tuple[str, str], assignments: list[str], options: "RunOptions"
) -> AsyncIterator[tuple["Duellist", "Duellist"]]:
    from fogline_server.duels.duel import Duellist
    from fogline_server.runners.bots import open_bot
    from fogline_server.runners.programs.spec import HOUSE, bot_label

    setups: dict[str, Any] = dict.fromkeys("AB")
    for assignment in assignments:
        side, _, value = (part.strip() for part in assignment.partition("="))
        if side.upper() not in setups or not value:
            fail(f"--setup takes A=FILE or B=FILE, not {assignment!r}")
        setups[side.upper()] = game_setup(game, value)
    namesakes = bot_label(specs[0]) == bot_label(specs[1])
    async with AsyncExitStack() as opened:

        async def duellist(side: str, spec: str) -> Duellist:
            if spec.startswith(HOUSE):
                return Duellist(spec, None, setups[side])
            factory = await opened.enter_async_context(open_bot(spec, options))
            return Duellist(bot_label(spec) + f" ({side})" * namesakes, factory, setups[side])

        yield await duellist("A", specs[0]), await duellist("B", specs[1])


async def _play(
    duel: "Duel", server: str | None, invite: str | None, device: str, out: Path
) -> tuple[list[Path], bool]:
    """Gives the replays that were saved, and whether the duel ran to its end."""
    from fogline_server.duels.remote import RemoteVenue
    from fogline_server.duels.venues import LocalVenue, Venue
    from fogline_server.matches.replays.file import SUFFIX
    from fogline_server.notes.file import save_notes

    async with AsyncExitStack() as stack:
        venue: Venue = LocalVenue(device)
        if server:
            token = os.environ.get("FOGLINE_TOKEN")
            venue = await stack.enter_async_context(RemoteVenue(server, token, invite))
        finished = True
        with _progress_bar() as bar:
            task = bar.add_task("", total=2 * duel.pairs)
            duel.advance = lambda matches: bar.advance(task, matches)
            try:
                await duel.play(venue)
            except asyncio.CancelledError:  # Ctrl-C
                if not duel.tally:
                    raise
                finished = False
        saved = []
        for loss in duel.worst_losses:
            saved.append(out / f"{duel.proposal.game}-{quote(loss.match_id, safe='')}{SUFFIX}")
            _save(saved[-1], await loss.replay())
            save_notes(saved[-1], loss.match_id, loss.notes())
        return saved, finished


def _save(path: Path, replay: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(replay)


def _progress_bar() -> Progress:
    console = Console(stderr=True)
    columns = BarColumn(), MofNCompleteColumn(), "matches", TimeRemainingColumn()
    return Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
