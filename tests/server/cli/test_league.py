"""`fogline league`, as typed."""

import json

import pytest

from tests.harness import fogline
from tests.server.runners.support import write_bot

PENNIES = "league", "pennies", "--set=rounds=1", "--games=12"


def test_a_league_ranks_its_bots_and_remembers_them(tmp_path):
    write_bot(tmp_path / "v1.py", "print('thinking')")
    bots = "v1.py", "house:random", "house:random"
    first = fogline(*PENNIES, *bots, "--keep=kept", "--json", "--jobs=2", cwd=tmp_path)
    facts = json.loads(first.stdout)
    assert {row["name"] for row in facts["standings"]} == {"v1", "house:random", "house:random#2"}
    assert all(r["interval"][0] < r["strength"] < r["interval"][1] for r in facts["standings"])
    assert (facts["games"], facts["finished"]) == (12, True)
    (tmp_path / "v1.py").rename(tmp_path / "renamed.py")
    again = fogline(*PENNIES, "renamed.py", *bots[1:], "--keep=kept", cwd=tmp_path)
    assert "12 matches of pennies (12 from earlier runs)" in again.stdout
    assert "renamed" in again.stdout and again.stderr == ""


@pytest.mark.slow
@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["house:random"], "takes 2 to 64 bots"),
        (["house:random"] * 5, "must be 20 or more"),
        (["house:random", "house:best"], "no house bot 'best'"),
        (["house:random", "gone.py"], "there is no file gone.py"),
    ],
)
def test_bad_terms_are_named(arguments, cause, tmp_path):
    run = fogline(*PENNIES, *arguments, cwd=tmp_path)
    assert run.returncode == 1 and cause in run.stderr
