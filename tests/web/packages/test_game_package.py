"""What `fogline new-game` writes, installed with pip, is a game everywhere on the site."""

import os
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

from tests.harness import Server, fogline
from tests.server.maintenance.support import command
from tests.web.maintenance.test_archive import only_from, played
from tests.web.support import next_turn, play_house, set_speed

pytestmark = pytest.mark.slow

GAME = "high-low"
#: The same rules under another name, for which there are no files.
PLAIN = """
from high_low_game.game import Tricks

class Plain(Tricks):
    name = "some.plain"

GAME = Plain()
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    assert fogline("new-game", GAME, cwd=folder).returncode == 0
    installed = folder / "installed"
    (folder / GAME / "high_low_game/web" / GAME).mkdir()
    (folder / GAME / "high_low_game/web" / GAME / "more.json").write_text("[1]")
    offline = ["--no-index", "--no-build-isolation", "--no-compile", "--target", installed]
    subprocess.run([sys.executable, "-m", "pip", "install", *offline, folder / GAME], check=True)
    (installed / "plain_game.py").write_text(PLAIN)
    with next(installed.glob("*.dist-info/entry_points.txt")).open("a") as entries:
        print("some.plain = plain_game:GAME", file=entries)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(installed), prepend=os.pathsep)
        server = Server(folder, games=f"{GAME},some.plain").start()
    yield server
    server.__exit__()


def test_it_passes_its_own_test_with_no_warning(site):
    test = [sys.executable, "-W", "error::UserWarning", "-m", "unittest", "discover"]
    found = os.environ | {"PYTHONPATH": str(site.folder / "installed")}
    run = subprocess.run([*test, site.folder / GAME / "tests"], env=found, capture_output=True)
    assert run.returncode == 0 and b"Ran 1 test" in run.stderr, run.stderr


def test_its_files_are_served_as_the_sites_own_are(site):
    own = httpx.get(f"{site.url}/games/pennies.js").headers
    theirs = httpx.get(f"{site.url}/games/{GAME}.js").headers
    for header in ("content-type", "content-security-policy", "x-content-type-options"):
        assert theirs[header] == own[header]
    assert httpx.get(f"{site.url}/games/{GAME}/more.json").json() == [1]
    assert httpx.get(f"{site.url}/games/{GAME}/%2e%2e/%2e%2e/state.py").status_code == 404


def test_it_is_played_from_the_home_page_on_its_own_table(page, site):
    page.goto(site.url)
    picture = page.locator(f"img[src$='games/{GAME}.svg']").first
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    page.get_by_role("link", name="Rules of High Low").first.click()
    expect(page.get_by_role("link", name="writing a bot")).to_have_attribute(
        "href", "#/manual/bots/writing-a-bot"
    )
    play_house(page, site, GAME, config={"hand_size": 2})
    set_speed(page)
    expect(page.locator(".face.back")).to_have_count(2)
    expect(page.locator(".face").first).to_have_css("width", "48px")
    while next_turn(page):
        page.locator(".face.legal").first.press("Enter")
    moves = page.locator(".moves button")
    expect(moves).to_have_count(2)  # its own
    page.get_by_role("group", name="Viewpoint").get_by_role("button").first.click()
    expect(moves).to_have_count(4)
    expect(moves.first).to_contain_text("(lead)")
    moves.first.click()
    expect(page.locator(".match")).to_have_attribute("data-frame", "1")


@pytest.mark.parametrize(
    ("game", "shown"), [(GAME, ".game-high-low .face"), ("some.plain", "text=Played so far")]
)
def test_an_archive_holds_its_table_or_its_words(page, site, served, game, shown):
    (folder, address), cup = served, played(site, game)
    command(site, "tournament", "archive", cup["id"], folder)
    strays = only_from(page, address)
    page.goto(f"{address}#/tournaments/{cup['id']}?tab=matches")
    page.locator("main a[href^='#/matches/']").first.click()
    expect(page.locator(shown).first).to_be_visible()
    expect(page.locator(".moves button")).to_have_count(10)
    expect(page.locator(".plain-rules")).to_have_count(int(game != GAME))
    assert strays() == []


def test_a_script_that_fails_to_load_leaves_the_plain_table(browsers, site):
    browsers.excuse("SyntaxError")
    page, broken = browsers.open(), {"body": "export default {", "content_type": "text/javascript"}
    page.route(f"**/games/{GAME}.js", lambda route: route.fulfill(**broken))
    play_house(page, site, GAME, config={"hand_size": 1})
    expect(page.get_by_text("own table failed to load")).to_be_visible()
    page.get_by_role("button", name="(lead)").click()
    expect(page.locator(".match")).to_have_attribute("data-phase", "over")
