import re
import subprocess
import sys

import pytest

from tests.harness import ROOT, fogline

pytestmark = pytest.mark.slow

EXAMPLE = ROOT / "examples" / "train_lux.py"


def test_the_example_learns_and_its_weights_win_matches(server, tmp_path):
    small = ["--generations=5", "--candidates=16", "--maps=4", "--trials=20"]
    command = [sys.executable, EXAMPLE, *small]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True).stdout
    (untrained, _), (trained, _) = re.findall(r"([\d.]+) points a match, ([\d.]+) of 5", said)
    assert float(trained) > 3 * float(untrained)
    assert "against house:greedy" in said
    # The other seat, on which it never trained.
    played = fogline("play", "lux", "house:random", EXAMPLE, "--seed", 1, cwd=tmp_path)
    assert played.stderr == ""
    assert re.search(r"\n1 +1 +train_lux ", played.stdout)
    # After so little training it loses on a few maps, so the organizer chooses one.
    name, token = server.register("learner")
    server.start_match("lux", [name, "house:random"], seed=f"{1:032x}")
    hosted = fogline(
        "bot", EXAMPLE, "--server", server.url, "--matches=1", cwd=tmp_path, token=token
    )
    assert re.search(r"\n1 +0 +learner", hosted.stdout)
