"""Standings and results as CSV that is safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple

from fogline_server.contests.tournament.model import Cause, Tournament
from fogline_server.contests.tournament.results.standings import Standings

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


def standings_rows(table: Standings) -> Iterator[Sequence[object]]:
    plain = ["points", "played", "wins", "draws", "losses", "byes", "seed", "withdrawn"]
    others = [column for column in plain if column not in table.ranking]
    lost = [f"lost_{cause}" for cause in _CAUSES]
    strength = ["elo", "elo_low", "elo_high", "best_rank", "worst_rank"]
    yield ["rank", "name", *table.ranking, *others, *lost, *strength, "versions"]
    for row in table.standings:
        yield [
            row.rank,
            row.name,
            *row.terms.values(),
            *(getattr(row, column) for column in others),
            *(row.causes.get(cause, 0) for cause in _CAUSES),
            *(astuple(row.strength) if row.strength else [None] * len(strength)),
            "; ".join(row.versions),
        ]


def results_rows(tournament: Tournament) -> Iterator[Sequence[object]]:
    seats = range(tournament.settings.table_size)
    columns = ("name", "points", "score", "cause", "version")
    by_seat = [f"{column}_{seat}" for seat in seats for column in columns]
    yield ["pairing", "round", "table", "leg", "status", "match", *by_seat]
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
        yield [each.number, each.round, each.table, each.leg, each.status, each.match, *cells]
