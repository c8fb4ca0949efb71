"""A duel's result, as data and as text."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import Any

from fogline_server.duels.duel import Duel
from fogline_server.duels.statistics import (
    CONFIDENCE,
    ERROR_RATE,
    elo_of,
    mean_interval,
    mean_score,
    score_interval,
)
from fogline_server.runners.drivers.model import USAGE, usage_words


def report(duel: Duel, game: str) -> dict[str, Any]:
    """An Elo figure is infinite where one bot won every match."""
    matches, bounds = duel.matches().items(), duel.bounds
    tally = duel.tally(lambda match: match.won)
    scores = duel.tally(lambda match: match.counted(bounds)[0])
    leads = duel.tally(lambda match: match.lead(bounds))
    score, (low, high), roles = mean_score(tally), score_interval(tally), duel.roles.report()
    facts = {
        "game": game,
        "bots": [duellist.name for duellist in duel.duellists],
        "seed": duel.seed.hex,
        "by": duel.by,
        "games": 2 * tally.total(),
        "wins": sum(count for match, count in matches if match.won > 0.5),
        "draws": sum(count for match, count in matches if match.won == 0.5),
        "losses": sum(count for match, count in matches if match.won < 0.5),
        "forfeits": [sum(n for match, n in matches if match.forfeits[who]) for who in (0, 1)],
        "pairs": sorted(tally.items()),
        "score": score,
        "score_interval": [low, high],
        "elo": elo_of(score),
        "elo_interval": [elo_of(low), elo_of(high)],
        "mean_score": mean_score(scores),
        "mean_score_interval": mean_interval(scores, *bounds),
        "lead": mean_score(leads),
        "lead_interval": mean_interval(leads, -bounds.widest_lead, bounds.widest_lead),
        "roles": roles,
        "unequal_roles": duel.roles.are_unequal(roles),
        "usage": [_usage(counts) for counts in duel.counts],
        "sprt": None,
    }
    if duel.test:
        facts["sprt"] = {
            "margin": duel.test.margin,
            "lead": duel.lead_to_find() if duel.by == "score" else None,
            "error_rate": ERROR_RATE,
            "llr": duel.evidence(),
            "bound": duel.test.bound,
        }
    verdict = _verdict(duel, facts)
    return facts | {"verdict": verdict, "sentence": _sentence(verdict, facts)}


def _usage(counts: Counter[str]) -> dict[str, int] | None:
    return {name: counts[name] for name in USAGE} if counts["answers"] else None


def _verdict(duel: Duel, facts: dict[str, Any]) -> str:
    if duel.test:
        found = duel.test.decide(facts["sprt"]["llr"])
        return {True: "stronger", False: "not_stronger", None: "unclear"}[found]
    low, high = facts["elo_interval" if duel.by == "wins" else "lead_interval"]
    return "stronger" if low > 0 else "weaker" if high < 0 else "unclear"


def _sentence(verdict: str, facts: dict[str, Any]) -> str:
    (a, b), by = facts["bots"], ", by score" * (facts["by"] == "score")
    if verdict == "unclear":
        return f"These matches cannot tell whether {a} is stronger than {b}{by}."
    if verdict != "not_stronger":
        return f"{a} is {verdict} than {b}{by}."
    if by:
        return f"{a} does not score {facts['sprt']['lead']:.3g} a match more than {b}."
    return f"{a} is not {facts['sprt']['margin']:g} Elo stronger than {b}."


def format_report(facts: dict[str, Any]) -> list[str]:
    (a, b), (low, high) = facts["bots"], map(signed_elo, facts["elo_interval"])
    lines = [
        f"{a} against {b}, {facts['games']:,} matches of {facts['game']}, seed {facts['seed']}",
        f"Score  {facts['score']:.1%} "
        f"({facts['wins']:,} won, {facts['draws']:,} drawn, {facts['losses']:,} lost)",
        f"Elo    {signed_elo(facts['elo'])} ({CONFIDENCE:.0%} interval: {low} to {high})",
        f"Mean   {_estimate(facts['mean_score'], facts['mean_score_interval'])} of the game's own "
        f"score, a lead of {_estimate(facts['lead'], facts['lead_interval'], '+')}",
    ]
    for role in facts["roles"] if facts["unequal_roles"] else ():
        mean = _estimate(role["mean_score"], role["mean_score_interval"])
        line = f"As {role['role']}: won {role['score']:.1%}, mean {mean}"
        if role["rival_score"] is not None:
            digits = decimals_for(role["mean_score_interval"])
            line += (
                f"; {b} won {role['rival_score']:.1%}, mean {role['rival_mean_score']:.{digits}f}"
            )
        lines.append(line)
    if test := facts["sprt"]:
        lines.append(f"SPRT   {test['llr']:+.2f} (it stops at ±{test['bound']:.2f})")
    for name, count in zip(facts["bots"], facts["forfeits"], strict=True):
        if count:
            lines.append(f"{name} resigned or ran out of time in {count:,} of the matches.")
    for name, usage in zip(facts["bots"], facts["usage"], strict=True):
        if usage:
            lines.append(f"{name}: {usage_words(usage)}.")
    lines.append(facts["sentence"])
    if facts["by"] == "wins" and _side(facts["elo_interval"]) * _side(facts["lead_interval"]) < 0:
        lines.append("The game's own score says the opposite. To judge by that, add --by score.")
    return lines


def signed_elo(elo: float) -> str:
    return f"{round(elo):+d}" if math.isfinite(elo) else f"{elo:+}"


def decimals_for(interval: Sequence[float]) -> int:
    """Enough to show two digits of its width."""
    width = interval[1] - interval[0]
    return min(max(1 - math.floor(math.log10(width)), 0), 6) if width > 0 else 2


def _estimate(value: float, interval: Sequence[float], sign: str = "") -> str:
    form = f"{sign}z.{decimals_for(interval)}f"
    return f"{value:{form}} ({interval[0]:{form}} to {interval[1]:{form}})"


def _side(interval: Sequence[float]) -> int:
    return (interval[0] > 0) - (interval[1] < 0)
