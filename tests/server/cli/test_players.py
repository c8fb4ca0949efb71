"""An organizer's class, by command."""

import json
import re

import pytest

from tests.harness import ADMIN_TOKEN, FOGLINE, ROOT, Process, fogline
from tests.server.contests.roster.support import Course, rows_of, use_link
from tests.server.contests.tournament.support import create

pytestmark = pytest.mark.slow

PASTED = ROOT / "tests" / "vectors" / "rosters" / "pasted.tsv"


@pytest.fixture
def run(own_server):
    def command(*arguments, code=0):
        done = fogline(*arguments, "--server", own_server.url, admin_token=ADMIN_TOKEN)
        assert done.returncode == code, done.stderr
        return done.stdout + done.stderr

    return command


def test_an_ambiguous_roster_is_entered_once_its_columns_are_chosen(own_server, run, tmp_path):
    cup, file = create(own_server, start="manual")["id"], tmp_path / "tokens.csv"
    enter = ("tournament", "enter", cup, PASTED, "--tokens", file)
    assert "--column Team=name --column Name=real_name" in run(*enter, code=1)
    shown = run(*enter, "--column", "Team=name", "--dry-run")
    assert "Read Name as real_name, Kind as kind, Team as name." in shown
    assert re.search(r"row 3 +Köln +bot +Zoë Müller", shown)
    assert not file.exists() and own_server.get(f"/tournaments/{cup}")["entered"] == 0
    assert "Entered 7" in run(*enter, "--column", "Team=name")
    lost = rows_of(file.read_text(encoding="utf-8"))
    assert "cannot create" in run("tournament", "tokens", cup, "--tokens", file, code=1)
    token = re.search(r"Köln +(fog_\w+)", run("tournament", "tokens", cup))[1]
    assert own_server.get("/me", token)["name"] == lost[1]["name"] == "Köln"
    assert run(*enter[:-2], "--column", "Team=name", code=1).count("already entered") == 7


def test_a_tournaments_file_names_its_columns(own_server, run, tmp_path):
    file, tokens = tmp_path / "cup.toml", tmp_path / "tokens.csv"
    file.write_text(f"game = 'lux'\nroster = '{PASTED}'\n")
    advice = re.search(r"columns = .*", run("tournament", "run", file, code=1))[0]
    file.write_text(file.read_text() + advice)
    command = [*FOGLINE, "tournament", "run", file, "--server", own_server.url, "--tokens", tokens]
    with Process(command, tmp_path / "run.log", admin_token=ADMIN_TOKEN) as running:
        running.wait_for(r"(?s)Zoë Müller.*Created.*(Wrote 14)")
    zoe = rows_of(tokens.read_text(encoding="utf-8"))[1]
    assert (zoe["name"], zoe["real_name"]) == ("Köln", "Zoë Müller")
    assert use_link(own_server, zoe["link"]).is_success


def test_each_remedy_has_a_command(own_server, run):
    course = Course(own_server)
    zoe, *_ = course.enter()
    run("players", "rename", course.owls, "Owls")
    token = re.search(r"FOGLINE_TOKEN=(\w+)", run("players", "token", "owls"))[1]
    link = run("players", "reset-password", zoe["account"]).split()[-1]
    assert use_link(own_server, link).is_success
    run("players", "edit", zoe["account"], "--student-id", "42")
    run("players", "remove-member", "Owls", zoe["account"])
    run("players", "add-member", course.nulls, zoe["account"])
    assert "/#/password/" in run("players", "add-member", "Owls", "--real-name", "Late Comer")
    run("players", "suspend", "Owls")
    assert re.search(r"Owls +bot +suspended", run("players", "list"))
    run("players", "reinstate", "Owls")
    assert own_server.get("/me", token)["name"] == "Owls"
    (found,) = json.loads(run("players", "list", "Müller", "--json"))
    assert (found["student_id"], found["bots"]) == ("42", [course.nulls])
    assert "there is no player 'Owl'" in run("players", "suspend", "Owl", code=1)
    assert f"was: {course.owls}" in run("audit", "--player", "Owls")
    assert len(json.loads(run("audit", "--json"))) == 11


def test_one_match_is_aborted_and_then_all_of_a_players(own_server, run):
    name, _ = own_server.register()
    first, *rest = (own_server.start_match("pennies", [name, "house:random"]) for _ in range(3))
    page = f"{own_server.url}/#/matches/{first}?viewer=0"
    assert f"{first} was aborted" in run("abort", page, "--reason", "a test")
    assert own_server.get(f"/matches/{first}")["abort_reason"] == "a test"
    assert "already over" in run("abort", first, "--reason", "again", code=1)
    assert ", ".join(rest) in run("players", "abort", name, "--reason", "too many")
    assert "reason: too many" in run("audit")
