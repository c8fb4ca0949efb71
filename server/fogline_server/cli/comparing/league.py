import math
from contextlib import AsyncExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import orjson
import typer

from fogline_server.cli.comparing import shared
from fogline_server.cli.options import BOT_HELP, GameOptions, Sandbox
from fogline_server.cli.output import fail, say, show_table
from fogline_server.cli.signals import run_until_stopped
from fogline_server.game_options import game_setup
from fogline_server.runtime import tune_collector
from fogline_server.text import printable

if TYPE_CHECKING:
    from fogline_server.duels.league.league import League
    from fogline_server.duels.pairs import PairPlayer

#: A match has two bots, so each plays twice this many on average.
MATCHES_PER_BOT, MATCHES_PER_BOT_WITH_A_MODEL = 200, 20
MAX_BOTS = 64


def league(
    game: Annotated[str, typer.Argument(metavar="GAME")],
    bots: Annotated[list[str], typer.Argument(metavar="BOT...", help=BOT_HELP)],
    games: Annotated[
        int | None,
        typer.Option(
            min=2,
            help=f"Matches in all. Default: {MATCHES_PER_BOT} times the bots; "
            f"with a language model, {MATCHES_PER_BOT_WITH_A_MODEL} times.",
        ),
    ] = None,
    by: shared.ByOption = None,
    as_json: shared.AsJson = False,
    keep: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            file_okay=False,
            help="Remember results here, so that only new or changed bots play next time.",
        ),
    ] = None,
    seed: shared.SeedOption = None,
    options: GameOptions = None,
    setups: Annotated[
        list[str] | None,
        typer.Option("--setup", metavar="BOT=FILE", help="What a bot brings, such as a deck."),
    ] = None,
    seats: shared.Seats = None,
    batch: shared.Batch = shared.BATCH,
    jobs: Annotated[
        int | None, typer.Option(min=1, max=256, help="Matches at once. Default: the cores.")
    ] = None,
    clock: shared.UseClock = True,
    sandbox: Sandbox = False,
) -> None:
    """Rank several bots, playing most where their order is least sure."""
    tune_collector()
    from fogline_server.duels.cores import LocalVenue, usable_cores
    from fogline_server.duels.league import report
    from fogline_server.duels.league.entrants import names_for, open_entrants
    from fogline_server.duels.league.league import League
    from fogline_server.duels.league.results import Results, kept_results
    from fogline_server.offered_games import check_ranked

    if not 2 <= len(bots) <= MAX_BOTS:
        fail(f"a league takes 2 to {MAX_BOTS} bots, not {len(bots)}")
    least = 2 * math.comb(len(bots), 2)
    if not games and shared.has_model(bots):
        games = max(MATCHES_PER_BOT_WITH_A_MODEL * len(bots), least)
    games = games or MATCHES_PER_BOT * len(bots)
    shared.check_even(games)
    if games < least:
        fail(
            f"each two of the {len(bots)} bots must meet twice, so --games must be {least} or more"
        )
    names = names_for(bots)

    async def run() -> tuple[League, shared.Interruption]:
        async with AsyncExitStack() as opened:
            entrants = await open_entrants(opened, rules.game, bots, brought, keep, sandbox=sandbox)
            league = League(entrants, rules.seed, games // 2, rules.by, rules.score_range, results)
            async with venue:
                return league, await _play(league, rules.player(venue))

    with shared.comparing():
        check_ranked(game)
        brought = _setups(game, setups or [], bots, names)
        rules = shared.read_ruleset(
            game, options, seats, seed, batch, by, clock=clock, setup=brought[0]
        )
        venue = LocalVenue(rules.game, "cpu", min(jobs or usable_cores(), games), bots)
        terms = {
            "game": game,
            "rules_version": rules.game.rules_version,
            "config": rules.game.read_config(rules.proposal.config).model_dump(
                mode="json", exclude_defaults=True
            ),
            "seats": rules.seats,
            "clock": clock,
            "sandbox": sandbox,
        }
        with kept_results(keep, terms) if keep else nullcontext(Results()) as results:
            played, interruption = run_until_stopped(run())
    facts = report.report(played, game) | {"finished": not interruption}
    if as_json:
        say(orjson.dumps(facts).decode())
    else:
        say(report.heading(facts))
        for table in (report.standings_table(facts), report.crosstable(facts)):
            say("")
            show_table(*table)
        for note in report.footnotes(facts):
            say(printable(f"\n{note}"))
    shared.exit_if(interruption)


def _setups(game: str, assignments: list[str], bots: list[str], names: list[str]) -> list[Any]:
    """A bot is named as it was typed, or as the standings name it."""
    from fogline_server.runners.programs.spec import LLM

    setups: list[Any] = [None] * len(bots)
    for assignment in assignments:
        # A language model's settings have = in them too.
        split = assignment.rpartition if assignment.startswith(LLM) else assignment.partition
        bot, _, value = (part.strip() for part in split("="))
        if not value or bot not in (*names, *bots):
            fail(f"--setup takes BOT=FILE, with one of {', '.join(names)}; not {assignment!r}")
        setups[(names if bot in names else bots).index(bot)] = game_setup(game, value)
    return setups


async def _play(league: "League", player: "PairPlayer") -> shared.Interruption:
    def describe() -> None:
        leader = league.hashes[league.strengths().values.argmax()]
        bar.describe(f"{league.bots[leader].name} leads")

    with shared.MatchesBar(2 * league.pairs_left()) as bar:
        player.advance, league.on_round = bar.advance, describe
        return await shared.until_interrupted(league.play(player), lambda: league.has_standings)
