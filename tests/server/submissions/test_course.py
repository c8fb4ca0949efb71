"""A course, from its class list to its grades."""

import csv
import io
import zipfile
from contextlib import ExitStack

import pytest

from tests.harness import ADMIN_TOKEN, Person, fogline
from tests.polling import eventually
from tests.server.runners.support import exported
from tests.server.submissions.support import (
    Author,
    bot_source,
    in_seconds,
    put,
    set_policy,
    start_runner,
    zipped,
)
from tests.services import cluster

ROSTER = """Team,Name,Email,Student ID
Owls,Zoë Müller,zoe@example.edu,1001
Owls,Sam O'Neil,sam@example.edu,1002
Foxes,Ada Obi,ada@example.edu,1003
Moles,Li Wei,li@example.edu,1004
Sloths,Max Berg,max@example.edu,1005
Bats,Eva Lind,eva@example.edu,1006
"""
pytestmark = pytest.mark.slow

BROKEN = b"import no_such_library\n"


@pytest.fixture(params=["sqlite", "cluster"])
def site(request, new_site, tmp_path):
    with ExitStack() as stack:
        if request.param == "sqlite":
            nodes = [new_site()]
        else:
            postgres = request.getfixturevalue("postgres")
            # The first node hosts nothing, so that its runner's messages cross NATS.
            nodes, _ = stack.enter_context(cluster(tmp_path, postgres, 0, 2000))
        nodes[0].runners = [stack.enter_context(start_runner(node)) for node in nodes]
        yield nodes[0]
        for runner in nodes[0].runners:
            assert runner.stop() == 0 and "Traceback" not in runner.output, runner.output


def create(site, name, deadline):
    settings = {"game": "pennies", "seats": 2, "config": {"rounds": 3}, "deadline": deadline}
    made = site.post("/tournaments", ADMIN_TOKEN, name=name, **settings)["id"]
    entered = site.request("POST", f"/tournaments/{made}/roster", ADMIN_TOKEN, content=ROSTER)
    return made, table(entered.raise_for_status().json()["tokens_csv"])


def table(text):
    return list(csv.DictReader(io.StringIO(text.lstrip("\ufeff"))))


def signed_in(site, row):
    chosen = {"secret": row["link"].rpartition("/")[2], "password": "a long password"}
    return Author(
        site, row["name"], Person.of(site.request("POST", "/password-links/use", json=chosen))
    )


def test_a_course_runs_from_its_roster_to_its_grades(site, tmp_path):
    set_policy(site, who="entrants", ladder_pace=0)
    practice, mailing = create(site, "Practice", in_seconds(3600))
    assert [row["email"] for row in mailing[:2]] == ["zoe@example.edu", "sam@example.edu"]
    zoe, sam, ada, li, max_, _ = (signed_in(site, row) for row in mailing)
    assert Author(site).upload().status_code == 403

    # Good, replaced by a team-mate, and broken. The Bats never hand anything in.
    assert zoe.checked(zoe.submit(bot_source("print('first')")))["status"] == "passed"
    second = zipped({"owls/bot.py": bot_source("print('second')")})
    assert sam.checked(sam.submit(second, filename="owls.zip"))["active"]
    (tmp_path / "foxes.py").write_bytes(bot_source("return 0"))
    command = ["submit", tmp_path / "foxes.py", "--game", "pennies", "--server", site.url]
    assert fogline(*command, token=mailing[2]["token"]).returncode == 0
    assert not ada.checked(ada.submit(BROKEN))["active"]
    assert "no_such_library" in li.checked(li.submit(BROKEN))["message"]
    assert site.request("GET", "/bots/Owls/submissions/2/file", ada.token).status_code == 403

    # The practice ladder plays, and either member reads what their bot printed.
    set_policy(site, ladder_pace=None)
    eventually(lambda: zoe.get("/submissions/2")["rating"] and ada.get("/submissions/1")["rating"])
    set_policy(site, ladder_pace=0)
    played = [m for m in zoe.get("/matches")["matches"] if m["purpose"] == "ladder"][-1]
    assert "second" in zoe.logs(played["match_id"])[0]["log"]
    assert "second" not in str(ada.logs(played["match_id"]))

    # The final has the same teams, who need no new token or link.
    site.post(f"/tournaments/{practice}/cancel", ADMIN_TOKEN)
    final, again = create(site, "Final", in_seconds(3600))
    assert [(row["name"], row["token"], row["link"]) for row in again] == [
        (row["name"], "", "") for row in mailing
    ]
    path = f"/tournaments/{final}"
    put(site, f"{path}/entrants/Sloths/extension", until=in_seconds(7200))
    put(site, f"{path}/deadline", deadline=in_seconds(0))
    late = zoe.upload(bot_source("print('late')"), tournament=final)
    assert late.status_code == 409 and "too late" in late.text
    assert zoe.checked(zoe.submit(bot_source("print('late')")))["active"]
    assert max_.checked(max_.submit(tournament=final))["status"] == "passed"
    shown = [site.get(path, who.token)["entrants"][3]["extension"] for who in (max_, zoe)]
    assert (site.get(path)["status"], bool(shown[0]), shown[1]) == ("scheduled", True, None)
    put(site, f"{path}/entrants/Sloths/extension", until=in_seconds(0))
    eventually(lambda: site.get(path)["status"] == "finished")

    grades = {row["student_id"]: row for row in exported(site, final)}
    assert {key: (r["name"], r["versions"], r["played"]) for key, r in grades.items()} == {
        "1001": ("Owls", "#2", "2"),
        "1002": ("Owls", "#2", "2"),
        "1003": ("Foxes", "#1", "2"),
        "1004": ("Moles", "", "0"),
        "1005": ("Sloths", "#1", "2"),
        "1006": ("Bats", "", "0"),
    }
    assert grades["1004"]["left_out"] == "no submission passed the entry check (crashed)"
    assert grades["1006"]["left_out"] == "nothing was handed in by the deadline"
    assert "example.edu" not in str(exported(site, final, token=zoe.token))
    last = zoe.get("/matches")["matches"][0]
    assert last["purpose"] == "tournament" and "second" in zoe.logs(last["match_id"])[0]["log"]

    download = site.request("GET", f"{path}/hand-ins", ADMIN_TOKEN).content
    with zipfile.ZipFile(io.BytesIO(download)) as archive:
        index = table(archive.read("hand-ins.csv").decode())
        files = ["Owls/owls.zip", "Foxes/foxes.py", "", "Sloths/bot.py", ""]
        assert [row["file"] for row in index] == files and archive.read(files[0]) == second
    assert index[0]["sha256"] == zoe.get("/submissions/2")["hash"]
