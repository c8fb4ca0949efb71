"""Do packed bots play a whole episode under kaggle-environments, where Fogline is not installed?

python -m venv /tmp/kaggle && /tmp/kaggle/bin/pip install kaggle-environments
python -m benchmarks.workbench.kaggle_runner /tmp/kaggle/bin/python
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from tests.harness import FOGLINE, ROOT, environment

EPISODE = """
import importlib.util, json, sys
from importlib.metadata import version

assert not importlib.util.find_spec("fogline_client"), "Fogline is installed here"
from kaggle_environments import make

env = make("lux_ai_s3", configuration={"seed": 1})
steps = env.run(sys.argv[1:])
print(json.dumps({
    "version": version("kaggle-environments"),
    "steps": len(steps) - 1,
    "statuses": [seat.status for seat in steps[-1]],
    "matches_won": [seat.reward for seat in steps[-1]],
    "steps_with_a_move": [
        sum(any(row[0] for row in step[seat].action) for step in steps[1:]) for seat in (0, 1)
    ],
    "errors": [log["stderr"] for step in env.logs for log in step if log.get("stderr")][:3],
}))
"""


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python", help="of an environment with kaggle-environments")
    python = Path(parser.parse_args().python).absolute()
    with tempfile.TemporaryDirectory() as folder:

        def run(*command):
            return subprocess.check_output(command, cwd=folder, env=environment(), text=True)

        run(*FOGLINE, "new-bot", "lux")
        for name, bot in {"new": "lux-bot", "batch": ROOT / "examples/lux_batch_bot.py"}.items():
            run(*FOGLINE, "pack", bot, "--for", "kaggle", "--out", f"{name}.tar.gz")
            Path(folder, name).mkdir()
            run("tar", "-xzf", f"{name}.tar.gz", "-C", name)
        facts = json.loads(
            run(python, "-c", EPISODE, "new/main.py", "batch/main.py").splitlines()[-1]
        )
    print(facts)
    assert (facts["steps"], facts["statuses"], facts["errors"]) == (505, ["DONE"] * 2, [])
    assert min(facts["steps_with_a_move"]) > 400


if __name__ == "__main__":
    main()
