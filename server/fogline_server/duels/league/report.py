"""A league's standings and crosstable, as data and as rows of text."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from statistics import NormalDist, fmean
from typing import Any, NamedTuple, TypeAlias

from fogline_server.duels.league.league import League
from fogline_server.duels.outcomes import Bounds, Outcome
from fogline_server.duels.report import decimals_for
from fogline_server.duels.statistics import CONFIDENCE

Table: TypeAlias = tuple[list[str], list[list[str]]]

_REACH = NormalDist().inv_cdf((1 + CONFIDENCE) / 2)


class Column(NamedTuple):
    """A figure that follows from a bot's counts. It is left out of the table if all have 0."""

    key: str
    heading: str
    value: Callable[[Mapping[str, int]], float]
    form: str
    #: Other bots have None there. It is in the table, 0 or not, if any bot is a language model.
    is_for_models: bool = False

    def of(self, counts: Mapping[str, int]) -> float | None:
        return None if self.is_for_models and not counts["answers"] else self.value(counts)

    def is_shown(self, rows: Sequence[Mapping[str, Any]]) -> bool:
        blank = (None,) if self.is_for_models else (0,)
        return any(row[self.key] not in blank for row in rows)

    def cell(self, row: Mapping[str, Any]) -> str:
        return "-" if row[self.key] is None else f"{row[self.key]:{self.form}}"


def _tokens(counts: Mapping[str, int]) -> int:
    return counts["prompt_tokens"] + counts["completion_tokens"]


#: To add one, count what it needs in `Played.counts`. Counts that are missing are 0.
COLUMNS = (
    Column("ms_per_move", "ms a move", lambda n: n["ms"] / max(n["moves"], 1), ".1f"),
    Column("timeouts", "Time-outs", lambda n: n["timeouts"], ","),
    Column("forfeits", "Forfeits", lambda n: n["forfeits"], ","),
    Column("illegal_rate", "Illegal", lambda n: n["illegal"] / n["answers"], ".1%", True),
    Column("default_rate", "Defaults", lambda n: n["defaults"] / max(n["turns"], 1), ".1%", True),
    Column("tokens", "Tokens", _tokens, ",", True),
    Column(
        "tokens_per_move", "Tokens a move", lambda n: _tokens(n) / max(n["turns"], 1), ",.0f", True
    ),
    Column("outages", "Outages", lambda n: n["outages"], ","),
)


def report(league: League, game: str) -> dict[str, Any]:
    strengths, bounds, hashes = league.strengths(), league.bounds, league.hashes
    spread = strengths.spread_of_difference()
    against: defaultdict[tuple[str, str], Counter[Outcome]] = defaultdict(Counter)
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for (a, b), pairing in league.pairings.items():
        for pair, count in pairing.results.items():
            for match in pair:
                against[a, b][match] += count
                against[b, a][match.swapped()] += count
        for bot, own in zip((a, b), pairing.counts, strict=True):
            counts[bot].update(own)
    order = sorted(range(len(hashes)), key=lambda at: -strengths.values[at])
    standings = []
    for rank, (at, below) in enumerate(zip(order, [*order[1:], None], strict=True), 1):
        bot, value = hashes[at], float(strengths.values[at])
        reach = _REACH * math.sqrt(strengths.covariance[at, at])
        matches = sum((against[bot, other] for other in hashes), Counter[Outcome]())
        counts[bot]["forfeits"] = sum(n for match, n in matches.items() if match.forfeits[0])
        sure = None
        if below is not None:
            sure = NormalDist(strengths.values[below], math.sqrt(spread[at, below])).cdf(value)
        standings.append(
            {
                "rank": rank,
                "name": league.bots[bot].name,
                "hash": bot,
                "strength": value,
                "interval": [value - reach, value + reach],
                "above_next": sure,
                **_summary(matches, bounds),
                **{column.key: column.of(counts[bot]) for column in COLUMNS},
                "counts": dict(counts[bot]),
            }
        )
    ranked = [hashes[at] for at in order]
    return {
        "game": game,
        "seed": league.seed.hex,
        "by": league.by,
        "games": sum(2 * pairing.results.total() for pairing in league.pairings.values()),
        "played": 2 * league.pairs_played,
        "standings": standings,
        "crosstable": [
            [None if a == b else _summary(against[a, b], bounds) for b in ranked] for a in ranked
        ],
    }


def _summary(matches: Counter[Outcome], bounds: Bounds) -> dict[str, float]:
    counts = list(matches.values())
    return {
        "games": matches.total(),
        "score": fmean([match.won for match in matches], counts),
        "mean_score": fmean([match.counted(bounds)[0] for match in matches], counts),
        "lead": fmean([match.lead(bounds) for match in matches], counts),
    }


def heading(facts: dict[str, Any]) -> str:
    kept = facts["games"] - facts["played"]
    earlier = f" ({kept:,} from earlier runs)" if kept else ""
    return (
        f"{len(facts['standings'])} bots, {facts['games']:,} matches of {facts['game']}{earlier}, "
        f"by {facts['by']}, seed {facts['seed']}"
    )


def standings_table(facts: dict[str, Any]) -> Table:
    rows, form = facts["standings"], _form(facts)
    shown = [column for column in COLUMNS if column.is_shown(rows)]
    unit = "Elo" if facts["by"] == "wins" else "Strength"
    headings = ["Rank", "Bot", unit, f"{CONFIDENCE:.0%} interval", "Above next", "Matches", "Won"]
    return [*headings, "Mean score", *(column.heading for column in shown)], [
        [
            str(row["rank"]),
            row["name"],
            f"{row['strength']:{form}}",
            f"{row['interval'][0]:{form}} to {row['interval'][1]:{form}}",
            "" if row["above_next"] is None else f"{row['above_next']:.0%}",
            f"{row['games']:,}",
            f"{row['score']:.1%}",
            f"{row['mean_score']:z.2f}",
            *(column.cell(row) for column in shown),
        ]
        for row in rows
    ]


def footnotes(facts: dict[str, Any]) -> list[str]:
    return [
        f"The tokens of {row['name']} are estimated, since its endpoint does not count them all."
        for row in facts["standings"]
        if row["counts"].get("estimated")
    ]


def crosstable(facts: dict[str, Any]) -> Table:
    """Each row's result against each column, with the number of matches."""
    key, form = ("score", ".0%") if facts["by"] == "wins" else ("lead", _form(facts))
    rows = facts["standings"]
    return ["", "Against", *(str(row["rank"]) for row in rows)], [
        [
            str(row["rank"]),
            row["name"],
            *(f"{cell[key]:{form}} ({cell['games']:,})" if cell else "-" for cell in cells),
        ]
        for row, cells in zip(rows, facts["crosstable"], strict=True)
    ]


def _form(facts: dict[str, Any]) -> str:
    digits = max(decimals_for(row["interval"]) for row in facts["standings"])
    return "+z.0f" if facts["by"] == "wins" else f"+z.{digits}f"
