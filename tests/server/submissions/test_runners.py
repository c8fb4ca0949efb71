"""`fogline runner` and `fogline submit`, with real sandboxes."""

import signal
from collections import Counter

import psutil
import pytest

from tests.harness import ADMIN_TOKEN, FOGLINE, ROOT, Process, Server, await_exit, fogline
from tests.polling import eventually
from tests.server.runners.support import needs, write
from tests.server.submissions.support import (
    Author,
    bot_source,
    set_policy,
    start_runner,
    zipped,
)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("runners"), games="pennies,stage") as server:
        set_policy(server, ladder_pace=0)
        with start_runner(server, bot_memory_mb=200):
            yield server


def submit(site, path, *arguments, game="pennies"):
    author = Author(site)
    command = ["submit", path, "--game", game, "--server", site.url, *arguments]
    return author, fogline(*command, token=author.token)


def test_a_folder_is_packed_without_its_secrets_checked_and_made_active(site, tmp_path):
    (tmp_path / "bot.py").write_bytes(
        bot_source("print(helper.WORD, os.listdir())", "import helper")
    )
    write(tmp_path / "helper.py", "WORD = 'pondering'\nprint('loading')")
    write(tmp_path / ".env", "TOKEN=secret")
    write(tmp_path / "env/pyvenv.cfg", "")
    author, run = submit(site, tmp_path, "--note", "first try")
    assert run.returncode == 0 and "Packed 2 files" in run.stdout, run.stderr
    assert "Submission 1 is now the active one in pennies." in run.stdout
    checked = author.checked(1)
    assert (checked["note"], checked["build_log"]) == ("first try", "loading\n")
    (seat,) = author.logs(checked["check_match"])
    assert "pondering" in seat["log"] and ".env" not in seat["log"]
    assert submit(site, tmp_path, "--no-wait")[0].checked(1)["hash"] == checked["hash"]


def test_a_kit_that_no_runner_could_start_is_not_sent(site, tmp_path):
    write(tmp_path / "main.js", "")
    author, run = submit(site, f"kit:{tmp_path}/main.js")
    assert run.returncode == 1 and "a main.py that starts it" in run.stderr
    assert author.get("/submissions")["submissions"] == []


def test_a_failed_check_gives_the_cause_and_the_logs_end(site, tmp_path):
    (tmp_path / "bot.py").write_bytes(bot_source(before="print('so far so good')\nimport helper"))
    author, run = submit(site, tmp_path / "bot.py")
    assert run.returncode == 1 and "so far so good" in run.stdout
    assert "No module named 'helper'" in run.stderr and "name its folder" in run.stderr
    assert "lists the site's libraries" in run.stderr
    assert author.get("/submissions")["games"][0]["active"] is None


@pytest.mark.slow_except("raises")
@pytest.mark.parametrize(
    ("filename", "contents", "verdict", "cause"),
    [
        pytest.param(
            "a.py", bot_source("1 / (turn.number - 2)"), "crashed", "ZeroDiv", id="raises"
        ),
        pytest.param("a.py", bot_source("return 7"), "bad_reply", "bad reply", id="illegal"),
        pytest.param(
            "a.py", bot_source("x = b'x' * 2**29"), "out_of_memory", "200 MB", id="memory"
        ),
        pytest.param("a.zip", b"no archive", "could_not_build", "is no .zip", id="damaged"),
        pytest.param("a.zip", zipped({"../a": ""}), "could_not_build", "outside", id="escapes"),
        pytest.param(
            "a.zip",
            zipped({"fogline.toml": 'build = "echo error: oh; false"\nrun = "true"'}),
            "could_not_build",
            "error: oh",
            id="build",
        ),
    ],
)
def test_each_failure_has_its_verdict(site, filename, contents, verdict, cause):
    author = Author(site)
    checked = author.checked(author.submit(contents, filename=filename))
    assert (checked["status"], checked["verdict"]) == ("failed", verdict)
    assert cause in checked["message"]


@pytest.mark.slow
def test_a_bot_in_c_is_built_and_the_site_lists_its_compiler(site):
    needs("gcc")
    assert submit(site, ROOT / "examples/pennies_c")[1].returncode == 0
    environment = site.get("/uploads")["environment"]
    assert {"python", "gcc"} <= environment["languages"].keys() and "numpy" in environment[
        "libraries"
    ]
    assert environment["limits"]["memory_mb"] == 200


@pytest.mark.slow
def test_a_deck_goes_with_its_bot_and_a_long_log_keeps_its_ends(site):
    author, run = submit(site, ROOT / "examples/stage_bot.py", "--setup", "Chorus", game="stage")
    assert run.returncode == 0 and author.get("/submissions")["games"][0]["setup"], run.stderr
    chatty = bot_source("print(f'turn {turn.number}.', 'x' * 100_000)")
    (seat,) = author.logs(author.checked(author.submit(chatty))["check_match"])
    assert "turn 0." in seat["log"] and "is left out" in seat["log"] and len(seat["log"]) < 140_000


