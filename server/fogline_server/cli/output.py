"""How the command speaks. Names come from users, so nothing here is read as markup."""

import logging
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any, NoReturn

import typer
from pythonjsonlogger.orjson import OrjsonFormatter
from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.table import Table
from rich.text import Text

from fogline_server.text import printable


def say(text: str) -> None:
    print(text, flush=True)


def say_log(text: str) -> None:
    """A bot's output, which must not steer the terminal."""
    say(printable(text.replace("\r\n", "\n").expandtabs().rstrip("\n")))


def local_time(iso: str) -> str:
    return f"{datetime.fromisoformat(iso).astimezone():%Y-%m-%d %H:%M:%S %Z}"


def fail(cause: object) -> NoReturn:
    print(f"error: {printable(str(cause))}", file=sys.stderr)
    raise typer.Exit(1)


@contextmanager
def failing_on(*kinds: type[Exception]) -> Iterator[None]:
    """These errors are the user's to mend, so they get a line and not a traceback."""
    try:
        yield
    except kinds as error:
        fail(error)


def show_log(form: str = "text") -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    if form == "json":
        names = {"levelname": "level", "name": "logger"}
        formatter = OrjsonFormatter([*names, "message"], rename_fields=names, timestamp="time")
        logging.root.handlers[0].setFormatter(formatter)
        logging.captureWarnings(True)
    logging.getLogger("fogline").setLevel(logging.INFO)
    # A line for each match is for a machine to read. People have the web page.
    logging.getLogger("fogline.matches").setLevel("INFO" if form == "json" else "WARNING")


def show_result(players: Sequence[str], result: Mapping[str, Any]) -> None:
    if result["ranks"] is None:
        say("The match was aborted.")
        return
    table = Table("Rank", "Seat", "Player", "Score", "", box=None, pad_edge=False)
    for seat in sorted(range(len(players)), key=result["ranks"].__getitem__):
        cells = (result["ranks"][seat], seat, players[seat], result["scores"][seat])
        forfeit = {None: "", "timeout": "out of time"}.get(result["forfeits"][seat], "resigned")
        table.add_row(*(Text(printable(str(cell))) for cell in cells), forfeit)
    Console().print(table)


def show_table(headings: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    """Nothing is wrapped or cut, since a token or a link must be copied whole."""
    texts = [[printable(str(cell)) for cell in row] for row in (headings, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]
    for row in texts:
        say("  ".join(map(set_cell_size, row, widths)).rstrip())
