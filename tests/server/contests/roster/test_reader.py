"""Rosters as people and course sites save them."""

import io
import re

import pytest

from fogline_server.contests.tournament.roster import read_roster
from fogline_server.errors import Refusal
from tests.harness import ROOT

SAMPLES = ROOT / "tests" / "vectors" / "rosters"
JOSE, ZOE = "José Núñez|jose@example.edu|0012345", "Zoë Müller|zoe@example.edu|0012346"
LI = "Li Wei|li@example.edu|0012347"


def sample(name):
    return (SAMPLES / name).read_bytes()


def teams(file, *choices):
    entries = read_roster(file, *choices).checked()
    return [(e.name, ["|".join(vars(m).values()) for m in e.members]) for e in entries]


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
    entries = read_roster(saved.encode()).checked()
    assert [(entry.name, entry.kind) for entry in entries] == [("Zoë", "bot"), ("李 雷", "person")]


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (b"name\nAda\n\nada\n", "row 4: the name 'ada' is also in row 2"),
        (b"name\nAda\nZo\xeb\n", 'row 3 is not UTF-8; save as "CSV UTF-8", or give the .xlsx'),
        (b"PK\x03\x04 cut short", "save it as .xlsx"),
        (b"team,student\nA,Ada\n,Bob\n", "row 3: 'team' is empty"),
        (
            b"team,student,email\nA,Ada,a@b\nB,Ada,A@b\n",
            "row 3: the address 'A@b' is also in row 2",
        ),
        (b"team,student,email\nA,Ada,none\n", "row 2: 'none' is not one e-mail address"),
        (b"team,student,bot\nA,Ada,a.py\nA,Bob,b.py\n", "row 3: A has another bot in row 2"),
        (b"name,name\nA,B\n", "columns A and B are each the name"),
        (b"", "the roster is empty"),
        (b"team,members\nA," + b"a;" * 50_000, "row 2: a team has at most 20 members"),
        (b"team,student\n" + b"".join(b"A,s%d\n" % n for n in range(21)), "row 22: a team has at"),
        (b"Ada\nBob\n", "no row is a header with a column called name"),
        (b"name,email\n,a@b\n", "row 2: the name is missing"),
        (b"name\nAda,person\n", "row 2 has more cells than the header"),
        (
            b"name,kind\nAda,cat\n",
            "row 2: the kind is one of bot, connected, uploaded, person, baseline, not 'cat'",
        ),
        (b'name\nAda\n"Bob\nCy\n', "row 3 is not CSV"),
        (b"name\n=1+1\n", "row 2: '=1+1': "),
        (
            b"name\n" + b"".join(b"n%d\n" % n for n in range(300)),
            "row 258: a tournament has at most",
        ),
    ],
    ids=range(18),
)
def test_a_bad_roster_is_refused_with_its_row_and_cause(saved, message):
    with pytest.raises(Refusal, match=re.escape(message)):
        read_roster(saved).checked()


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "per-student-team-column.csv": [
            ("Los Búhos", [JOSE, ZOE]),
            ("Null Pointers", [LI, "Anna Berg|anna@example.edu|0012348"]),
        ],
        "team-header.csv": [
            ("Los Búhos", ["José Núñez||", "Zoë Müller||"]),
            ("Null Pointers", ["Li Wei||", "Anna Berg||"]),
        ],
        "team-repeated.csv": [
            ("Los Búhos", ["José Núñez||1", "Zoë Müller||2"]),
            ("Null Pointers", ["Li Wei||3"]),
        ],
        "moodle.csv": [("Los Búhos", [JOSE, ZOE]), ("Null Pointers", [LI])],
        "canvas-gradebook.csv": [
            ("", ["Núñez, José|jose@example.edu|0012345"]),
            ("", ["Müller, Zoë|zoe@example.edu|0012346"]),
        ],
        "canvas-groups.csv": [
            (
                "Los Búhos",
                ["Núñez, José|jose@example.edu|0012345", "Müller, Zoë|zoe@example.edu|0012346"],
            ),
            ("", ["Wei, Li|li@example.edu|0012347"]),
        ],
        "github-classroom.csv": [("", ["José Núñez||0012345"]), ("", ["||0012346"])],
    }.items(),
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_class_list_gives_teams_and_no_real_name_is_public(name, expected):
    assert teams(sample(name)) == expected


