"""Standings and results as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from fogline_server.contests.tournament.model import Cause, Failure, Tournament
from fogline_server.contests.tournament.results.standings import AgainstBaseline, Standings

_CAUSES: tuple[Cause, ...] = ("played_out", "time", "resigned", "absent", "withdrawn")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def to_csv(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_cell, row) for row in rows)
    return text.getvalue().encode("utf-8-sig")  # without the mark, Excel misreads other scripts


def _cell(value: object) -> object:
    if isinstance(value, float):
        return int(value) if value.is_integer() else round(value, 6)
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS)
    return f"'{value}" if is_formula else value


def standings_rows(
    tournament: Tournament, table: Standings, *, for_organizer: bool = False
) -> Iterator[Sequence[object]]:
    failures = _failures_by_name(tournament)

    def verdict_cells(name: str) -> list[object]:
        own = failures.get(name, [])
        counts = Counter(failure.verdict for failure in own)
        detail = own[-1].shown(to_organizer=for_organizer).detail if own else ""
        return ["; ".join(f"{verdict} ({n})" for verdict, n in counts.items()), detail]

    plain = ["points", "played", "wins", "draws", "losses", "byes", "seed", "withdrawn"]
    others = [column for column in plain if column not in table.ranking]
    lost = [f"lost_{cause}" for cause in _CAUSES]
    strength = ["elo", "elo_low", "elo_high", "best_rank", "worst_rank"]
    header = ["rank", "name", *table.ranking, *others, *lost, *strength, "versions"]
    settings = tournament.settings
    extra = [*["reached"] * bool(settings.knockout_stage), *["group"] * (settings.groups > 1)]
    against = [(name, fact) for name in table.baselines for fact in AgainstBaseline.model_fields]
    header += ["verdicts", "detail", "left_out", "disqualified", "lost_disqualified", *extra]
    yield [*header, *(f"{fact}{'_vs' * (fact != 'beats')}_{name}" for name, fact in against)]
    for row in table.standings:
        yield [
            row.rank,
            row.name,
            *row.terms.values(),
            *(getattr(row, column) for column in others),
            *(row.causes.get(cause, 0) for cause in _CAUSES),
            *(astuple(row.strength) if row.strength else [None] * len(strength)),
            "; ".join(row.versions),
            *verdict_cells(row.name),
            row.left_out,
            row.disqualified,
            row.causes.get("disqualified", 0),
            *(getattr(row, column) for column in extra),
            *(getattr(row.baselines[name], fact) for name, fact in against),
        ]


def _failures_by_name(tournament: Tournament) -> dict[str, list[Failure]]:
    found = {e.name: [e.failure] for e in tournament.entrants if e.failure}
    for pairing in tournament.pairings:
        for number, failure in zip(pairing.seats, pairing.failures, strict=False):
            if failure:
                found.setdefault(tournament.entrants[number].name, []).append(failure)
    return found


def results_rows(
    tournament: Tournament, *, for_organizer: bool = False
) -> Iterator[Sequence[object]]:
    seats = range(tournament.settings.table_size)
    columns = ("name", "points", "score", "cause", "version")
    by_seat = [f"{column}_{seat}" for seat in seats for column in columns]
    verdicts = [f"{column}_{seat}" for seat in seats for column in ("verdict", "detail")]
    place = ["pairing", "round", "table", "leg", "status", "match"]
    yield [*place, *by_seat, *verdicts, "stage", "reason"]
    for each in tournament.pairings:
        names = [tournament.entrants[number].name for number in each.seats]
        scores = each.scores if each.result else ()
        lists: list[Sequence[object]] = [
            names,
            each.points or (),
            scores,
            each.causes,
            each.versions,
        ]
        cells = [values[seat] if seat < len(values) else None for seat in seats for values in lists]
        for failure in each.failures or [None] * len(seats):
            cells += astuple(failure.shown(to_organizer=for_organizer)) if failure else [None] * 2
        cells += [each.stage, "; ".join(correction.reason for correction in each.corrections)]
        yield [each.number, each.round, each.table, each.leg, each.status, each.match, *cells]
