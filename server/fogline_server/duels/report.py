"""A duel's result, as data and as text."""

import math
from typing import Any

from fogline_server.duels.duel import Duel
from fogline_server.duels.statistics import (
    CONFIDENCE,
    ERROR_RATE,
    elo_of,
    mean_score,
    score_interval,
)


def report(duel: Duel) -> dict[str, Any]:
    """An Elo figure is infinite where one bot won every match."""
    a, b = (duellist.name for duellist in duel.duellists)
    score, (low, high) = mean_score(duel.tally), score_interval(duel.tally)
    facts = {
        "game": duel.proposal.game,
        "bots": [a, b],
        "seed": duel.seed.hex,
        "games": duel.matches.total(),
        "wins": sum(count for each, count in duel.matches.items() if each > 0.5),
        "draws": duel.matches[0.5],
        "losses": sum(count for each, count in duel.matches.items() if each < 0.5),
        "forfeits": duel.forfeits,
        "pairs": sorted(duel.tally.items()),
        "score": score,
        "score_interval": [low, high],
        "elo": elo_of(score),
        "elo_interval": [elo_of(low), elo_of(high)],
        "sprt": None,
    }
    if duel.test is None:
        verdict = "stronger" if low > 0.5 else "weaker" if high < 0.5 else "unclear"
    else:
        found = duel.test.finds_stronger(duel.tally)
        verdict = {True: "stronger", False: "not_stronger", None: "unclear"}[found]
        facts["sprt"] = {
            "margin": duel.test.margin,
            "error_rate": ERROR_RATE,
            "llr": duel.test.evidence(duel.tally),
            "bound": duel.test.bound,
        }
    sentences = {
        "stronger": f"{a} is stronger than {b}.",
        "weaker": f"{a} is weaker than {b}.",
        "unclear": f"These matches cannot tell whether {a} is stronger than {b}.",
    }
    if duel.test:
        sentences["not_stronger"] = f"{a} is not {duel.test.margin:g} Elo stronger than {b}."
    return facts | {"verdict": verdict, "sentence": sentences[verdict]}


def format_report(facts: dict[str, Any]) -> list[str]:
    (a, b), (low, high) = facts["bots"], map(_signed, facts["elo_interval"])
    lines = [
        f"{a} against {b}, {facts['games']:,} matches of {facts['game']}, seed {facts['seed']}",
        f"Score  {facts['score']:.1%} "
        f"({facts['wins']:,} won, {facts['draws']:,} drawn, {facts['losses']:,} lost)",
        f"Elo    {_signed(facts['elo'])} ({CONFIDENCE:.0%} interval: {low} to {high})",
    ]
    if test := facts["sprt"]:
        lines.append(f"SPRT   {test['llr']:+.2f} (it stops at ±{test['bound']:.2f})")
    for name, count in zip(facts["bots"], facts["forfeits"], strict=True):
        if count:
            lines.append(f"{name} resigned or ran out of time in {count:,} of the matches.")
    return [*lines, facts["sentence"]]


def _signed(elo: float) -> str:
    return f"{round(elo):+d}" if math.isfinite(elo) else f"{elo:+}"
