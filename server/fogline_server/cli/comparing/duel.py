import math
import os
import shlex
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any
from urllib.parse import quote

import orjson
import typer

from fogline_server.cli.comparing import shared
from fogline_server.cli.options import BOT_HELP, GameOptions, Sandbox
from fogline_server.cli.output import fail, say
from fogline_server.cli.signals import run_until_stopped
from fogline_server.game_options import game_setup
from fogline_server.runtime import tune_collector
from fogline_server.text import printable

if TYPE_CHECKING:
    from fogline_server.duels.duel import Duel
    from fogline_server.duels.pairs import PairPlayer, Rivals

MATCHES, MATCHES_WITH_SPRT, MATCHES_WITH_A_MODEL = 1000, 20_000, 40
JOBS_ON_A_SERVER = 4


def duel(
    game: Annotated[str, typer.Argument(metavar="GAME")],
    a: Annotated[str, typer.Argument(metavar="A", help=f"The bot in question: {BOT_HELP}")],
    b: Annotated[str, typer.Argument(metavar="B", help="The bot to measure it against.")],
    games: Annotated[
        int | None,
        typer.Option(
            min=2,
            help=f"Matches. Default: {MATCHES:,}; with --sprt, at most {MATCHES_WITH_SPRT:,}; "
            f"with a language model, {MATCHES_WITH_A_MODEL}.",
        ),
    ] = None,
    by: shared.ByOption = None,
    sprt: Annotated[bool, typer.Option("--sprt", help="Stop once the answer is clear.")] = False,
    margin: Annotated[
        int, typer.Option(min=1, max=800, help="The gain in Elo that --sprt is to detect.")
    ] = 20,
    lead: Annotated[
        float | None,
        typer.Option(help="By score: the lead a match that --sprt is to detect, for --margin."),
    ] = None,
    as_json: shared.AsJson = False,
    server: Annotated[str | None, typer.Option(metavar="URL", help="Play on a server.")] = None,
    invite: Annotated[str | None, typer.Option(help="The code that --server may need.")] = None,
    seed: shared.SeedOption = None,
    options: GameOptions = None,
    setups: Annotated[
        list[str] | None,
        typer.Option("--setup", metavar="A=FILE", help="What A or B brings, such as a deck."),
    ] = None,
    seats: shared.Seats = None,
    losses: Annotated[int, typer.Option(min=0, max=100, help="How many lost matches to save.")] = 3,
    out: Annotated[
        Path, typer.Option("--out", "-o", file_okay=False, help="The folder for their replays.")
    ] = Path("losses"),
    batch: shared.Batch = shared.BATCH,
    jobs: Annotated[
        int | None,
        typer.Option(min=1, max=256, help="Matches at once. Default: the cores; 4 on a server."),
    ] = None,
    device: Annotated[
        str, typer.Option(envvar="FOGLINE_DEVICE", help="cpu or cuda, without --server.")
    ] = "cpu",
    clock: shared.UseClock = True,
    sandbox: Sandbox = False,
) -> None:
    """Find out whether bot A is stronger than bot B, and by how much."""
    tune_collector()
    from fogline_engines.core.interfaces import Roles
    from fogline_engines.kernels.selection import open_device
    from fogline_server.duels.cores import LocalVenue, usable_cores
    from fogline_server.duels.duel import Duel
    from fogline_server.duels.report import format_report, report
    from fogline_server.duels.roles import RoleResults
    from fogline_server.duels.statistics import SequentialTest

    if not games and shared.has_model((a, b)):
        games = MATCHES_WITH_A_MODEL
    games = games or (MATCHES_WITH_SPRT if sprt else MATCHES)
    shared.check_even(games)
    nearest = next(folder for folder in (out, *out.absolute().parents) if folder.exists())
    if losses and not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        fail(f"the losses cannot be saved in {out.absolute()}")

    async def run() -> tuple[Duel, list[Path], shared.Interruption]:
        # The workers' copies of the bots must end before the bots' files go.
        async with _duellists(game, (a, b), brought, sandbox=sandbox) as duellists, venue:
            duel = Duel(
                duellists,
                rules.seed,
                games // 2,
                rules.by,
                rules.score_range,
                SequentialTest(margin, lead) if sprt else None,
                losses,
                RoleResults(rules.game.roles if isinstance(rules.game, Roles) else None),
            )
            interruption = await _play(duel, rules.player(venue))
            return duel, await _save_losses(duel, game, out), interruption

    with shared.comparing():
        brought = _setups(game, setups or [])
        rules = shared.read_ruleset(
            game, options, seats, seed, batch, by, clock=clock, setup=brought[0]
        )
        if lead is not None and not (sprt and rules.by == "score" and 0 < lead < math.inf):
            fail("--lead takes a number above 0, and goes with --sprt and --by score")
        venue: Any
        if server:
            from fogline_server.duels.remote import RemoteVenue

            token = os.environ.get("FOGLINE_TOKEN")
            venue = RemoteVenue(server, token, invite, jobs or JOBS_ON_A_SERVER)
        else:
            open_device(device)
            default_jobs = usable_cores() if device == "cpu" else 1
            venue = LocalVenue(rules.game, device, min(jobs or default_jobs, games), (a, b))
        duel, saved, interruption = run_until_stopped(run())
    facts = report(duel, game) | {"finished": not interruption, "replays": list(map(str, saved))}
    if rules.game.cooperative:
        facts["sentence"] = "The game is cooperative: the mean is what the two score together."
    if as_json:
        say(orjson.dumps(facts).decode())
    else:
        say(printable("\n".join(format_report(facts))))
        if saved:
            say(f"The worst losses are in {out}: fogline replay view {shlex.quote(str(saved[0]))}")
    shared.exit_if(interruption)


