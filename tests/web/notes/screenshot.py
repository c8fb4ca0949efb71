"""Makes docs/screenshots/notes.webp: `python -m tests.web.notes.screenshot`."""

import tempfile
from pathlib import Path

from tests.harness import FOGLINE, Process, fogline
from tests.web.screenshots import FOLDER, save
from tests.web.support import Browsers, chromium

FRAME = 40


def take_picture(folder):
    bot, replay = Path(__file__).with_name("seeker.py"), folder / "lost.fogline"
    fogline("play", "lux", bot, "house:greedy", "--seed", 3, "-o", replay).check_returncode()
    command = [*FOGLINE, "replay", "view", replay, "--no-browser"]
    with Process(command, folder / "log") as viewer, chromium() as browser:
        page = Browsers(browser).open(color_scheme="dark")
        page.goto(viewer.wait_for(r"replay at (\S+)") + f"?viewer=full&frame={FRAME}")
        page.locator(".bot-marks").wait_for()
        page.wait_for_load_state("networkidle")
        save(page, FOLDER / "notes.webp", whole=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        take_picture(Path(temporary))
