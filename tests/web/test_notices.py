"""What the pages say of an aborted match, a sealed one, and a game that is warming up."""

import pytest
from playwright.sync_api import expect

from tests.guarantees.secrecy.test_setups_in_use import own_deck
from tests.harness import ADMIN_TOKEN
from tests.server.submissions.support import Author
from tests.web.test_teams import confirm, organize, press

pytestmark = pytest.mark.slow


def abort(page, button, reason):
    press(page, button)
    page.get_by_label("Reason").fill(reason)
    confirm(page, "Abort")


def test_the_organizer_aborts_from_a_matchs_page_and_from_a_players(browsers, own_server):
    name, _ = own_server.register()
    first, second = (own_server.start_match("pennies", [name, "house:random"]) for _ in range(2))
    page = browsers.open()
    organize(page, own_server)
    page.goto(f"{own_server.url}/#/matches/{first}")
    # This note moves the button when it comes.
    expect(page.get_by_text(f"{name} is not connected")).to_be_visible()
    abort(page, "Abort match", "a <b>test</b>")
    expect(page.get_by_text("a <b>test</b>")).to_be_visible()
    expect(page.get_by_role("button", name="Abort match")).to_be_hidden()
    page.goto(f"{own_server.url}/#/organizer/players")
    abort(page, f"Abort matches: {name}", "too many")
    assert own_server.get(f"/matches/{second}")["abort_reason"] == "too many"
    page.goto(f"{own_server.url}/#/players/{name}")
    abort(page, "Abort matches", "again")
    expect(page.get_by_text("Aborted 0 matches.")).to_be_visible()


def test_a_sealed_match_says_why(browsers, server):
    author, deck = Author(server), own_deck(0)
    author.configure("stage", setup=deck).raise_for_status()
    match = server.start_match("stage", [author.name, "house:random"], setups=[deck, None])
    server.post(f"/matches/{match}/abort", ADMIN_TOKEN, reason="enough")
    page = browsers.open()
    page.goto(f"{server.url}/#/matches/{match}")
    expect(page.get_by_text("This match opens once its players no longer use")).to_be_visible()
    expect(page.get_by_role("link", name="Download")).to_have_count(0)


@pytest.mark.parametrize("place", ["", "new/pennies"])
def test_a_game_that_is_warming_up_says_so_until_it_is_warm(browsers, server, place):
    def warming(route):
        facts = route.fetch().json()
        for game in facts if isinstance(facts, list) else [facts]:
            game["warming_up"] = game["name"] == "pennies" and not warm
        route.fulfill(json=facts)

    page, warm = browsers.open(), False
    for path in ("games", "games/pennies"):
        page.route(f"**/api/v1/{path}", warming)
    page.goto(f"{server.url}/#/{place}")
    expect(page.get_by_text("Pennies is still warming up")).to_be_visible()
    warm = True
    expect(page.get_by_text("still warming up")).to_have_count(0)
