"""What a seek in a Lux replay costs the page: `python -m benchmarks.web.seek`."""

import random
import statistics
import tempfile
from pathlib import Path

from playwright.sync_api import expect

from tests.harness import Server
from tests.web.support import Browsers, chromium, open_match

SEEKS = 40
REFRESH_MS = 1000 / 60

_SEEK = """async (frame) => {
  const slider = document.querySelector(".playback-bar [type=range]");
  slider.value = frame;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
  do await new Promise(requestAnimationFrame);
  while (document.querySelector(".match").dataset.frame !== String(frame));
  await new Promise(requestAnimationFrame);
}"""


def measure(server):
    match = server.start_match("lux", ["house:greedy"] * 2, seed="0" * 31 + "5")
    server.wait_until_over(match)
    with chromium() as browser:
        page = Browsers(browser).open()
        tools = page.context.new_cdp_session(page)
        tools.send("Performance.enable")

        def cpu_ms():
            metrics = tools.send("Performance.getMetrics")["metrics"]
            return next(1000 * each["value"] for each in metrics if each["name"] == "ThreadTime")

        for viewer in ("full", 0):
            open_match(page, server, match, viewer=viewer, frame=0)
            expect(page.get_by_role("slider")).to_have_attribute("max", "505")
            costs = []
            for frame in random.Random(0).sample(range(1, 506), SEEKS):
                before = cpu_ms()
                page.evaluate(_SEEK, frame)
                costs.append(cpu_ms() - before)
            median = statistics.median(costs)
            print(
                f"viewer {viewer}: {median:.1f} ms of the page's thread a seek "
                f"({median / REFRESH_MS:.2f} screen refreshes), at most {max(costs):.0f} ms"
            )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as running:
        measure(running)
