"""Checks every accepted game of OpenSpiel, and writes docs/games/openspiel-games.md."""

import argparse
from collections import defaultdict

import pyspiel

from fogline_engines import get_game
from fogline_engines.openspiel import FAMILY
from fogline_engines.openspiel.config import options_of
from fogline_engines.openspiel.family import VERSION, refusals
from fogline_engines.openspiel.options import Between, NumberList, OneOf
from fogline_engines.openspiel.redraw import is_resampled, why_unchecked
from fogline_engines.openspiel.variant import hides_something
from fogline_engines.training.tensors import Tensors
from tests.engines.openspiel import checks
from tests.harness import ROOT

PAGE = """# OpenSpiel's games

[OpenSpiel](openspiel.md) {version} has {all} games. Of those, {loading} load with their default
parameters and are no mean-field games, and {loading_hidden} of these have hidden information.
Fogline accepts {accepted} of the {loading}, {hidden} of them with hidden information, and adds the
preset `holdem`. It [refuses](#refused) all others.

`python -m benchmarks.engines.openspiel_games` writes this page, and only if each accepted game
passes three checks:

- It passes [conformance](../adding-a-game.md) with its least, usual and most seats.
- In {matches} random matches, its scores are the returns that OpenSpiel alone gives for the same
  history.
- It plays with each option at each of its bounds, and with mixtures of options, in a child process
  that may grow by 512 MiB. Those are {corners:,} configs in all, of up to {steps:,} steps each.

## Accepted

[Secrecy](openspiel.md#secrets) was checked with states that OpenSpiel *resampled*, or whose history
was *varied*. An *open* game hides nothing with its usual options. Spectators get *all* of such a
game, the *public* observation of one that declares it, and *nothing* of any other. With `imp_info`,
`goofspiel` hides its bids: spectators then get its public observation, and secrecy was not checked.

| `openspiel.NAME` | Seats | Secrecy | Spectators | Tensors | Judged by | Options |
|---|---|---|---|---|---|---|
{rows}

## Refused

| Reason | Of the {loading} | Games |
|---|--:|---|
{reasons}
"""


def bounds(option):
    match option:
        case Between():
            return f" {option.low:g}–{option.high:g}"
        case NumberList():
            return f" (up to {option.longest} of {option.low}–{option.high})"
        case OneOf():
            return f" ({', '.join(map(str, option.choices))})"
    return ""


def row(game):
    low, high, usual = game.seats
    variant = game.variant(game.config_model(), usual)
    secrecy, spectators = "open", "all"
    if variant.hidden:
        secrecy = "resampled" if is_resampled(variant) else "varied"
        if reason := why_unchecked(variant):
            secrecy = f"**not checked**: {reason}"
        spectators = "public" if variant.public_string else "nothing"
    options = options_of(game.entry).items()
    cells = (
        f"`{game.short_name}`",
        low if low == high else f"{low}–{high}",
        secrecy,
        spectators,
        "yes" if isinstance(game, Tensors) else "no",
        "cooperative" if game.cooperative else "score" if variant.score_range else "rank",
        ", ".join(f"`{name}`{bounds(option)}" for name, option in options),
    )
    return f"| {' | '.join(map(str, cells))} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=10)
    parser.add_argument("names", nargs="*", help="check only these, and write no page")
    arguments = parser.parse_args()
    games = [get_game(f"openspiel.{name}") for name in arguments.names or FAMILY.names]
    matches, corners, failed = arguments.matches, 0, []
    for game in games:
        try:
            checks.conform(game)
            checks.check_returns(game, matches)
            played, slowest = checks.play_corners(game)
        except Exception as fault:
            failed.append(game.name)
            print(f"{game.name} FAILS: {fault!r}", flush=True)
        else:
            corners += played
            print(f"{game.name} passes; its slowest step took {slowest * 1000:.0f} ms", flush=True)
    if failed:
        raise SystemExit(f"the page is not written, because of {', '.join(failed)}")
    if arguments.names:
        return
    (ROOT / "docs/games/openspiel-games.md").write_text(page(games, matches, corners), "utf-8")


def page(games, matches, corners):
    kinds = pyspiel.registered_games()
    loading = {
        kind.short_name: hides_something(kind)
        for kind in kinds
        if kind.default_loadable and kind.dynamics != pyspiel.GameType.Dynamics.MEAN_FIELD
    }
    accepted = loading.keys() & FAMILY.names
    by_reason = defaultdict(list)
    for name, reason in sorted(refusals().items()):
        by_reason[reason[0].upper() + reason[1:]].append(name)
    return PAGE.format(
        version=VERSION,
        all=len(kinds),
        loading=len(loading),
        loading_hidden=sum(loading.values()),
        accepted=len(accepted),
        hidden=sum(loading[name] for name in accepted),
        matches=matches,
        corners=corners,
        steps=checks.MAX_CORNER_STEPS,
        rows="\n".join(map(row, games)),
        reasons="\n".join(
            f"| {why}. | {len(loading.keys() & names)} | `{'`, `'.join(names)}` |"
            for why, names in by_reason.items()
        ),
    )


if __name__ == "__main__":
    main()
