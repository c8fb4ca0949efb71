import csv
import io
import json
import re

import pytest

from tests.harness import ADMIN_TOKEN, FOGLINE, ROOT, Process, fogline
from tests.server.contests.tournament.support import names

pytestmark = pytest.mark.slow

TELLTALE = """
import os
from fogline_client import Bot

print("pid", os.getpid(), [key for key in os.environ if "FOGLINE" in key], flush=True)

class Telltale(Bot):
    def act(self, turn):
        return 1
"""


def test_the_example_contest_plays_to_its_standings(server, tmp_path):
    file, site = ROOT / "examples" / "contest" / "contest.toml", ("--server", server.url)
    run = fogline("tournament", "run", file, *site, "--logs", tmp_path, admin_token=ADMIN_TOKEN)
    assert run.returncode == 0, run.stderr
    assert "Finished: 10 of 10 matches decided." in run.stdout
    assert re.search(r"\n\d +Relic Seeker ", run.stdout)

    status = json.loads(fogline("tournament", "status", "--json", *site).stdout)
    assert {cause for row in status["standings"] for cause in row["causes"]} == {"played_out"}
    export = fogline("tournament", "export", status["id"], *site).stdout.removeprefix("\ufeff")
    exported = [row["name"] for row in csv.DictReader(io.StringIO(export))]
    assert exported == [row["name"] for row in status["standings"]]


def test_local_bots_get_no_token_and_remote_ones_are_handed_theirs(server, tmp_path):
    local, broken, remote = names(3)
    (tmp_path / "good.py").write_text(TELLTALE)
    (tmp_path / "broken.py").write_text("raise SystemExit('no model file')")
    roster = f"name,bot\n{local},good.py\n{broken},broken.py\n{remote},\n"
    (tmp_path / "roster.csv").write_text(roster, encoding="utf-8")
    (tmp_path / "cup.toml").write_text('game = "pennies"\nseats = 2\nroster = "roster.csv"')
    site, tokens = ("--server", server.url), tmp_path / "tokens.csv"
    command = [*FOGLINE, "tournament", "run", tmp_path / "cup.toml", *site]
    command += ["--tokens", tokens, "--logs", tmp_path]
    with Process(command, tmp_path / "run.log", admin_token=ADMIN_TOKEN) as run:
        contest = {"id": run.wait_for(r"Created (\w+)")}
        assert "no model file" in run.wait_for(r"(?s)is withdrawn:(.*)\n")
        (handed,) = csv.DictReader(io.StringIO(tokens.read_text(encoding="utf-8-sig")))
        assert handed["name"] == remote
        joining = ("bot", "house:random", "--tournament", contest["id"], *site)
        entrant = fogline(*joining, token=handed["token"])
        assert run.popen.wait(60) == 0, run.output
    assert "Entry check passed" in entrant.stdout + entrant.stderr
    assert "Finished: 1 of 1 matches decided." in run.output
    told = (tmp_path / f"{local}.log").read_text(encoding="utf-8")
    pid = re.search(r"pid (\d+) \[\]", told)[1]
    assert int(pid) != run.popen.pid
