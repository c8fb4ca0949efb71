"""The roster and tournament file as people save them, and CSV as a spreadsheet opens it."""

import csv
import io
import re

import pytest

from fogline_server.contests.local.file import read_tournament_file
from fogline_server.contests.tournament.results.export import to_csv
from fogline_server.contests.tournament.roster import read_roster
from fogline_server.errors import BadInput, Refusal


@pytest.mark.parametrize(
    "saved",
    [
        "name,kind\nZoë,bot\n李 雷,person\n",
        "\ufeffName;KIND\r\nZoë;Bot\r\n李 雷;Person\r\n",
        "Class 7, spring;;\n;;\nEmail;Name;Kind\na@b;Zoë;bot\n;;\n\n; 李\u00a0雷 ;human\n;;\n",
        'sep=,\r"name","kind"\r"Zoe\u0308", "bot"\rname,kind\r李 雷,person',
        "name\tkind\t\nZoë\tbot\t\n李 雷\tperson\t\n",
    ],
)
def test_a_roster_loads_however_it_was_saved(saved):
    entries = read_roster(saved.encode())
    assert [(entry.name, entry.kind) for entry in entries] == [("Zoë", "bot"), ("李 雷", "person")]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"name\nAda\n\nada\n", "row 4: the name 'ada' is also in row 2"),
        (b"name\nAda\nZo\xeb\n", 'row 3 is not UTF-8; save as "CSV UTF-8"'),
        (b"Ada\nBob\n", "no row is a header with a column called name"),
        (b"name,email\n,a@b\n", "row 2: the name is missing"),
        (b"name\nLovelace, Ada\n", "row 2 has more cells than the header"),
        (b"name,kind\nAda,cat\n", "row 2: the kind is bot or person, not 'cat'"),
        (b'name\nAda\n"Bob\nCy\n', "row 3 is not CSV"),
        (b"name\n=1+1\n", "row 2: '=1+1': "),
        (
            b"name\n" + b"".join(b"n%d\n" % n for n in range(300)),
            "row 258: a tournament has at most",
        ),
    ],
    ids=range(9),
)
def test_a_bad_roster_is_refused_with_its_row_and_cause(saved, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        read_roster(saved)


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
