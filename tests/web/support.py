"""Real Chromium on the web client, and the steps that every game's tests share."""

import os
import re
import shutil
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

from fogline_engines import get_game
from tests.harness import ROOT, skip_unless
from tests.polling import eventually

DESKTOP = {"width": 1280, "height": 800}
PHONE = {"width": 390, "height": 800}
PATIENCE_MS = 30_000

_AXE = ROOT / "node_modules" / "axe-core" / "axe.min.js"
#: A scheme changes only colours, so the second needs only the rules that read them.
_AXE_RULES = {"dark": {"runOnly": ["color-contrast", "link-in-text-block"]}, "light": {}}
# Preloading copies imported style sheets inline, which the page's policy refuses.
_FIND_VIOLATIONS = """async (rules) =>
  (await axe.run({ ...rules, resultTypes: ["violations"], preload: false })).violations"""


@contextmanager
def chromium():
    # The headless shell does the same with much less CPU time.
    usual = shutil.which("chromium-headless-shell") or "chromium"
    path = shutil.which(os.environ.get("FOGLINE_CHROMIUM", usual))
    skip_unless(path, "needs chromium on PATH, or its path in FOGLINE_CHROMIUM")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as found:
        yield found


class Browsers:
    def __init__(self, browser):
        self._browser = browser
        self._contexts = []
        self._excused = []
        self._errors = []

    def open(self, viewport=DESKTOP, **options):
        """A page of its own. `options` are Playwright's, such as `color_scheme="dark"`."""
        context = self._browser.new_context(viewport=viewport, **options)
        context.set_default_timeout(PATIENCE_MS)
        self._contexts.append(context)
        page = context.new_page()
        page.on("console", lambda note: note.type == "error" and self._errors.append(note.text))
        page.on("pageerror", lambda error: self._errors.append(error.stack or error.message))
        page.on("dialog", lambda box: (self._errors.append(f"alert: {box.message}"), box.dismiss()))
        return page

    def excuse(self, pattern):
        """Chromium itself logs each refused request and failed connection."""
        self._excused.append(pattern)

    @property
    def errors(self):
        return [text for text in self._errors if not any(re.search(p, text) for p in self._excused)]

    def close(self):
        for context in self._contexts:
            context.close()


def api(page, server, path, **body):
    """POST with the page's cookies."""
    response = page.request.post(f"{server.url}/api/v1{path}", data=body)
    assert response.ok, response.text()
    return response.json()


def become_guest(page, server):
    """Returns the name. A page that is already open does not notice."""
    return api(page, server, "/guests")["player"]["name"]


def play_house(page, server, game, *, seat=0, seats=None, bot=None, **lobby):
    """Open a new guest's match against house bots, and return its id.

    `lobby` may hold `config`, `seed`, `setup`, `setups` and `clock`.
    """
    facts = next(each for each in server.get("/games") if each["name"] == game)
    players = [f"house:{bot or get_game(game).default_house_bot}"] * (
        seats or facts["seats"]["default"]
    )
    players[seat] = become_guest(page, server)
    match = api(page, server, "/lobbies", game=game, seats=players, **lobby)["match"]
    open_match(page, server, match)
    return match


def open_match(page, server, match, **query):
    """`query` may hold `viewer` and `frame`. With a frame, the replay opens paused."""
    search = "&".join(f"{name}={value}" for name, value in query.items())
    page.goto("about:blank")
    page.goto(f"{server.url}/#/matches/{match}?{search}")
    expect(page.locator(".match[data-frame]")).to_be_visible()


def set_speed(page, speed=16):
    """Shorten the wait for the other seats' moves to be shown."""
    page.get_by_label("Speed", exact=True).select_option(str(speed))
    page.get_by_label("Speed", exact=True).blur()


def next_turn(page):
    """Wait until the person may act (True) or the match is over (False)."""
    settled = page.locator(".match:is([data-phase=turn], [data-phase=over])")
    return settled.get_attribute("data-phase") == "turn"


def record_status(page):
    """`said` keeps all that the status card says, since a short clock does not wait for a test."""
    page.evaluate("""() => {
        const card = document.querySelector(".card.status");
        window.said = "";
        const options = { subtree: true, childList: true };
        new MutationObserver(() => (said += card.textContent)).observe(card, options);
    }""")


def hold_question(page, question):
    """A list of the messages that ask it, each with the connection that it was kept from."""
    held = []

    def route(socket):
        upstream = socket.connect_to_server()
        socket.on_message(
            lambda text: (
                held.append((upstream, text)) if f'"{question}"' in text else upstream.send(text)
            )
        )

    page.route_web_socket(re.compile(".*"), route)
    return held


def pass_on(page, held):
    """Lets the one question that was held reach the server, once the page has asked it."""
    # Playwright calls a route's handler only while it is being called itself.
    [(upstream, question)] = eventually(lambda: page.evaluate("true") and held)
    upstream.send(question)


def resign(page):
    page.get_by_role("button", name="Resign").click()
    page.get_by_role("dialog").get_by_role("button", name="Resign").click()
    expect(page.locator(".match")).to_have_attribute("data-phase", "over")


def check_accessibility(page):
    """No serious or critical finding of axe-core, in light or dark, and no sideways scrolling."""
    skip_unless(_AXE.exists(), "needs axe-core: run npm install")
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE.read_text(encoding="utf-8") + ";undefined")
    expect(page.locator(".board-area[aria-busy=true]")).to_have_count(0)  # dimmed while it loads
    for scheme, rules in _AXE_RULES.items():
        page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        # axe takes a while, and on a live page can read one state's attributes with the next one's
        # colours. A real fault is still there at a second look.
        violations = page.evaluate(_FIND_VIOLATIONS, rules)
        violations = violations and page.evaluate(_FIND_VIOLATIONS, rules)
        findings = [
            f"{scheme}, {found['id']}: {node['html'][:200]}\n{node['failureSummary']}"
            for found in violations
            if found["impact"] in ("serious", "critical")
            for node in found["nodes"][:3]
        ]
        assert not findings, "\n".join(findings)
    page.emulate_media(color_scheme="null", reduced_motion="null")
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
