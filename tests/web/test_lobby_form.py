"""The form for a new lobby, with each kind of option that the games have."""

import codecs
import json

import pytest
from playwright.sync_api import expect

from fogline_engines.hexwar.formats.scenario_files import BUILT_IN_FOLDER
from tests.web.support import PHONE, become_guest, check_accessibility

pytestmark = pytest.mark.slow


def open_form(page, server, game):
    become_guest(page, server)
    page.goto(f"{server.url}/#/new/{game}")


def create(page, server):
    page.get_by_role("button", name="Create lobby").click()
    link = page.get_by_label("Invite link").input_value()
    return server.get(f"/lobbies/{link.rpartition('/')[2]}")


def fault(page):
    return page.locator("form .problem:not(:empty)")


def test_ticks_add_up_and_a_clash_is_told_at_once(browsers, server):
    browsers.excuse("status of 422")
    page = browsers.open(PHONE)
    open_form(page, server, "doudizhu")
    page.get_by_label("Bomb quota").check()
    expect(fault(page)).to_contain_text("“Bomb quota” needs bidding")
    page.get_by_label("Bidding").check()
    expect(fault(page)).to_have_count(0)
    page.get_by_label("The bottom cards").check()
    page.get_by_label("First farmer's hand").check()
    check_accessibility(page)
    assert create(page, server)["config"] == {"bidding": True, "bomb_quota": True, "face_up": 17}
    expect(page.get_by_text("The bottom cards; First farmer's hand")).to_be_visible()


def test_seats_follow_the_scenario_which_may_come_from_files(browsers, server):
    browsers.excuse("status of 422")
    page = browsers.open()
    open_form(page, server, "hexwar")
    seats = page.locator("select[data-key^=seat]")
    expect(seats).to_have_count(2)
    expect(page.get_by_label("First team")).to_have_value("0")
    page.get_by_role("combobox", name="Scenario").select_option("front")
    expect(seats).to_have_count(4)
    seats.nth(3).select_option("You")

    def choose(files):
        chosen = [{"name": n, "mimeType": "text/plain", "buffer": b} for n, b in files.items()]
        page.get_by_label("Scenario, as JSON").set_input_files(chosen)

    files = {path.name: path.read_bytes() for path in (BUILT_IN_FOLDER / "duel").iterdir()}
    hexes = files.pop("MapInfo.json")
    for extra, cause in [
        ({}, "MapInfo.json is missing"),
        ({"Map copy.json": hexes}, "Map copy.json is none of MapInfo.json"),
        ({"MapInfo.json": hexes[:-9]}, "not valid JSON"),
    ]:
        choose(files | extra)
        expect(fault(page)).to_contain_text(cause)
    choose(files | {"mapinfo.JSON": codecs.BOM_UTF8 + hexes.replace(b"\n", b"\r\n")})
    expect(seats).to_have_count(2)
    page.get_by_label("First team").select_option("Seat 2")

    lobby = create(page, server)
    assert lobby["seats"] == [lobby["creator"], None]
    assert (lobby["config"]["scenario"], lobby["config"]["team_id"]) == ("custom", 1)
    assert lobby["config"]["map"] == server.post("/games/hexwar/preview")["config"]["map"]


#: An editor that brings whichever deck is typed, and shows how often it has been mounted.
_DECK_SCRIPT = """
import { el } from "../app/dom.js";
let mounts = 0;
export default {
  setupNeeds: ["pool"],
  setup({ root, config }) {
    const deck = el("textarea", { "aria-label": "Deck" });
    root.append(deck, `mount ${++mounts} of ${config.cards.name}`);
    return () => deck.value || null;
  },
};
"""


def test_each_filled_seat_brings_its_own_setup(browsers, server):
    browsers.excuse("status of 4")
    page = browsers.open()
    games = [game | {"has_script": True} for game in server.get("/games")]
    page.route("**/api/v1/games", lambda route: route.fulfill(json=games))
    script = {"body": _DECK_SCRIPT, "content_type": "text/javascript"}
    page.route("**/games/stage.js", lambda route: route.fulfill(**script))
    page.route("**/games/stage.css", lambda route: route.fulfill(content_type="text/css"))
    open_form(page, server, "stage")
    page.get_by_label("Deck").fill("mine")
    page.get_by_label("Pool mode").check()
    expect(page.get_by_text("mount 2 of")).to_be_visible()
    page.get_by_label("Pool mode").uncheck()
    expect(page.get_by_text("mount 3 of")).to_be_visible()

    page.get_by_label("Deck").fill("mine")
    page.get_by_label("Turn limit").fill("9")
    page.get_by_role("button", name="Fill open seats").click()
    page.get_by_text("What the bot in seat 2 brings").click()
    page.get_by_label("Deck").nth(1).fill("theirs")
    with page.expect_request("**/api/v1/lobbies") as sent:
        page.get_by_role("button", name="Create lobby").click()
    body = json.loads(sent.value.post_data)
    assert (body["setup"], body["setups"]) == ("mine", [None, "theirs"])
    assert body["config"] == {"turn_limit": 9, "force_start_order": -1}
    expect(fault(page)).to_contain_text("mine")
    expect(page.get_by_label("Deck").nth(1)).to_have_value("theirs")