def _setups(game: str, assignments: list[str]) -> list[Any]:
    setups: dict[str, Any] = dict.fromkeys("AB")
    for assignment in assignments:
        side, _, value = (part.strip() for part in assignment.partition("="))
        if side.upper() not in setups or not value:
            fail(f"--setup takes A=FILE or B=FILE, not {assignment!r}")
        setups[side.upper()] = game_setup(game, value)
    return list(setups.values())


@asynccontextmanager
async def _duellists(
    game: str, specs: tuple[str, str], setups: list[Any], *, sandbox: bool
) -> AsyncIterator["Rivals"]:
    from fogline_server.duels.pairs import Duellist
    from fogline_server.runners.bots import open_bot
    from fogline_server.runners.options import options_for_command
    from fogline_server.runners.programs.spec import HOUSE, bot_label

    # What the bots print must not mix with the result.
    options = await options_for_command(specs, game, sandbox=sandbox, stdout=2)
    namesakes = bot_label(specs[0]) == bot_label(specs[1])
    async with AsyncExitStack() as opened:

        async def duellist(side: str, spec: str, setup: Any) -> Duellist:
            if spec.startswith(HOUSE):
                return Duellist(spec, None, setup)
            factory = await opened.enter_async_context(open_bot(spec, options))
            return Duellist(bot_label(spec) + f" ({side})" * namesakes, factory, setup)

        yield await duellist("A", specs[0], setups[0]), await duellist("B", specs[1], setups[1])


async def _play(duel: "Duel", player: "PairPlayer") -> shared.Interruption:
    from fogline_server.duels.statistics import mean_score

    def describe() -> None:
        if duel.by == "wins":
            bar.describe(f"score {mean_score(duel.tally(lambda match: match.won)):.1%}")
        else:
            bounds = duel.bounds
            bar.describe(f"lead {mean_score(duel.tally(lambda match: match.lead(bounds))):+.3g}")

    with shared.MatchesBar(2 * duel.pairs) as bar:
        player.advance, duel.on_round = bar.advance, describe
        return await shared.until_interrupted(duel.play(player), lambda: bool(duel.results))


async def _save_losses(duel: "Duel", game: str, folder: Path) -> list[Path]:
    from fogline_server.matches.replays.file import SUFFIX
    from fogline_server.notes.file import save_notes

    saved = []
    for loss in duel.worst_losses:
        saved.append(folder / f"{game}-{quote(loss.match_id, safe='')}{SUFFIX}")
        _save(saved[-1], await loss.replay())
        save_notes(saved[-1], loss.match_id, loss.notes())
    return saved


def _save(path: Path, replay: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(replay)
