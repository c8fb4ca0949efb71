import re

import pytest
from playwright.sync_api import expect

from tests.engines.stage.support import starter
from tests.web.support import (
    PHONE,
    api,
    become_guest,
    check_accessibility,
    hold_question,
    next_turn,
    open_match,
    pass_on,
    play_house,
    resign,
    set_speed,
)

pytestmark = pytest.mark.slow

SEED = f"{3:032x}"
MARKUP = "<img src=x onerror=alert(1)>"
#: Every hand holds these two, whose names and codes are markup.
DUO = {
    "name": MARKUP,
    "max_copies": 48,
    "cards": [
        {"id": 1, "code": "<b>", "name": MARKUP, "type": "member", "cost": 2, "blades": 2}
        | {"hearts": {"red": 1}, "cheer": "red", "on_activate": [{"hearts": 1, "colour": "blue"}]},
        {"id": 2, "name": f"{MARKUP}!", "type": "live", "score": 2, "needs": {"blue": 1}},
    ],
    "decks": {MARKUP: {"<b>": 48, "2": 12}},
}


def play_duo(page, server):
    config = {"cards": DUO, "force_start_order": 0}
    match = play_house(page, server, "stage", bot="idle", seed=SEED, config=config)
    assert next_turn(page)
    return match


def last_view(server, match, viewer):
    return server.get(f"/matches/{match}/frames", viewer=viewer)["frames"][-1]["view"]


def click_something(page):
    """Close a performance, or else use a card, activate a member or pass."""
    for choice in (".show footer button", ".target", ".hand .legal", ".activate", ".pass"):
        if page.locator(choice).count():
            return page.locator(choice).last.click()
    raise AssertionError("there is nothing to click")


def test_clicks_finish_a_match_and_the_replay_shows_what_was_hidden(page, server):
    match = play_house(page, server, "stage", seed=SEED, setup="Chorus")
    assert next_turn(page)
    expect(page.locator(".hand .face")).to_have_count(6)
    expect(page.locator(".far-hand")).to_be_hidden()
    check_accessibility(page)
    set_speed(page)
    while next_turn(page):
        click_something(page)

    result = server.get(f"/matches/{match}")["result"]
    assert (result["reason"], max(result["scores"])) == ("played_out", 3)
    expect(page.locator(".points .won")).to_have_count(sum(result["scores"]))
    expect(page.locator(".show .verdict")).to_contain_text("point")
    check_accessibility(page)

    open_match(page, server, match, viewer="full", frame=0)
    hand = server.get(f"/matches/{match}/frames", viewer="full")["frames"][0]["view"]["seats"][1]
    names = {card["name"] for card in starter()["cards"] if card["id"] in hand["hand"]}
    assert set(page.locator(".far-hand .name").all_text_contents()) == names
    page.locator(".far").get_by_role("button", name="Deck").click()
    expect(page.locator("dialog .face")).to_have_count(54)
    check_accessibility(page)
    open_match(page, server, match, viewer="public", frame=0)
    expect(page.locator(".hand .back")).to_have_count(6)


def test_keys_play_a_round_that_is_shown_step_by_step_and_markup_stays_text(page, server):
    match = play_duo(page, server)
    member, live = page.locator(".hand .member").first, page.locator(".hand .live").first
    expect(member).to_contain_text(f"{MARKUP}2Activate Gain 1 blue heart.")
    expect(page.locator(".hand .coverage").first).to_have_text("1 short")

    def pick(card):
        for _ in range(6):
            page.keyboard.press("ArrowRight")
            if card.evaluate("face => face.parentElement.ariaPressed") == "true":
                return

    def press(key, told):
        page.keyboard.press(key)
        expect(page.locator(".apron p")).to_contain_text(told)
        assert next_turn(page)

    pick(member)
    expect(page.get_by_role("button", name="Play centre for 2 energy")).to_be_visible()
    press("2", f"plays {MARKUP} in the centre")
    pick(member)
    refusal = page.get_by_label("Status").get_by_role("alert")
    expect(refusal).to_have_text("That costs 2 energy, and you have 1 unspent.")
    page.keyboard.press("2")
    expect(refusal).to_contain_text("already played into that slot")
    page.keyboard.press("Escape")
    press("2", "gains 1 blue heart")
    expect(page.locator(".near .tapped")).to_contain_text("Tapped")
    pick(live)
    page.keyboard.press("r")
    expect(page.locator("dialog .name")).to_have_text(f"{MARKUP}!")
    page.keyboard.press("Escape")
    press("s", f"sets {MARKUP}!")
    expect(page.locator(".near .lives .coverage")).to_have_text("Covered")

    page.evaluate("""() => {
        window.steps = [];
        addEventListener("animationstart", ({ target, animationName }) => {
            if (animationName === "stage-step") steps.push(target.textContent);
        });
    }""")
    page.keyboard.press("p")
    page.wait_for_function("() => steps.at(-1)?.includes('total of 2 against 0')")
    order = ".*".join(["Stage", "Pool", "Passed", "Total2", "takes the point"])
    assert re.search(order, " ".join(page.evaluate("steps")))
    assert next_turn(page)
    page.get_by_role("button", name="Last show").click()
    expect(page.locator(".show .passed")).to_contain_text(MARKUP)
    assert page.locator(".match img, dialog img").count() == 0
    resign(page)
    assert last_view(server, match, 0)["seats"][0]["points"] == 1


