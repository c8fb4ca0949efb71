"""How two bots fare in each of a game's roles, or in each seat if it names none."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import Any

from fogline_engines import Standing
from fogline_server.duels.outcomes import share_won
from fogline_server.duels.statistics import mean_interval, mean_score, score_interval


class RoleResults:
    def __init__(self, names: Callable[[Sequence[int]], Sequence[str]] | None = None) -> None:
        self._names = names
        #: By role and bot: in how many matches it had each share of wins, and each score.
        self._won: defaultdict[tuple[str, int], Counter[float]] = defaultdict(Counter)
        self._scores: defaultdict[tuple[str, int], Counter[float]] = defaultdict(Counter)

    def add(self, standing: Standing, lineup: Sequence[int]) -> None:
        seats = range(len(lineup))
        roles = self._names(standing.sides) if self._names else [f"seat {n}" for n in seats]
        holders = defaultdict(list)
        for seat in seats:
            holders[roles[seat], lineup[seat]].append(seat)
        for key, own in holders.items():
            others = [seat for seat in seats if seat not in own]
            self._won[key][share_won(standing, own, others)] += 1
            self._scores[key][fmean([standing.scores[seat] for seat in own])] += 1

    def report(self) -> list[dict[str, Any]]:
        """The first bot's results in each role, with the second's means in that role."""
        seen = [score for scores in self._scores.values() for score in scores]
        rows = []
        for role in [role for role, who in self._won if who == 0]:
            won, scores = self._won[role, 0], self._scores[role, 0]
            rival_won, rival_scores = self._won.get((role, 1)), self._scores.get((role, 1))
            rows.append(
                {
                    "role": role,
                    "games": won.total(),
                    "score": mean_score(won),
                    "score_interval": score_interval(won),
                    "mean_score": mean_score(scores),
                    "mean_score_interval": mean_interval(scores, min(seen), max(seen)),
                    "rival_score": mean_score(rival_won) if rival_won else None,
                    "rival_mean_score": mean_score(rival_scores) if rival_scores else None,
                }
            )
        return sorted(rows, key=lambda row: (len(row["role"]), row["role"]))

    def are_unequal(self, rows: Sequence[dict[str, Any]]) -> bool:
        """Whether the game says so, or two seats' intervals do not even overlap."""
        return bool(self._names) or any(
            max(row[key][0] for row in rows) > min(row[key][1] for row in rows)
            for key in ("score_interval", "mean_score_interval")
        )
