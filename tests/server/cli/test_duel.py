"""`fogline duel`, as typed."""

import json
import shutil
from contextlib import chdir

import pytest
from typer.testing import CliRunner

from fogline_server.cli import app
from fogline_server.matches.replays.file import read_replay
from tests.harness import ROOT

NOISY = """
from fogline_client import Bot

class Zeros(Bot):
    def act(self, turn):
        print("thinking")
        return 0
"""


def fogline(*arguments, cwd):
    """In this process, which spares loading the kernels for each run."""
    with chdir(cwd):
        return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def duel(*arguments, cwd):
    run = fogline("duel", *arguments, "--json", "--seed", 1, cwd=cwd)
    assert run.exit_code == 0, run.stderr
    return json.loads(run.stdout)


def replay_in(path):
    with path.open("rb") as file:
        return read_replay(file).match


@pytest.mark.slow
def test_a_series_duel_finds_the_weaker_bot_and_saves_its_losses(tmp_path):
    bots = ROOT / "examples/lux_batch_bot.py", "house:greedy"
    facts = duel("lux", *bots, "--games", 16, "--losses", 2, cwd=tmp_path)
    assert (facts["games"], facts["verdict"]) == (16, "weaker")
    assert len(facts["replays"]) == 2
    for path in facts["replays"]:
        match = replay_in(tmp_path / path)
        assert match.result.ranks[match.players.index("lux_batch_bot")] == 2


def test_a_server_plays_the_same_duel_of_single_matches(server, tmp_path):
    (tmp_path / "zeros.py").write_text(NOISY)
    terms = "pennies", "zeros.py", "house:random", "--games", 6, "--set", "rounds=3"
    here, there = duel(*terms, cwd=tmp_path), duel(*terms, "--server", server.url, cwd=tmp_path)
    assert here["games"] == 6
    assert here | {"replays": None} == there | {"replays": None}


@pytest.mark.slow
def test_a_server_plays_a_duel_of_series_between_house_bots(server, tmp_path):
    terms = "lux", "house:random", "house:greedy", "--games", 4, "--losses", 1
    run = fogline("duel", *terms, "--server", server.url, cwd=tmp_path)
    assert "Score  0.0% (0 won, 0 drawn, 4 lost)" in run.stdout, run.stderr
    (loss,) = (tmp_path / "losses").iterdir()
    assert server.get(f"/matches/{replay_in(loss).id}")["seed"] == replay_in(loss).seed


@pytest.mark.slow
def test_a_kit_duels(tmp_path):
    kit = shutil.copy(ROOT / "benchmarks/server/random_lux/main.py", tmp_path / "walker.py")
    facts = duel("lux", "house:greedy", f"kit:{kit}", "--games", 2, cwd=tmp_path)
    assert (facts["bots"][1], facts["wins"], facts["forfeits"]) == ("walker", 2, [0, 0])
    assert facts["elo"] is None


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--games", 7], "must be even"),
        (["--seats", 1], "takes 2 to 64 seats, not 1"),
        (["--server", "127.0.0.1:99999"], "a port is"),
    ],
)
def test_bad_terms_are_named(arguments, cause, tmp_path):
    run = fogline("duel", "pennies", "house:random", "house:random", *arguments, cwd=tmp_path)
    assert run.exit_code == 1 and cause in run.stderr
