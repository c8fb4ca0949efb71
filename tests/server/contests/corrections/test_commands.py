"""A lecturer mends a tournament by command, with the usual mistakes."""

import os
import pty
import re
import subprocess

import pytest

from tests.harness import ADMIN_TOKEN, FOGLINE, environment
from tests.server.contests.roster.support import rows_of
from tests.server.contests.tournament.support import finished
from tests.server.maintenance.support import command

pytestmark = pytest.mark.slow

#: Stage's greedy bot beats its idle one. The heuristic one draws about one match in sixty.
ROSTER = """name,kind,bot
Dora,,house:greedy
Eve,,house:idle
Fay,,house:idle
Gus,,house:idle
Lazy,Baseline,house:idle
"""
SETTINGS = 'name = "Cup"\ngame = "STAGE"\nroster = "roster.csv"\nstart = "Manual"\n'


class Lecturer:
    def __init__(self, server, folder, settings=""):
        self.server, self.file, self.roster = server, folder / "cup.toml", folder / "roster.csv"
        self.file.write_text(SETTINGS + settings)
        self.roster.write_text(ROSTER)
        self.id = re.search(r"Created (\w+)", self.run())[1]

    def run(self, *flags, code=0):
        return command(self.server, "tournament", "run", self.file, "--no-wait", *flags, code=code)

    def do(self, verb, *arguments, code=0):
        return command(self.server, "tournament", verb, self.id, *arguments, code=code)

    def entrants(self):
        return [each["name"] for each in self.server.get(f"/tournaments/{self.id}")["entrants"]]

    def finish(self):
        finished(self.server, {"id": self.id})

    def grades(self):
        return {row["name"]: row for row in rows_of(self.do("export"))}

    def at_a_terminal(self, typed, *arguments):
        """Gives the exit status and all that it printed."""
        line = [*FOGLINE, "tournament", *map(str, arguments), "--server", self.server.url]
        ours, theirs = pty.openpty()
        os.write(ours, typed.encode())
        env = environment(admin_token=ADMIN_TOKEN)
        streams = {"stdin": theirs, "stdout": theirs, "stderr": subprocess.PIPE}
        done = subprocess.run(line, env=env, text=True, timeout=60, check=False, **streams)
        os.close(theirs)
        os.close(ours)
        return done.returncode, done.stderr


def test_a_changed_file_is_applied_until_the_start_and_then_refused(own_server, tmp_path):
    cup = Lecturer(own_server, tmp_path)
    assert "differs" not in cup.run()
    cup.file.write_text(SETTINGS + "games = 2\n")
    cup.roster.write_text(ROSTER.replace("Gus,,house:idle", "Zoë,,"))
    tokens = tmp_path / "tokens.csv"
    tokens.write_text("those of the first run")
    printed = cup.run("--tokens", tokens)
    assert "games changes from 1 to 2." in printed and "still entered: Gus." in printed
    (handed,) = rows_of((tmp_path / "tokens-2.csv").read_text(encoding="utf-8"))
    assert tokens.read_text() == "those of the first run"
    assert "Removing those that the file does not list: Gus." in cup.run("--yes")

    assert "one of the names" in cup.do("set", "gracetime=5", code=1)
    assert "best_of is for knockout" in cup.do("set", "best_of=3", code=1)
    assert "is in the past" in cup.do("set", "start=2020-01-01 10:00", "--dry-run")
    cup.do("set", "GRACE_S=3600")
    cup.do("add", "Hal", "--bot", "house:idle")
    cup.do("rename", "zoë", "Zoë O'Neil")
    cup.do("remove", "Fay")
    assert "remove Eve instead" in cup.do("disqualify", "Eve", "--reason", "Late.", code=1)
    own_server.restart()
    assert cup.entrants() == ["Dora", "Eve", "Zoë O'Neil", "Lazy", "Hal"]
    assert own_server.get("/me", handed["token"])["name"] == "Zoë O'Neil"

    assert "Warning: Nobody is connected." in cup.do("start")
    cup.file.write_text(SETTINGS + "games = 4\n")
    printed = cup.run(code=1)
    assert "games changes from 2 to 4." in printed and "--keep" in printed
    assert "Carrying on" in cup.run("--keep")
    cup.do("add", "Ida", "--bot", "house:idle")
    cup.do("withdraw", "Zoë O'Neil")
    cup.finish()
    assert {row["played"] for row in cup.grades().values()} == {"8"}

    status, printed = cup.at_a_terminal("", "run", cup.file, "--no-wait")
    assert status == 1 and "add --again" in printed
    assert len(own_server.get("/tournaments")["tournaments"]) == 1
    assert "Warning: Cup was already played to its end" in cup.run()
    assert len(own_server.get("/tournaments")["tournaments"]) == 2


def test_stages_are_played_graded_and_appealed(own_server, tmp_path):
    cup = Lecturer(own_server, tmp_path, "groups = 2\nknockout_of = 2\nbest_of = 3\n")
    cup.do("start")
    cup.finish()
    printed = cup.do("status")
    assert "Group 2" in printed and re.search(r"\n1 +Dora +Champion ", printed)
    assert re.search(r"Final: Dora beat \w+ \(best of 3\)\. Won 2 to 0\.", printed)
    grades = cup.grades()
    assert grades.keys() == {"Dora", "Eve", "Fay", "Gus"}
    assert (grades["Dora"]["wins_vs_Lazy"], grades["Dora"]["beats_Lazy"]) == ("2", "True")

    number = re.search(r"\n *(\d+) +1 +(Dora, Gus|Gus, Dora) +played", cup.do("pairings"))[1]
    assert "no pairing 99" in cup.do("void", 99, code=1)
    assert "--reason" in cup.do("replay", number, code=1)
    assert "The knockout waits for it." in cup.do("replay", number, "--dry-run")
    status, printed = cup.at_a_terminal("n\n", "void", cup.id, number, "--reason", "A slip.")
    assert status == 1 and "nothing is changed" in printed
    assert cup.grades() == grades

    cup.do("replay", number, "--reason", "A power cut.")
    own_server.kill()
    own_server.start()
    cup.finish()
    assert cup.grades()["Dora"]["reached"] == "Champion"
    assert "becomes the champion" in cup.do("disqualify", "dora", "--reason", "=Copied.")
    own_server.restart()
    printed = cup.do("status")
    assert "A power cut." in printed and "Disqualified Dora: =Copied." in printed
    dora = cup.grades()["Dora"]
    assert (dora["rank"], dora["disqualified"], dora["beats_Lazy"]) == ("4", "True", "False")
    cup.do("reinstate", "Dora")
    assert cup.grades()["Dora"]["rank"] == "1"
    assert re.search("disqualified an entrant.*Dora.*=Copied", command(own_server, "audit"))
    cup.do("void", number, "--reason", "Neither was ready.")
    cup.finish()
    results = rows_of(cup.do("export", "--table", "results"))
    assert results[int(number)]["reason"] == "A power cut.; Neither was ready."
