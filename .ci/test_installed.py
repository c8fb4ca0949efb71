"""Fogline installed outside the checkout, in each way that it is offered."""

import json
import os
import re
import shutil
import subprocess
import sys

import httpx
import pytest

from fogline_server.authoring.new_game import write_new_game
from tests.harness import ADMIN_TOKEN, ROOT, Process, Server, environment
from tests.ports import free_port
from tests.server.runners.support import write
from tests.services import Postgres
from tests.web.packages.support import GAME, read_the_rules_and_play
from tests.web.support import Browsers, chromium

pytestmark = pytest.mark.timeout(1500)

#: Each `CMD` of the Dockerfile is on a line of its own.
RUNNER, HEALTH_CHECK, START = re.findall(r"CMD (\[.*\])", (ROOT / "Dockerfile").read_text())
RUNNER_TOKEN = "r" * 48
AS_IN_COMPOSE = {"runner_token": RUNNER_TOKEN, "uploads": "entrants"}


def run(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def assert_hosts_a_match(server, fogline, game):
    bot = [fogline, "bot", ROOT / f"examples/{game}_bot.py", "--server", server.url]
    against = ["--name", "ada", "--game", game, "--against", "house:random"]
    run(*bot, *against, env=environment(), cwd=server.folder)
    (match,) = server.get("/matches")["matches"]
    assert match["result"]["reason"] == "played_out"
    for page in ("", "games/lux.js"):
        expected = (ROOT / "web" / (page or "index.html")).read_bytes()
        assert httpx.get(f"{server.url}/{page}").content == expected
    assert server.get("/manual", page="about")["title"] == "Fogline"
    example = server.request("GET", "/downloads/lux_bot.py").content
    assert example == (ROOT / "examples/lux_bot.py").read_bytes()


def assert_plays_the_demo(server, root):
    run(
        "sh", root / "examples/course/demo.sh", server.url, env=environment(admin_token=ADMIN_TOKEN)
    )
    (demo,) = server.get("/tournaments")["tournaments"]
    rows = server.get(f"/tournaments/{demo['id']}/standings")["standings"]
    assert [row["played"] for row in rows] == [3] * 4
    assert sum(row["versions"] == ["#1"] for row in rows) == 3


def install_a_new_game(programs, folder):
    run(programs / "fogline", "new-game", GAME, cwd=folder)
    write(folder / GAME / "high_low_game/web" / GAME / "more.json", "[1]")
    run(programs / "pip", "install", "--quiet", f"./{GAME}", cwd=folder)
    test = ["-W", "error::UserWarning", "-m", "unittest", "discover", f"{GAME}/tests"]
    tested = subprocess.run([programs / "python", *test], cwd=folder, capture_output=True)
    assert tested.returncode == 0 and b"Ran 1 test" in tested.stderr, tested.stderr


def assert_the_new_game_is_played_in_chromium(server):
    assert httpx.get(f"{server.url}/games/{GAME}/more.json").json() == [1]
    with chromium() as browser:
        browsers = Browsers(browser)
        read_the_rules_and_play(browsers.open(), server)
        assert browsers.errors == []


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_hosts_a_match_and_serves_the_page(tmp_path, source):
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, ROOT)
        (package,) = tmp_path.glob("*.whl")
    else:
        package = f"git+{ROOT.as_uri()}"
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    programs = tmp_path / "venv/bin"
    pinned = ["--constraint", ROOT / "constraints.txt"]
    run(programs / "pip", "install", "--quiet", "--no-compile", *pinned, package)
    games = ["pennies"]  # the image's test compiles every game
    if source == "wheel":
        install_a_new_game(programs, tmp_path)
        games.append(GAME)
    server = Server(tmp_path, games=",".join(games))
    server.fogline = [programs / "fogline"]
    with server:
        assert_hosts_a_match(server, programs / "fogline", "pennies")
        if GAME in games:
            assert_the_new_game_is_played_in_chromium(server)


def test_the_images_commands_install_and_start_it(tmp_path, monkeypatch):
    context, home = tmp_path / "context", tmp_path / "opt"
    (context / "docker").mkdir(parents=True)
    for name in re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, context / name)
    write_new_game(GAME, context / "docker/games" / GAME)
    run("sh", "docker/install.sh", home, "cluster", cwd=context)
    run("sh", "docker/add-libraries.sh", home, "", cwd=context)
    run("sh", "docker/add-libraries.sh", home, "iniconfig pluggy>=1", cwd=context)
    compiled = sorted((home / "kernels").rglob("*.nbc"))
    monkeypatch.setenv("PATH", f"{home / 'bin'}:{os.defpath}")
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(home / "kernels"))
    monkeypatch.chdir(tmp_path)
    port = str(free_port())

    def on_loopback(command):
        return json.loads(re.sub(r"0\.0\.0\.0|site", "127.0.0.1", command.replace("8000", port)))

    assert subprocess.run(on_loopback(HEALTH_CHECK), capture_output=True).returncode
    with Postgres() as postgres:
        server = Server(tmp_path, database_url=postgres.new_database(), **AS_IN_COMPOSE)
        with Process(on_loopback(START), tmp_path / "log", **server.settings) as server.process:
            server.await_ready()
            run(*on_loopback(HEALTH_CHECK))
            assert_hosts_a_match(server, "fogline", "lux")
            assert server.get(f"/games/{GAME}")["has_script"]
            assert "api/v1/downloads/stage-starter.json" in server.get("/manual")["html"]
            with Process(on_loopback(RUNNER), tmp_path / "runner.log", token=RUNNER_TOKEN):
                assert_plays_the_demo(server, context)
            assert "pluggy" in server.get("/uploads")["environment"]["libraries"]
    assert compiled and sorted((home / "kernels").rglob("*.nbc")) == compiled
