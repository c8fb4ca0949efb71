"""Each release's examples, and the game of its manual, run unchanged."""

import filecmp
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from fogline_engines import get_game
from tests.harness import ADMIN_TOKEN, ROOT, environment, fogline, skip_unless
from tests.stored.releases import RELEASES, stored

slow = pytest.mark.slow


def examples_have_changed(release):
    folder = stored(release, "examples")
    pairs = [(file, ROOT / "examples" / file.relative_to(folder)) for file in folder.rglob("*")]
    return any(a.is_file() and not (b.is_file() and filecmp.cmp(a, b, False)) for a, b in pairs)


#: For the longest runs. Today's examples have tests of their own.
unless_same_as_today = pytest.mark.parametrize(
    "release", [*filter(examples_have_changed, RELEASES)], ids=lambda release: release.name
)


@pytest.fixture(params=RELEASES, ids=lambda release: release.name)
def release(request):
    return request.param


@pytest.fixture
def examples(release, tmp_path):
    return shutil.copytree(stored(release, "examples"), tmp_path / "examples")


def succeeded(run):
    """Its output. A bot that raises plays on with the default action, so only stderr tells."""
    assert (run.returncode, run.stderr) == (0, "")
    return run.stdout


def python(*arguments, cwd):
    command = [sys.executable, *arguments]
    return succeeded(subprocess.run(command, cwd=cwd, capture_output=True, text=True))


@pytest.mark.parametrize(
    "bot",
    [
        "pennies_bot",
        *(
            pytest.param(f"{name}_bot", marks=slow)
            for name in ("doudizhu", "hexwar", "lux", "lux_batch", "stage")
        ),
    ],
)
def test_an_example_bot_plays_a_match(examples, bot):
    game = get_game(bot.partition("_")[0])
    house = ["house:random"] * (game.seats.default - 1)
    played = fogline("play", game.name, f"{bot}.py", *house, "--seed", 1, cwd=examples)
    assert re.search(rf"\n\d +0 +{bot} +[-\d.]+ *\n", succeeded(played))


@slow
@unless_same_as_today
def test_the_training_example_trains_and_its_weights_play(examples):
    small = ["--generations=1", "--candidates=4", "--maps=1", "--trials=2"]
    assert "\ntrained: " in python("train_lux.py", *small, cwd=examples)
    played = fogline("play", "lux", "train_lux.py", "house:random", cwd=examples)
    assert re.search(r"\n\d +0 +train_lux +\d *\n", succeeded(played))


@slow
@unless_same_as_today
def test_the_example_tournament_is_played_out(examples, own_server):
    command = "tournament", "run", "contest/contest.toml", "--server", own_server.url
    run = fogline(*command, "--logs", "logs", cwd=examples, admin_token=ADMIN_TOKEN)
    assert "Finished: 10 of 10 matches decided." in succeeded(run)
    assert {match["result"]["reason"] for match in own_server.get("/matches")["matches"]} == {
        "played_out"
    }
    assert not [log for log in (examples / "logs").iterdir() if "Traceback" in log.read_text()]


def test_the_javascript_example_plays_a_match(examples, server):
    skip_unless(shutil.which("node"), "Node.js is not installed")
    name, token = server.register()
    command = ["node", "--experimental-websocket", examples / "bot.mjs", name, server.url]
    env = environment(token=token)
    run = subprocess.run(command, env=env, capture_output=True, text=True, timeout=60)
    assert re.search(r"match \w+: rank [123]", run.stdout), run.stderr
    (match,) = server.get("/matches", player=name)["matches"]
    assert match["result"]["forfeits"] == [None] * 3


@pytest.mark.slow
def test_the_manuals_game_conforms_and_plays_as_a_package(release, tmp_path, monkeypatch):
    page = stored(release, "adding-a-game.md").read_text(encoding="utf-8")
    project = tomllib.loads(re.search(r"```toml\n(.*?)```", page, re.DOTALL)[1])["project"]
    ((group, games),) = project["entry-points"].items()
    ((name, target),) = games.items()
    module = target.partition(":")[0]
    source = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    (tmp_path / f"{module}.py").write_text(source)
    installed = tmp_path / f"{module}-1.dist-info"
    installed.mkdir()
    (installed / "METADATA").write_text(f"Name: {module}\nVersion: 1\n")
    (installed / "entry_points.txt").write_text(f"[{group}]\n{name} = {target}\n")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")

    python("-c", f"import {module}; {module}.test_conformance()", cwd=tmp_path)
    succeeded(fogline("play", name, "house:random", "house:random", "-o", "a", cwd=tmp_path))
    assert "Verified" in succeeded(fogline("replay", "verify", "a", cwd=tmp_path))
