"""What `fogline new-game` writes is a game everywhere on the site.

.ci/test_installed.py installs it with pip, into a fresh environment and into the image.
"""

import os

import httpx
import pytest
from playwright.sync_api import expect

from fogline_server.authoring.new_game import write_new_game
from tests.harness import Server
from tests.server.maintenance.support import command
from tests.server.runners.support import write
from tests.web.maintenance.test_archive import only_from, played
from tests.web.packages.support import GAME, read_the_rules_and_play
from tests.web.support import PHONE, check_accessibility, play_house, set_speed

pytestmark = pytest.mark.slow

#: The same rules under another name, for which there are no files.
PLAIN = """
from high_low_game.game import Tricks

class Plain(Tricks):
    name = "some.plain"

GAME = Plain()
"""
ENTRIES = f"[fogline.games]\n{GAME} = high_low_game:GAME\nsome.plain = plain_game:GAME"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    write_new_game(GAME, installed := folder / GAME)
    write(installed / "high_low_game/web" / GAME / "more.json", "[1]")
    write(installed / "plain_game.py", PLAIN)
    write(installed / "games-1.dist-info/METADATA", "Name: games\nVersion: 1")
    write(installed / "games-1.dist-info/entry_points.txt", ENTRIES)
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(installed), prepend=os.pathsep)
        server = Server(folder, games=f"{GAME},some.plain").start()
    yield server
    server.__exit__()


def test_its_files_are_served_as_the_sites_own_are(site):
    own = httpx.get(f"{site.url}/games/pennies.js").headers
    theirs = httpx.get(f"{site.url}/games/{GAME}.js").headers
    for header in ("content-type", "content-security-policy", "x-content-type-options"):
        assert theirs[header] == own[header]
    assert httpx.get(f"{site.url}/games/{GAME}/more.json").json() == [1]
    assert httpx.get(f"{site.url}/games/{GAME}/%2e%2e/%2e%2e/state.py").status_code == 404


def test_it_is_played_on_its_own_table_and_its_moves_are_listed(browsers, site):
    read_the_rules_and_play(page := browsers.open(PHONE), site)
    check_accessibility(page)
    page.get_by_role("button", name="List all moves").click()
    expect(moves := page.locator(".moves button")).to_have_count(10)
    expect(moves.first).to_contain_text("(lead)")
    moves.first.click()
    expect(page.locator(".match")).to_have_attribute("data-frame", "1")


@pytest.mark.parametrize(
    ("game", "shown"), [(GAME, ".game-high-low .face"), ("some.plain", "text=Played so far")]
)
def test_an_archive_holds_its_table_or_its_words(site, served, page, game, shown):
    (folder, address), cup = served, played(site, game)
    command(site, "tournament", "archive", cup["id"], folder)
    strays = only_from(page, address)
    page.goto(f"{address}#/tournaments/{cup['id']}?tab=matches")
    page.locator("main a[href^='#/matches/']").first.click()
    expect(page.locator(shown).first).to_be_visible()
    expect(page.locator(".moves button")).to_have_count(10)
    expect(page.locator(".plain-rules")).to_have_count(int(game != GAME))
    assert strays() == []


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        ("export default {", "SyntaxError"),
        ("export default { mount: () => missing }", "missing is not defined"),
        ("export default { mount: () => () => missing, toAct: () => missing }", "missing is not"),
    ],
    ids=["loading", "mounting", "drawing"],
)
def test_a_script_that_fails_leaves_the_plain_table(browsers, site, script, cause):
    browsers.excuse(cause)
    page, broken = browsers.open(), {"body": script, "content_type": "text/javascript"}
    page.route(f"**/games/{GAME}.js", lambda route: route.fulfill(**broken))
    play_house(page, site, GAME, bot="greedy", config={"hand_size": 1})
    expect(page.get_by_text("own table failed")).to_contain_text(cause)
    set_speed(page)
    page.get_by_role("button", name="(lead)").click()
    expect(page.locator(".match")).to_have_attribute("data-phase", "over")
