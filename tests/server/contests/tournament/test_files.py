"""The tournament file as people save it, and CSV as a spreadsheet opens it."""

import csv
import io

import pytest

from fogline_server.contests.local.file import read_tournament_file
from fogline_server.contests.tournament.results.export import to_csv
from fogline_server.errors import BadInput


def test_exported_text_is_never_a_formula():
    file = to_csv([["=1+1", " @x", "-a", "+b", "李", -3, 0.5]])
    (row,) = csv.reader(io.StringIO(file.decode("utf-8-sig")))
    assert row == ["'=1+1", "' @x", "'-a", "'+b", "李", "-3", "0.5"]


@pytest.mark.parametrize(
    ("written", "message"),
    [
        ('game = "chess"', "chess"),
        ('game = "lux"\nformat = "tables"', "with 2 seats the format is round_robin"),
        ('game = "lux"\nbest_of = 3', "best_of is for knockout"),
        ('game = "lux"\nround = 3', "round"),
        ('game = "lux"\nstart = "soon"', "should be when_ready, manual, or a time"),
        ('game = "lux"\nroster = "none.csv"', "cannot read"),
        ('game = "lux"\n[[entrants]]\nname = "a"\nbot = "a.py"', "entrant 1: there is no file"),
        ("game = lux", "line 1"),
    ],
)
def test_a_bad_tournament_file_is_refused_with_the_cause(tmp_path, written, message):
    (tmp_path / "cup.toml").write_text(written)
    with pytest.raises(BadInput) as refusal:
        read_tournament_file(tmp_path / "cup.toml")
    assert message in str(refusal.value)


def test_no_break_spaces_are_spaces_except_in_a_text(tmp_path):
    written = 'game = "pennies"\n name = "A B"\nseats = 4 '.replace(" ", "\xa0")
    (tmp_path / "cup.toml").write_text(written, encoding="utf-8")
    settings = read_tournament_file(tmp_path / "cup.toml").settings
    assert (settings.game, settings.name, settings.seats) == ("pennies", "A\xa0B", 4)