def test_a_card_can_be_dragged_and_a_reload_resumes(page, server):
    play_duo(page, server)
    page.locator(".hand .member").first.hover()
    page.mouse.down()
    page.locator(".near .place").last.hover()
    page.get_by_role("button", name="Play right").hover()
    page.mouse.up()
    expect(page.locator(".near .place").last.locator(".name")).to_have_text(MARKUP)
    page.reload()
    page.get_by_role("button", name="Activate right").click()
    expect(page.locator(".log li")).to_contain_text(["activates", "plays", "leads"])


def test_a_pass_before_the_action_ids_arrive_waits_for_them(page, server):
    held = hold_question(page, "ids")
    play_duo(page, server)
    page.keyboard.press("p")
    expect(page.locator(".hand .holder")).to_have_count(6)
    expect(page.locator(".hand .legal, .hand .idle")).to_have_count(0)

    pass_on(page, held)
    expect(page.locator(".log")).to_contain_text("No live passed")
    assert next_turn(page)
    expect(page.locator(".hand .legal")).to_have_count(7)
    assert len(held) == 1


def test_it_fits_a_phone(browsers, server):
    page = browsers.open(PHONE, has_touch=True)
    play_duo(page, server)
    page.locator(".hand .live").first.tap()
    expect(page.get_by_role("button", name="Set live")).to_be_in_viewport()
    check_accessibility(page)
    page.get_by_role("button", name="Set live").tap()
    expect(page.locator(".near .lives .name")).to_have_count(1)
    assert next_turn(page)
    page.get_by_role("button", name="Pass", exact=True).tap()
    expect(page.locator(".log")).to_contain_text("No live passed")


def test_one_player_chooses_a_deck_and_the_other_pastes_one(browsers, server):
    host, guest = browsers.open(), browsers.open()
    browsers.excuse("status of 4")
    for page in (host, guest):
        become_guest(page, server)
    host.goto(f"{server.url}/#/new/stage")
    host.get_by_role("combobox", name="Deck").select_option(label="Chorus")
    expect(host.locator(".preview")).to_contain_text("Choirmaster")
    host.get_by_role("button", name="Create lobby").click()

    guest.goto(host.get_by_label("Invite link").input_value())
    guest.get_by_role("combobox", name="Deck").select_option(label="Build or paste a deck…")
    typed, problem = guest.get_by_label("Deck list"), guest.locator(".problem:not(:empty)")
    typed.fill("4x Busker\n4x Buster")
    guest.get_by_role("button", name="Take this seat").click()
    expect(problem).to_contain_text("line 2: Starter has no card that '4x Buster' names")
    expect(typed).to_have_value("4x Busker\n4x Buster")
    check_accessibility(guest)

    decks = starter()["decks"]
    rows = "Card;Count\r\n" + "".join(f"{code};{n}\r\n" for code, n in decks["Rivals"].items())
    for encoding, shown in (("utf-16", "4x Busker"), ("utf-8-sig", "Card;Count")):
        file = {"name": "deck.csv", "mimeType": "text/csv", "buffer": rows.encode(encoding)}
        guest.get_by_label("Or load a file").set_input_files(file)
        expect(guest.get_by_text("deck.csv is not UTF-8")).to_have_count(int(encoding == "utf-16"))
        expect(typed).to_have_value(re.compile(f"^{shown}"))
    guest.get_by_role("button", name="Take this seat").click()

    expect(host.locator(".hand .face")).to_have_count(6)
    match = re.search(r"matches/(\w+)", host.url)[1]
    resign(guest)
    for side, name in zip(
        last_view(server, match, "full")["seats"], ("Chorus", "Rivals"), strict=True
    ):
        assert {f"ST-{card}" for card in side["deck_list"]} == decks[name].keys()


def test_a_lobbys_own_set_is_offered_as_text(page, server):
    become_guest(page, server)
    lobby = api(page, server, "/lobbies", game="stage", seats=[None, None], config={"cards": DUO})
    page.goto(f"{server.url}/#/lobbies/{lobby['id']}")
    expect(page.get_by_role("combobox", name="Deck").locator("option").first).to_have_text(MARKUP)
    expect(page.locator(".preview .name")).to_have_text([MARKUP, f"{MARKUP}!"])
    assert page.locator("img[src=x]").count() == 0

    page.goto(f"{server.url}/#/new/stage")
    page.get_by_label("Pool mode").check()
    expect(page.get_by_text("deals each seat a random deck")).to_be_visible()
