"""A roster's bytes as rows of cells, from CSV, pasted text or .xlsx."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any, TypeAlias

from fogline_server.errors import Refusal

Rows: TypeAlias = list[list[str]]

MAX_ROSTER_BYTES = 2**20
MAX_UNPACKED_BYTES = 16 * 2**20
MAX_ROWS, MAX_COLUMNS = 10_000, 256
DELIMITERS = "\t,;|"

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_NOT_XLSX = "this is not a workbook that can be read; save it as .xlsx, with no password"


def is_workbook(file: bytes) -> bool:
    return file.startswith((_ZIP, _OLD_EXCEL))


def workbook_rows(file: bytes, is_wanted: Callable[[Rows], object]) -> tuple[Rows, str | None]:
    """The first wanted sheet, from the one that was open, and its title if there are others."""
    from openpyxl import load_workbook  # it takes a quarter of a second

    try:
        unpacked = sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(file)).infolist())
        if unpacked > MAX_UNPACKED_BYTES:
            raise Refusal("bad_request", f"a workbook may unpack to {MAX_UNPACKED_BYTES} bytes")
        with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
            workbook = load_workbook(io.BytesIO(file), read_only=True, data_only=True)
            shown = [each for each in workbook.worksheets if each.sheet_state == "visible"]
            shown.sort(key=lambda each: each is not workbook.active)
            sheet = next((each for each in shown if is_wanted(_sheet_rows(each))), shown[0])
            return _sheet_rows(sheet), sheet.title if len(shown) > 1 else None
    except Refusal:
        raise
    except Exception:  # a damaged file fails in the zip, XML or workbook layer, each its own way
        raise Refusal("bad_request", _NOT_XLSX) from None


def _sheet_rows(sheet: Any) -> Rows:
    sheet.reset_dimensions()  # some programs state them wrongly
    return _bounded(list(map(_text, row[:MAX_COLUMNS])) for row in sheet.iter_rows())


def _text(cell: Any) -> str:
    """As the cell shows it: a student id is often a number, padded with zeros by its format."""
    value = cell.value
    if isinstance(value, int | float) and value == int(value):
        padded = re.fullmatch("0+", cell.number_format or "")
        return str(int(value)).zfill(len(padded[0]) if padded else 0)
    return "" if value is None else str(value)


def decode(file: bytes) -> str:
    try:
        return file.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        row = file.count(b"\n", 0, error.start) + 1
        advice = 'save as "CSV UTF-8", or give the .xlsx itself'
        raise Refusal("bad_request", f"row {row} is not UTF-8; {advice}") from None


def first_rows(text: str, delimiter: str, count: int) -> Rows:
    """Leniently, since the delimiter is only a guess."""
    return _bounded(islice(_split(text, delimiter, strict=False), count))


def text_rows(text: str, delimiter: str | None) -> Rows:
    """With no delimiter there is one column, in which "Müller, Zoë" needs no quotes."""
    if delimiter:
        return _bounded(_split(text, delimiter, strict=True))
    return _bounded(map(_rejoined, _split(text, ",", strict=True, skip_space=False)))


def _rejoined(cells: list[str]) -> list[str]:
    first = cells[:1]
    for at, cell in enumerate(cells[1:], 1):
        if not (cell.startswith(" ") and cell.strip()):
            return [",".join(first), *cells[at:]]
        first.append(cell)
    return [",".join(first)]


def _split(
    text: str, delimiter: str, *, strict: bool, skip_space: bool = True
) -> Iterator[list[str]]:
    lines, row = io.StringIO(text, newline=""), 0
    try:
        reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=skip_space, strict=strict)
        for row, cells in enumerate(reader, 1):  # noqa: B007
            yield cells[:MAX_COLUMNS]
    except csv.Error as error:
        raise Refusal("bad_request", f"row {row + 1} is not CSV: {error}") from None


def _bounded(rows: Iterable[list[str]]) -> Rows:
    """A spreadsheet may save a million empty rows below its last."""
    kept: Rows = []
    for cells in rows:
        stripped = [cell.strip() for cell in cells]
        if len(kept) < MAX_ROWS:
            kept.append(stripped)
        elif any(stripped):
            raise Refusal("bad_request", f"a roster may have {MAX_ROWS} rows")
    return kept
