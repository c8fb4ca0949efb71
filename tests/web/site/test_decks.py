"""Building a deck, keeping it, and bringing it along."""

import pytest
from playwright.sync_api import expect

from tests.engines.stage.support import starter
from tests.harness import ADMIN_TOKEN
from tests.polling import eventually
from tests.server.submissions.support import in_seconds
from tests.web.site.support import (
    deck_in,
    deck_menu,
    hit,
    open_match_id,
    press,
    save_deck,
)
from tests.web.support import become_guest, check_accessibility

pytestmark = pytest.mark.slow

DECKS = starter()["decks"]
MARKUP = "<b>Mine</b>"


def test_a_visitor_builds_a_deck_saves_it_and_plays_it(page, server):
    page.goto(f"{server.url}/#/setups/stage")
    typed, counts = page.get_by_label("Deck list"), page.locator(".counts")
    faults = page.get_by_role("list", name="Faults").get_by_role("listitem")
    typed.fill("5x “Busker”\n4x Buster\nST–101 × 2")
    press(page, "Remove Busker")  # before the list has been read
    expect(counts).to_contain_text("Members 4 of 48Lives 2 of 12")
    expect(faults).to_contain_text(["'4x Buster'", "but this has 4 and 2"])
    page.reload()
    expect(faults).to_have_count(2)
    assert typed.input_value().startswith("4x Buster\n4x ST-1 ")
    check_accessibility(page)

    deck_menu(page).select_option(label="Classic")
    press(page, "Start from this deck")
    press(page.get_by_role("dialog"), "Replace it")
    expect(page.get_by_text("This deck is ready")).to_be_visible()
    cards = page.locator(".catalogue li:visible")
    show = page.get_by_role("combobox", name="Show")
    show.select_option("In the deck")
    expect(cards).to_have_count(len(DECKS["Classic"]))
    press(page, "Remove Busker")
    show.select_option("Members")
    page.get_by_label("Search").fill("choir master")
    page.get_by_label("Search").press("Enter")
    expect(counts).to_contain_text("Members 47 of 48")
    hit(cards.locator(".face"))
    expect(counts).to_contain_text("Members 48 of 48")
    added = cards.locator(".stepper small").inner_text()

    page.get_by_label("Save as").fill(MARKUP)
    press(page, "Save deck")
    press(page.get_by_role("dialog"), "Save")
    expect(page.get_by_text(f"{MARKUP} is saved")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download")
    assert f"1x {added}  # Choirmaster\n" in download.value.path().read_text()

    page.goto(f"{server.url}/#/new/stage")
    deck_menu(page).select_option(label=MARKUP)
    expect(page.locator(".preview")).to_contain_text("Choirmaster")
    press(page, "Fill open seats with house bots")
    check_accessibility(page)
    press(page, "Create lobby")
    assert deck_in(page, server, open_match_id(page)) == {*DECKS["Classic"], added}

    page.goto(f"{server.url}/#/account")
    hit(page.get_by_role("link", name="Your Stage decks"))
    deck_menu(page).select_option(label=MARKUP)
    press(page, "Delete")
    press(page.get_by_role("dialog"), "Delete")
    expect(deck_menu(page)).not_to_contain_text(MARKUP)


def test_a_saved_deck_goes_to_the_ladder(page, browsers, server):
    become_guest(page, server)
    save_deck(page, server, "Mine", DECKS["Rivals"])
    page.goto(f"{server.url}/#/ladders/stage")
    hit(page.get_by_text("What you bring"))
    deck_menu(page).select_option(label="Mine")
    press(page, "Play a rated match")
    expect(page.get_by_text("Looking for opponents")).to_be_visible()
    check_accessibility(page)

    rival = browsers.open()
    rival.goto(f"{server.url}/#/ladders/stage")
    press(rival, "Play a rated match")
    press(rival.get_by_role("dialog"), "Play")
    match = open_match_id(page)
    assert open_match_id(rival) == match
    assert deck_in(page, server, match) == DECKS["Rivals"].keys()
    server.post(f"/matches/{match}/abort", ADMIN_TOKEN, reason="enough")
    eventually(lambda: server.get("/ladders/stage")["seeking"] == 0)


def test_no_late_answer_moves_the_ladders_button_from_under_a_click(browsers, server):
    become_guest(page := browsers.open(), server)
    save_deck(page, server, "Mine", "4x Busker")
    play, cards = page.get_by_role("button", name="Play a rated"), page.locator(".preview li")
    seen = []

    def look_first(route):
        if not seen:
            seen.append(play.count())
        route.continue_()

    def press_first(route):
        play.hover()
        page.mouse.down()
        route.continue_()

    page.route("**/api/v1/ladders/stage", look_first)
    page.goto(f"{server.url}/#/ladders/stage")
    page.get_by_text("What you bring").click()
    expect(cards.first).to_be_visible()
    assert seen == [0]

    before = cards.count()
    page.route("**/setups/preview", press_first)
    with page.expect_request_finished(lambda request: request.url.endswith("/setups/preview")):
        deck_menu(page).select_option(label="Mine")
    assert cards.count() == before > 1
    page.mouse.move(0, 0)
    page.mouse.up()
    expect(cards).to_have_count(1)


def test_an_entrant_checks_in_at_once_and_brings_a_saved_deck(page, server):
    me = become_guest(page, server)
    save_deck(page, server, "Mine", DECKS["Chorus"])
    entrants = [{"name": me, "kind": "person"}, {"name": "house:idle"}]
    times = {"start": in_seconds(600), "check_in_s": 3600}
    cup = server.post(
        "/tournaments", ADMIN_TOKEN, name="Cup", game="stage", entrants=entrants, **times
    )
    page.goto(f"{server.url}/#/tournaments/{cup['id']}")
    check_in = page.get_by_role("button", name="Check in")
    expect(check_in).to_be_in_viewport(ratio=1)
    hit(page.get_by_text("What you bring"))
    deck_menu(page).select_option(label="Mine")
    check_accessibility(page)
    with page.expect_request("**/setup") as sent:
        press(page, "Bring this")
    assert sent.value.post_data_json == {"setup": DECKS["Chorus"]} and sent.value.response().ok
    entered = deck_menu(page).locator("option:checked")
    expect(entered).to_have_text("The deck that is entered now")  # the form has been drawn anew
    hit(check_in)
    expect(check_in).to_have_count(0)
    page.reload()
    hit(page.get_by_text("What you bring"))
    expect(entered).to_have_text("The deck that is entered now")
    expect(page.get_by_label("The deck's cards").get_by_role("listitem").first).to_be_visible()
    with page.expect_request(lambda request: request.method == "PUT") as again:
        press(page, "Bring this")
    assert again.value.post_data_json == {"setup": DECKS["Chorus"]} and again.value.response().ok
    assert server.get(f"/tournaments/{cup['id']}")["entrants"][0]["checked_in"]
    server.post(f"/tournaments/{cup['id']}/cancel", ADMIN_TOKEN)