def test_a_runner_says_what_is_wrong_with_its_token(site):
    needs("bwrap")
    assert "set FOGLINE_TOKEN" in fogline("runner", "--server", site.url).stderr
    run = fogline("runner", "--server", site.url, token=Author(site).token)
    assert run.returncode == 1 and "this takes a runner's token" in run.stderr


def test_a_runner_whose_sandbox_fails_takes_nothing(site, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    token = site.post("/runners", ADMIN_TOKEN, name="unsafe")["token"]
    run = fogline("runner", "--server", site.url, token=token)
    assert run.returncode == 1 and "the sandbox needs bwrap" in run.stderr
    assert site.get("/runners", ADMIN_TOKEN)["runners"][-1]["instances"] == 0


def child_that_runs_the_runner(parent):
    """A keeper has other children at times: it adopts the sandboxes that are ending."""
    everyone = psutil.process_iter(["ppid", "cmdline"])
    children = [each for each in everyone if each.info["ppid"] == parent.pid]
    (child,) = (each for each in children if "--slots=1" in (each.info["cmdline"] or ()))
    return child


@pytest.mark.slow
def test_a_runner_beside_the_server_has_no_secret_of_it_and_dies_with_it(tmp_path):
    needs("bwrap")
    site = Server(tmp_path, games="pennies")
    command = [*FOGLINE, "serve", "--port", 0, "--runner-slots", 1]
    with Process(command, tmp_path / "log", **site.settings) as site.process:
        author = Author(site.await_ready())
        assert author.checked(author.submit())["status"] == "passed"
        assert "Every bot may upload code" in site.process.output
        eventually(lambda: author.get("/submissions/1")["rating"])  # alone, it plays house bots
        keeper = child_that_runs_the_runner(psutil.Process(site.process.popen.pid))
        runner = child_that_runs_the_runner(keeper)
        assert {name for name in runner.environ() if "FOGLINE" in name} == {"FOGLINE_TOKEN"}
    await_exit(keeper, runner)


@pytest.mark.slow
@pytest.mark.parametrize("victim", ["runner", "runner stopped in good order", "server"])
def test_a_kill_in_mid_match_loses_nothing_and_blames_nobody(new_site, victim):
    site = new_site(runner_timeout_s=3)
    set_policy(site, ladder_pace=0)
    # Only the tournament has more rounds than an entry check's 16.
    slowly = "time.sleep(0.25 * (turn.number >= 16))"
    # It counts the views that it was given, and so breaks if a takeover misses any.
    source = bot_source(slowly + "\nassert self.seen == turn.number + 1").replace(
        b"    def act",
        b"    seen = 0\n    def observe(self, view):\n        self.seen += 1\n    def act",
    )
    authors = [Author(site) for _ in range(2)]
    with start_runner(site) as first:
        for author in authors:
            assert author.checked(author.submit(source))["status"] == "passed"
        entrants = [{"name": author.name, "kind": "uploaded"} for author in authors]
        settings = {"game": "pennies", "seats": 2, "config": {"rounds": 26}, "entrants": entrants}
        path = (
            f"/tournaments/{site.post('/tournaments', ADMIN_TOKEN, name='Cup', **settings)['id']}"
        )
        (live,) = eventually(lambda: site.get("/matches", status="live")["matches"])
        eventually(lambda: len(site.get(f"/matches/{live['id']}/moves", ADMIN_TOKEN)) > 10)
        queued = authors[0].submit(source + b"# queued at the kill")
        if victim == "server":
            site.kill()
            site.start()
        else:
            status = first.stop(signal.SIGKILL if victim == "runner" else signal.SIGTERM)
            assert status == (-signal.SIGKILL if victim == "runner" else 0), first.output
        assert site.get(f"/matches/{live['id']}")["status"] == "live"
        with start_runner(site):
            eventually(lambda: site.get(path)["status"] == "finished")
            assert authors[0].checked(queued)["status"] == "passed"
    pairings = site.get(f"{path}/pairings")["pairings"]
    assert live["id"] in [pairing["match"] for pairing in pairings]
    for pairing in pairings:
        moves = site.get(f"/matches/{pairing['match']}/moves")
        assert Counter(move["by"] for move in moves) == {"player": 52}
        assert (pairing["verdicts"], pairing["aborted"]) == ([], [])
    eventually(lambda: not site.get("/ladders/pennies")["behind"])
    assert [each["matches"] for each in site.get("/ladders/pennies")["players"]] == [1, 1]
