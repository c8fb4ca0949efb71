"""`fogline duel`, as typed."""

import json
import os
import shutil

import pytest

from fogline_server.matches.replays.file import read_replay
from tests.docs.test_manual import python_of
from tests.harness import ROOT, fogline
from tests.server.runners.support import write

NOISY = """
from fogline_client import Bot

class Zeros(Bot):
    def act(self, turn):
        print("thinking")
        return 0
"""


def duel(*arguments, cwd):
    run = fogline("duel", *arguments, "--json", "--seed", 1, cwd=cwd)
    assert run.returncode == 0, run.stderr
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
    terms = "lux", "house:random", "house:greedy", "--games", 4, "--losses", 1, "--seed", 1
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


@pytest.mark.slow
def test_a_game_that_declares_its_score_is_judged_by_it(tmp_path, monkeypatch):
    rules = python_of("docs/adding-a-game.md").replace(
        "e(self.cards)\n", "e(self.cards, **BOUNDS)\n"
    )
    write(tmp_path / "highcard.py", f"BOUNDS = {{'score_range': (0, 12)}}\n{rules}")
    write(tmp_path / "h-1.dist-info/METADATA", "Metadata-Version: 2.1\nName: h\nVersion: 1\n")
    write(tmp_path / "h-1.dist-info/entry_points.txt", "[fogline.games]\nhighcard = highcard:GAME")
    write(tmp_path / "low.py", NOISY.replace("0\n", "int(turn.view['cards'][turn.seat] > 6)\n"))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    facts = duel("highcard", "low.py", "house:random", "--sprt", "--lead", 1, cwd=tmp_path)
    assert (facts["by"], facts["verdict"], facts["sprt"]["lead"]) == ("score", "not_stronger", 1)
    verified = fogline("replay", "verify", facts["replays"][0], cwd=tmp_path)
    assert "Verified" in verified.stdout, verified.stderr


@pytest.mark.slow
def test_a_series_that_is_cut_for_many_cores_plays_the_same_matches(tmp_path):
    terms = "lux", "house:random", "house:random", "--games", 66, "--losses", 1
    one, four = (duel(*terms, "--jobs", jobs, cwd=tmp_path) for jobs in (1, 4))
    assert one | {"replays": None} == four | {"replays": None}
    assert len({replay_in(tmp_path / each["replays"][0]).seed for each in (one, four)}) == 1


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "file", "text"),
    [
        ("pennies", "bot.py", NOISY.replace('print("thinking")', "import absent")),
        ("lux", "bot.py", NOISY + "    def start(self, match):\n        import absent\n"),
        ("lux", "main.py", "import absent\ninput()\n"),
    ],
    ids=["in act", "in a series' start", "a kit"],
)
def test_a_bot_that_cannot_start_stops_the_duel_with_the_cause(game, file, text, tmp_path):
    write(tmp_path / "broken" / file, text)
    run = fogline("duel", game, "house:random", "broken", cwd=tmp_path)
    last = run.stderr.splitlines()[-1]
    assert (run.returncode, run.stdout) == (1, "")
    assert last.startswith("error: broken ") and "No module named 'absent'" in last
    assert "BrokenPipeError" not in run.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["--games", 7], "must be even"),
        (["--lead", 1], "goes with --sprt and --by score"),
        (["--seats", 1], "takes 2 to 64 seats, not 1"),
        (["--server", "127.0.0.1:99999"], "a port is"),
    ],
)
def test_bad_terms_are_named(arguments, cause, tmp_path):
    run = fogline("duel", "pennies", "house:random", "house:random", *arguments, cwd=tmp_path)
    assert run.returncode == 1 and cause in run.stderr
