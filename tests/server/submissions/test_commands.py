"""A course from the terminal alone. The runner is scripted."""

import json
import re
import sqlite3
import zipfile

import pytest

from tests.harness import ADMIN_TOKEN, fogline
from tests.polling import eventually
from tests.server.submissions.support import Author, ScriptedRunner, bot_source, set_policy

pytestmark = pytest.mark.slow


@pytest.fixture
def site(new_site):
    return new_site()


@pytest.fixture
def run(site, tmp_path):
    def run(*words, token=None, fails=False):
        who = {"token": token} if token else {"admin_token": ADMIN_TOKEN}
        done = fogline(*words, "--server", site.url, cwd=tmp_path, **who)
        assert done.returncode == fails and "Traceback" not in done.stderr, done.stderr
        return done.stderr if fails else done.stdout

    return run


async def test_an_author_manages_submissions_and_reads_logs(site, run, tmp_path):
    set_policy(site, ladder_pace=0)
    runner, author = ScriptedRunner(site), Author(site)
    author.submit(b"# first", note="old \x1b[2J")
    await runner.play(check := runner.next_match(), log=b"thinking\x1b[2J\r\nseat ")
    await runner.let_pass(author)

    def own(*words, **options):
        return run("submissions", *words, token=author.token, **options)

    assert re.search(r"\n2 +pennies .* passed, active.*\n1 .* old \\x1b", own("list"))
    assert "submission 1 is active: on the ladder" in own("activate", "#1")
    assert "off the ladder, open to anyone" in own("set", "pennies", "--no-ladder", "--open")
    assert f"submissions log {check['match']}" in own("show", 1)
    assert re.search(rf"{check['match']} .* 1 +check +house:random", own("matches"))
    log = own("log", f"{site.url}/#/matches/{check['match']}")
    assert log.endswith("thinking\\x1b[2J\nseat 0\n")
    assert run("submissions", "log", check["match"], "--bot", author.name) == log
    stranger = Author(site).token
    assert "no submission" in run("submissions", "log", check["match"], token=stranger, fails=True)

    own("download", 1)
    assert "there is already a bot.py" in own("download", 2, fails=True)
    assert (tmp_path / "bot.py").read_bytes() == b"# first"
    assert "make another active first" in own("delete", 1, fails=True)
    own("delete", 2)
    assert "was deleted" in own("download", 2, "-o", "bot.py", fails=True)
    assert (tmp_path / "bot.py").read_bytes() == b"# first"


def test_the_organizer_manages_runners_and_the_policy(site, run):
    assert "uploads are off" in run("runners", "list")
    token = re.search(r"FOGLINE_TOKEN=(\S+)", run("runners", "add", "lab"))[1]
    assert "No runner is connected" in run("uploads", token="none")
    runner, author = ScriptedRunner(site, token=token), Author(site)
    changed = run("uploads", "--who", "nobody", "--allow", author.name, "--ladder-pace", "none")
    assert f"Nobody may upload; allowed in any case: {author.name}." in changed
    assert "as fast as the slots allow" in changed
    runner.work()
    assert [author.submit(), author.submit()] == [1, 2]
    match = runner.next_match()["match"]
    assert re.search(rf"(?s)lab +1 +1 +1\n.*{match} +check.*checks: 1;", run("runners", "list"))
    assert json.loads(run("uploads", "--disallow", author.name.upper(), "--json"))["allowed"] == []
    run("runners", "remove", "LAB")
    assert runner.request("GET", "/work").status_code == 401


async def test_a_tournament_with_a_deadline(site, run, tmp_path):
    set_policy(site, ladder_pace=0)
    authors = [Author(site) for _ in range(3)]
    entrants = "".join(f'[[entrants]]\nname = "{each.name}"\n' for each in authors)
    file = f'game = "pennies"\nseats = 2\ndeadline = 2131-05-04T19:00:00Z\n{entrants}'
    (tmp_path / "cup.toml").write_text(file)
    made = run("tournament", "run", "cup.toml", "--no-wait")
    cup = re.search(r"fogline submit PATH --tournament (\w+)", made)[1]
    assert "Uploads are off" in made and "0 of 3 have handed in" in made
    connecting = ("bot", "house:random", "--tournament", cup)
    assert "Hand it in: fogline submit" in run(*connecting, token=authors[0].token, fails=True)
    runner = ScriptedRunner(site)
    for author in authors[:2]:
        await runner.let_pass(author)

    def own(name):
        return next(
            e for e in site.get(f"/tournaments/{cup}", ADMIN_TOKEN)["entrants"] if e["name"] == name
        )

    late = authors[2].name
    run("tournament", "extend", cup, late, "+2d")
    assert own(late)["extension"] == "2131-05-06T19:00:00Z"
    assert f"{late} has until 2131-05-0" in run("tournament", "status")
    run("tournament", "extend", cup, late, "none")
    assert "is in the past" in run("tournament", "deadline", cup, "2001-05-04", "9:00", fails=True)
    run("tournament", "deadline", cup, "now")
    await runner.play(runner.next_match())
    eventually(lambda: site.get(f"/tournaments/{cup}")["status"] == "finished")
    cause = "nothing was handed in by the deadline"
    assert f"\n3  {late} took no part: {cause}.\n" in run("tournament", "status")
    listed = run("tournament", "hand-ins", cup, "-o", "all.zip")
    assert re.search(rf"{authors[0].name} +1 .* frozen\n.*\n{late} +{cause}\nWrote 2 ", listed)
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert archive.read(f"{authors[1].name}/bot.py") == bot_source()


def test_a_restart_forgets_an_upload_that_it_cut_short(site):
    """Or it would hold up a deadline, and count against its bot's limits."""
    site.post("/runners", ADMIN_TOKEN, name="away")
    author = Author(site)
    assert [author.submit(), author.submit(b"# cut short")] == [1, 2]
    site.kill()
    with sqlite3.connect(site.folder / "data/fogline.db") as database:
        database.execute("UPDATE submissions SET status = 'storing' WHERE number = 2")
    site.start()
    eventually(
        lambda: [each["number"] for each in author.get("/submissions")["submissions"]] == [1]
    )