@pytest.mark.parametrize(
    "saved",
    [
        "Team,Member 1,Email 1,Member 2,Email 2\nOwls,Ada King,a@x,Bob Ray,b@x",
        "Email 2,Member 2,Member 1,Email 1,Team\nb@x,Bob Ray,Ada King,a@x,Owls",
        "Team,Student,E-mail,Student,E-mail\nOwls,Ada King,a@x,Bob Ray,b@x",
        'Team,Members,Emails\nOwls,"Ada King, Bob Ray",a@x; b@x',
        "Name;Vorname;Mail;Team\nKing;Ada;a@x;Owls\nRay;Bob;b@x;owls",
        "Students\n\nFull name\tEmail\tGroup name\nAda King\ta@x\tOwls\nBob Ray\tb@x\tOwls",
    ],
)
def test_a_team_is_the_same_however_it_is_laid_out(saved):
    assert teams(saved.encode()) == [("Owls", ["Ada King|a@x|", "Bob Ray|b@x|"])]


def test_one_address_for_several_members_is_the_teams():
    by_student = b"team,student,email\nOwls,Ada,jose@example.edu\nOwls,Bob,jose@example.edu"
    for file in (sample("team-header.csv"), by_student):
        team = read_roster(file).checked()[0]
        assert (team.details.email, [m.email for m in team.members]) == (
            "jose@example.edu",
            ["", ""],
        )


def test_names_keep_their_punctuation():
    file = sample("punctuation.csv")
    assert [name for name, _ in teams(file)] == file.decode().splitlines()[1:]
    assert teams(file.replace(b"\n", b",\n")) == teams(file)


def test_names_that_only_look_alike_are_refused_and_those_that_differ_are_not():
    problems = read_roster(sample("lookalike.csv")).problems
    assert problems == ["row 6: the name '\u0410da' looks like 'Ada', which is in row 5"]
    assert not read_roster(
        "name\nTeam 1\nTeam I\nTeam 10\nИван\nИвон\n李雷\n李蕾".encode()
    ).problems


def test_members_need_no_names():
    assert teams(b"Team,Email\nOwls,a@x\nOwls,b@x") == [("Owls", ["|a@x|", "|b@x|"])]


@pytest.mark.parametrize(
    ("file", "asked", "firsts"),
    [
        (
            sample("pasted.tsv"),
            "either 'Name' or 'Team'",
            [("Málaga", ["José Álvarez||"]), ("José Álvarez", [])],
        ),
        (b"Name,Student ID\nAda,7", "real names", [("", ["Ada||7"]), ("Ada", [])]),
        (b"Name,Group\nAda,T1\nBob,T1", "'Group'", [("T1", ["Ada||", "Bob||"]), ("Ada", [])]),
        (b"King, Ada\nBob", "no row is a header", [("King, Ada", []), ("", ["King, Ada||"])]),
    ],
    ids=range(4),
)
def test_an_ambiguous_roster_asks_and_each_answer_settles_it(file, asked, firsts):
    question = read_roster(file).question
    assert asked in question.text
    with pytest.raises(Refusal, match="Choose the columns"):
        teams(file)
    assert [teams(file, answer.columns)[0] for answer in question.answers] == firsts


def test_columns_with_other_headers_are_chosen_by_header_or_letter():
    file, expected = b"Kurs 7\nWer;Mannschaft\nAda;Owls\n", [("Owls", ["Ada||"])]
    assert teams(file, {"wer": "Real name", "Mannschaft": "name"}) == expected
    assert teams(file, {"A": "real_name", "B": "name"}, 2) == expected
    with pytest.raises(Refusal, match="no column 'Teem', only 'Wer', 'Mannschaft'"):
        teams(file, {"Wer": "real_name", "Teem": "name"})


def test_every_bad_row_is_reported_at_once():
    problems = read_roster(b"name,kind\n=1,\nAda,cat\nBob,\nbob,\n,bot\n").problems
    assert sorted(problem.partition(":")[0] for problem in problems) == [
        f"row {n}" for n in (2, 3, 5, 6)
    ]


def test_a_workbook_is_read_as_the_sheet_with_a_header_shows_it():
    from openpyxl import Workbook

    workbook, file = Workbook(), io.BytesIO()
    workbook.active.append(["Read me first"])
    sheet = workbook.create_sheet("Class")
    for row in (["CS 101"], [], ["Matrikelnr", "Name", "Team"], [12345, "Ada", 7], [6.0, "Bob", 7]):
        sheet.append(row)
    sheet["A4"].number_format = "0000000"
    workbook.save(file)
    assert teams(file.getvalue()) == [("7", ["Ada||0012345", "Bob||6"])]
    assert "only the sheet 'Class'" in read_roster(file.getvalue()).notes[0]
