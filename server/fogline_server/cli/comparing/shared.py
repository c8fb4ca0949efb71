"""What `duel` and `league` have in common."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any, TypeAlias

import typer
from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

from fogline_server.cli.output import fail, failing_on, show_log
from fogline_server.errors import Refusal
from fogline_server.game_options import game_config, game_seed
from fogline_server.text import printable

if TYPE_CHECKING:
    from fogline_engines import Game, Seed
    from fogline_server.duels.outcomes import Measure
    from fogline_server.duels.pairs import PairPlayer
    from fogline_server.duels.venues import Venue
    from fogline_server.matches.lobbies.lobby import Proposal

#: Where there is no terminal for a bar, a line is printed this often.
PROGRESS_LINE_INTERVAL_S = 30
BATCH = 512

#: What ended the matches before their time: Ctrl-C, or an endpoint that stays down.
Interruption: TypeAlias = BaseException | None


class By(StrEnum):
    wins = "wins"
    score = "score"


ByOption = Annotated[
    By | None,
    typer.Option(
        case_sensitive=False, help="Matches won, or the game's own score. Default: the game's."
    ),
]
SeedOption = Annotated[str | None, typer.Option(help="A whole number, or 32 hex digits.")]
Seats = Annotated[int | None, typer.Option(help="Default: the game's usual number.")]
Batch = Annotated[
    int, typer.Option(min=1, help="The most matches in one series. 1 plays single matches.")
]
UseClock = Annotated[bool, typer.Option(help="Without one, no bot runs out of time.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]


@dataclass(frozen=True)
class Ruleset:
    """What all the matches share."""

    game: "Game[Any]"
    proposal: "Proposal"
    seats: int
    seed: "Seed"
    batch: int | None
    by: "Measure"
    score_range: tuple[float, float] | None

    def player(self, venue: "Venue") -> "PairPlayer":
        from fogline_server.duels.pairs import PairPlayer

        return PairPlayer(venue, self.proposal, self.seats, self.batch)


def read_ruleset(
    game: str,
    options: list[str] | None,
    seats: int | None,
    seed: str | None,
    batch: int,
    by: By | None,
    *,
    clock: bool,
    setup: Any = None,
) -> Ruleset:
    """`setup` is any bot's, for a game that cannot start without one."""
    from fogline_engines import Seed, get_game
    from fogline_engines.training.series import MAX_SERIES_MATCHES, has_series
    from fogline_server.matches.hosting.local import NO_CLOCK
    from fogline_server.matches.lobbies.lobby import Proposal

    if batch > MAX_SERIES_MATCHES:
        fail(f"a series has at most {MAX_SERIES_MATCHES} matches, so --batch cannot be {batch}")
    engine, given = get_game(game), game_config(game, options)
    config, first_seed = (
        engine.read_config(given),
        Seed.fresh() if seed is None else game_seed(seed),
    )
    seats = engine.seat_range(config).default if seats is None else seats
    engine.check_seat_count(config, seats)
    if seats < 2:
        fail("bots can be compared only in matches of two seats or more")
    setups = [engine.check_setup(config, setup)] * seats
    score_range = engine.start(config, first_seed, setups).standing().score_range
    by_score = by is By.score if by else score_range is not None
    return Ruleset(
        engine,
        Proposal(game=game, config=given, clock=None if clock else NO_CLOCK),
        seats,
        first_seed,
        batch if has_series(engine) else None,
        "score" if by_score else "wins",
        score_range,
    )


def has_model(specs: Sequence[str]) -> bool:
    """Its matches cost money, so fewer are played unless more are asked for."""
    from fogline_server.runners.programs.models import is_model

    return any(map(is_model, specs))


async def until_interrupted(
    playing: Awaitable[None], has_results: Callable[[], bool]
) -> Interruption:
    """An interruption is raised only if there is nothing to report yet."""
    from fogline_server.duels.pairs import LastingOutage

    try:
        await playing
    except (asyncio.CancelledError, LastingOutage) as interruption:
        if not has_results():
            raise
        return interruption
    return None


def exit_if(interruption: Interruption) -> None:
    if isinstance(interruption, Exception):
        fail(interruption)
    if interruption:
        raise typer.Exit(130)


def check_even(games: int) -> None:
    if games % 2:
        fail(f"each seed is played from both sides, so --games must be even, as {games + 1} is")


@contextmanager
def comparing() -> Iterator[None]:
    """Shows the bots' faults, and gives a line for any that ends the command."""
    from fogline_client import ClientError
    from fogline_engines import EngineError
    from fogline_server.duels.pairs import DuelError
    from fogline_server.workers.lanes import WorkerLost

    show_log()
    logging.getLogger("fogline").setLevel(logging.WARNING)
    with failing_on(EngineError, Refusal, ClientError, DuelError, OSError):
        try:
            yield
        except WorkerLost:
            fail("a process that played matches has died. If memory ran out, lower --jobs")


class MatchesBar:
    """Progress on stderr: a bar on a terminal, and else a line now and then."""

    def __init__(self, total: int) -> None:
        self._console, self._last_line = Console(stderr=True), time.monotonic()
        columns = BarColumn(), MofNCompleteColumn(), "matches", TimeRemainingColumn()
        self._bar = Progress(
            *columns,
            TextColumn("{task.description}", markup=False),
            console=self._console,
            transient=True,
            disable=not self._console.is_terminal,
        )
        self._task = self._bar.add_task("", total=total)

    def __enter__(self) -> "MatchesBar":
        self._bar.start()
        return self

    def __exit__(self, *_: object) -> None:
        if self._console.is_terminal:
            self._bar.stop()

    def advance(self, matches: float) -> None:
        self._bar.advance(self._task, matches)
        is_due = time.monotonic() - self._last_line >= PROGRESS_LINE_INTERVAL_S
        if is_due and not self._console.is_terminal:
            task, self._last_line = self._bar.tasks[0], time.monotonic()
            line = f"{task.completed:,.0f} of {task.total:,.0f} matches  {task.description}"
            self._console.out(line.rstrip(), highlight=False)

    def describe(self, so_far: str) -> None:
        self._bar.update(self._task, description=printable(so_far))
