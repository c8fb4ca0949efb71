"""No input is lost or misread on the way to a lobby."""

import json
import re

import pytest
from playwright.sync_api import expect

from fogline_engines.hexwar.formats.scenario_files import BUILT_IN_FOLDER
from tests.engines.stage.support import starter
from tests.web.site.support import choose_file, deck_in, deck_menu, fault, open_match_id, press
from tests.web.support import api, become_guest, check_accessibility

pytestmark = pytest.mark.slow


def test_a_typed_deck_outlasts_pool_mode_and_a_corrected_card_file(page, server, tmp_path):
    become_guest(page, server)
    page.goto(f"{server.url}/#/new/stage")
    cards, typed = starter() | {"name": "Mended"}, page.get_by_label("Deck list")
    text = "".join(f"{copies}x {code}\n" for code, copies in cards["decks"]["Rivals"].items())
    deck_menu(page).select_option("own")
    typed.fill(text)
    page.get_by_label("Pool mode").check()
    expect(typed).to_have_count(0)
    page.get_by_label("Pool mode").uncheck()
    expect(typed).to_have_value(text)

    file, picker = tmp_path / "set.json", page.get_by_label("Card set, as JSON")
    for contents, cause in [
        ("[]", "“Card set”: a card file holds one object"),
        ('{"name": "A", "name": "B"}', "Card set: set.json: the field 'name' is given twice"),
    ]:
        file.write_text(contents)
        picker.set_input_files(file)
        expect(fault(page)).to_contain_text(cause)
        assert picker.input_value() == ""  # or a browser would ignore the same file
    file.write_text(json.dumps(cards))
    picker.set_input_files(file)
    expect(page.get_by_role("list", name="The cards of Mended")).to_be_visible()
    expect(fault(page)).to_have_count(0)
    check_accessibility(page)
    press(page, "Fill open seats with house bots")
    press(page, "Create lobby")
    assert deck_in(page, server, open_match_id(page)) == cards["decks"]["Rivals"].keys()


def test_a_scenarios_files_come_one_at_a_time_and_in_utf_16(page, server):
    become_guest(page, server)
    page.goto(f"{server.url}/#/new/hexwar")
    picker = page.get_by_label("Scenario, as JSON")
    names = ("MapInfo.json", "AgentsInfo.json")
    hexes, units = ((BUILT_IN_FOLDER / "duel" / name).read_text() for name in names)
    choose_file(picker, "MapInfo.json", hexes.encode("utf-16"))
    expect(fault(page)).to_contain_text("AgentsInfo.json is missing")
    choose_file(picker, "AgentsInfo.json", units.replace('"team_id": 0', '"team_id": 9').encode())
    expect(fault(page)).to_have_text(re.compile("^“Scenario”: AgentsInfo.json, .* team_id: must"))
    check_accessibility(page)
    choose_file(picker, "AgentsInfo.json", units.encode("utf-16"))
    expect(fault(page)).to_have_count(0)
    press(page, "Create lobby")
    lobby = page.get_by_label("Invite link").input_value().rpartition("/")[2]
    assert server.get(f"/lobbies/{lobby}")["config"]["scenario"] == "custom"


def test_the_first_click_after_a_correction_creates_the_lobby(page, server):
    become_guest(page, server)
    page.goto(f"{server.url}/#/new/stage")
    page.get_by_text("More options").click()
    page.get_by_label("Pool lives").fill("ST-101")
    press(page, "Create lobby")
    expect(fault(page)).to_contain_text("“Pool lives” are only for pool mode, which is off")
    page.get_by_label("Pool lives").clear()
    press(page, "Create lobby")
    expect(page.get_by_label("Invite link")).to_be_visible()


def test_the_deck_comes_before_the_seat_and_a_refusal_counts_seats_as_the_page_does(page, server):
    become_guest(page, server)
    lobby = api(page, server, "/lobbies", game="stage", seats=[None, "house:idle"])["id"]
    page.goto(f"{server.url}/#/lobbies/{lobby}")
    seat = page.get_by_role("button", name="Take this seat")
    assert deck_menu(page).bounding_box()["y"] < seat.bounding_box()["y"]
    check_accessibility(page)
    refusal = page.request.post(f"{server.url}/api/v1/lobbies/{lobby}/join", data={"seat": 1})
    assert refusal.json()["message"] == "the 2nd seat is taken or reserved"

    page.goto(f"{server.url}/#/replay")
    choose_file(page.locator("[type=file]"), "moves.json", b"[{}]")
    expect(page.locator(".problem")).to_have_text(re.compile("not a Fogline replay, .*fogline$"))


def test_the_house_bots_level_starts_easy_and_is_remembered(page, server):
    become_guest(page, server)
    page.goto(server.url)
    level = page.get_by_label("Level: Stage")
    card = page.get_by_role("listitem").filter(has=level)
    expect(level.locator("option:checked")).to_have_text("Easy: Random bot")
    expect(page.get_by_label("Level: Pennies")).to_be_hidden()
    check_accessibility(page)
    level.select_option(index=1)
    page.reload()
    press(card, "Play the house bot")
    assert server.get(f"/matches/{open_match_id(page)}")["players"][1] == "house:heuristic"
