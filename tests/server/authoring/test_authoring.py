"""`fogline new-bot` and `fogline pack`."""

import json
import subprocess
import sys
import tarfile

import pytest

from fogline_client.wire import to_json
from fogline_engines import Seed, get_game
from fogline_server.authoring.kaggle import pack_for_kaggle
from fogline_server.errors import BadInput
from fogline_server.runners.programs.packing import pack_folder
from fogline_server.runners.programs.spec import parse_spec
from tests.harness import ROOT, fogline
from tests.server.runners.support import write

LUX = get_game("lux")
BOT = """
import numpy as np
from fogline_client import Bot

class Mine(Bot):
    def start(self, match):
        self.kind, self.seen = int(open("kind.txt").read()), 0

    def observe(self, view):
        self.seen += 1

    def act(self, turn):
        from helper import DX
        turn.log("unseen")
        assert turn.view["units"]["position"].dtype == np.int16 and turn.config["rules"] == "final"
        assert self.seen == turn.number + 1
        return "nonsense" if turn.number == 1 else [[self.kind, DX, turn.seat]] * 16
"""
#: Calls agents as Kaggle's runner does, and checks that the installed Fogline goes unused.
RUNNER = """
import json, sys

agents = []
for path in sys.argv[1:]:
    exec(open(path).read(), names := {})
    agents.append((path, [each for each in names.values() if callable(each)][-1]))
line = json.load(sys.stdin)
for step in range(3):
    for seat, (path, agent) in enumerate(agents):
        observation = line | {"step": step, "player": f"player_{seat}"}
        print(agent(observation, line["info"] | {"__raw_path__": path})["action"][0])
assert sys.modules["fogline_client"].__file__.startswith(sys.argv[1].removesuffix("main.py"))
assert not {"fogline_engines", "fogline_server", "msgpack", "orjson"} & set(sys.modules)
"""


def test_two_packed_bots_play_in_one_process_without_fogline(tmp_path):
    for name, (kind, dx) in {"one": (5, 1), "two": (2, 3)}.items():
        write(tmp_path / f"source/{name}/mine.py", BOT)
        write(tmp_path / f"source/{name}/helper.py", f"DX = {dx}")
        write(tmp_path / f"source/{name}/kind.txt", str(kind))
        write(tmp_path / f"source/{name}/unrelated.py", "import fogline_engines")
        archive = tmp_path / f"{name}.tar.gz"
        packed = pack_for_kaggle(LUX, parse_spec(f"source/{name}/mine.py", tmp_path), archive, [])
        assert packed == (["helper.py", "kind.txt", "mine.py"], ["numpy"])
        with tarfile.open(archive) as opened:
            for member in opened:
                write(tmp_path / name / member.name, opened.extractfile(member).read().decode())
    config, seed = LUX.config_model(), Seed.of(1)
    view = LUX.start(config, seed, [None] * 2).view(0)
    line = LUX.kit_request(LUX.public_config(config, seed), 0, view, 60_000)
    mains = [tmp_path / name / "main.py" for name in ("one", "two")]
    request = to_json(line | {"obs": to_json(view).decode()})
    run = subprocess.run([sys.executable, "-c", RUNNER, *mains], input=request, capture_output=True)
    assert run.returncode == 0, run.stderr.decode()
    own = [[5, 1, 0], [2, 3, 1]]
    assert list(map(json.loads, run.stdout.splitlines())) == [*own, [0, 0, 0], [0, 0, 0], *own]


@pytest.mark.parametrize(
    ("bot", "cause"),
    [
        ("examples/train_lux.py", "imports fogline_engines"),
        ("examples/pennies_js", "is no fogline_client.Bot"),
        ("examples/gone.py", "there is no file"),
    ],
)
def test_what_kaggle_could_not_play_is_refused(bot, cause, tmp_path):
    with pytest.raises(BadInput, match=cause):
        pack_for_kaggle(LUX, parse_spec(bot, ROOT), tmp_path / "a.tar.gz", [])


def test_a_folder_is_handed_in_without_the_replays_and_notes_that_were_saved_in_it(tmp_path):
    for name in ("bot.py", "lost.fogline", "losses/a.fogline.notes", "submission.tar.gz"):
        write(tmp_path / "bot" / name, "")
    assert pack_folder(tmp_path / "bot", tmp_path / "bot.zip", 2**20) == 1


@pytest.mark.slow
@pytest.mark.parametrize("game", ["lux", "pennies"])
def test_a_new_bot_passes_its_own_test(game, tmp_path):
    assert fogline("new-bot", game, cwd=tmp_path).returncode == 0
    folder, test = tmp_path / f"{game}-bot", [sys.executable, "-m", "unittest"]
    run = subprocess.run(test, cwd=folder, capture_output=True, text=True)
    assert run.returncode == 0 and "Ran 1 test" in run.stderr, run.stderr
    assert "there is already a" in fogline("new-bot", game, cwd=tmp_path).stderr


@pytest.mark.slow
def test_an_archive_that_fails_its_trial_match_replaces_none(tmp_path):
    fogline("new-bot", "lux", ".", cwd=tmp_path)
    for name in ("dataset/trajectories.jsonl", "dataset/action.npy", "lost.fogline.notes"):
        write(tmp_path / name, "")
    said = fogline("pack", "--for", "kaggle", cwd=tmp_path).stdout
    assert "with README.md, bot.py, test_bot.py." in said and "dataset is left out" in said
    good = (tmp_path / "submission.tar.gz").read_bytes()
    write(tmp_path / "bot.py", BOT)
    run = fogline("pack", ".", "--for", "kaggle", cwd=tmp_path)
    assert run.returncode == 1 and "kind.txt" in run.stderr.splitlines()[-1]
    assert (tmp_path / "submission.tar.gz").read_bytes() == good
