"""A lecturer mends a tournament in the browser, and a visitor sees why."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.server.contests.corrections.test_remedies import UNEVEN, Cup, house
from tests.server.contests.tournament.support import names
from tests.web.contests.test_contests import open_tab
from tests.web.support import PHONE, check_accessibility
from tests.web.test_teams import confirm, organize, press

pytestmark = pytest.mark.slow


def organizing(browsers, cup):
    organize(page := browsers.open(), cup.server)
    page.goto(f"{cup.server.url}/#{cup.path}")
    return page


def test_settings_and_entrants_are_mended_before_and_after_the_start(browsers, server):
    absent, renamed, dropped = names(3)
    entrants = [*map(house, ("Dora", "Eve", "Fay", "Gus")), absent, dropped]
    cup = Cup(server, entrants=entrants, start="manual", clock={"move_ms": 7000})
    page, before = organizing(browsers, cup), cup.do("GET", "/settings")
    dialog = page.get_by_role("dialog")
    browsers.excuse("409")

    open_tab(page, "Settings")
    press(page, "Save changes")
    expect(page.get_by_text("Nothing differs.")).to_be_visible()
    page.get_by_label("Then a knockout of the best").fill("2")
    page.get_by_label("Best of").fill("3")
    page.get_by_label("Start", exact=True).fill("2020-01-01T10:00")
    check_accessibility(page)
    press(page, "Save changes")
    expect(dialog).to_contain_text("is in the past")
    check_accessibility(page)
    confirm(page, "Cancel")
    page.get_by_label("Start", exact=True).fill("")
    page.get_by_text("The clock").click()
    expect(page.get_by_label("Seconds for each move")).to_have_value("7")
    page.get_by_label("Seconds for each move").fill("")
    page.get_by_label("Seconds in the bank").fill("1.5")
    press(page, "Save changes")
    expect(dialog.get_by_role("listitem")).to_have_count(4)
    confirm(page, "Change")
    changes = {"knockout_of": 2, "best_of": 3, "clock": {"bank_ms": 1500}}
    assert cup.do("GET", "/settings") == before | changes

    listed = open_tab(page, "Entrants")
    press(listed, f"Remove: {dropped}")
    confirm(page, "Remove")
    expect(listed.get_by_role("row", name=dropped)).to_have_count(0)
    press(listed, f"Edit: {absent}")
    dialog.get_by_label("Name").fill(renamed)
    confirm(page, "Save")
    expect(listed.get_by_role("row", name=renamed)).to_be_visible()
    press(listed, "Edit: Gus")
    dialog.get_by_label("Name").fill("eve")
    press(dialog, "Save")
    expect(dialog).to_contain_text("Eve is already entered")
    dialog.get_by_label("Name").fill("Lazy")
    dialog.get_by_label("Baseline").check()
    confirm(page, "Save")
    expect(listed.get_by_role("row", name="Lazy")).to_contain_text("baseline")
    check_accessibility(page)

    press(page, "Start")
    expect(dialog).to_contain_text("Nobody is connected.")
    confirm(page, "Start")
    page.get_by_label("Or rows").fill("name,bot\nHal,house:random")
    press(page, "Preview")
    press(page, "Enter 1 entrant")
    expect(listed.get_by_role("row", name="Hal")).to_be_visible()
    open_tab(page, "Settings")
    page.get_by_label("Seconds before a no-show forfeits").fill("0")
    expect(page.get_by_label("Best of")).to_have_count(0)
    press(page, "Save changes")
    confirm(page, "Change")
    expect(page.get_by_role("heading", level=1)).to_have_text("Test Cup Finished")
    assert cup.points().keys() == {"Dora", "Eve", "Fay", renamed, "Hal"}


def test_appeals_are_heard_and_shown_also_in_the_archive(own_server, served, browsers):
    idle = [house(name, "idle") for name in ("Eve", "Fay", "Gus")]
    entrants = [house("Dora", "greedy"), *idle, house("Lazy", "idle", kind="baseline")]
    cup = Cup(own_server, **UNEVEN, entrants=entrants, groups=2, knockout_of=4, best_of=3)
    cup.finish()
    (first,) = cup.get("/pairings", entrant="Dora", stage=1)["pairings"]
    page, reason = organizing(browsers, cup), "A <b>power</b> cut."
    dialog = page.get_by_role("dialog")
    expect(page.locator(".matchup").last).to_contain_text("Won 2 to 0")
    check_accessibility(page)

    press(open_tab(page, "Matches"), f"Play it again: pairing {first['number']}")
    expect(dialog).to_contain_text("The knockout waits for it.")
    press(dialog, "Play it again")
    assert cup.get()["corrections"] == []
    dialog.get_by_label("Reason").fill(reason)
    check_accessibility(page)
    confirm(page, "Play it again")
    cup.finish()
    press(page, "Void: pairing 0")
    dialog.get_by_label("Reason").fill("The wrong deck.")
    confirm(page, "Void")
    expect(page.get_by_role("row", name="The wrong deck.")).to_contain_text("Void")
    check_accessibility(page)
    listed = open_tab(page, "Entrants")
    for name in ("Eve", "Dora"):
        press(listed, f"Disqualify: {name}")
        dialog.get_by_label("Reason").fill("Copied.")
        confirm(page, "Disqualify")
        expect(listed.get_by_role("button", name=f"Reinstate: {name}")).to_be_visible()
    press(listed, "Reinstate: Eve")
    expect(listed.get_by_role("button", name="Disqualify: Eve")).to_be_visible()

    press(page, "Archive")
    with page.expect_download() as download:
        press(dialog, "Download")
    folder, archive = served
    shutil.unpack_archive(download.value.path(), folder, "zip")
    page.close()
    own_server.restart()

    for address, size in ((f"{own_server.url}/#{cup.path}", {}), (archive, {"viewport": PHONE})):
        visitor = browsers.open(**size)
        visitor.goto(address)
        expect(visitor.locator(".matchup").last).to_contain_text("Won by disqualification")
        expect(visitor.get_by_role("list", name="Key")).to_contain_text("an extra match")
        expect(visitor.locator(".corrections li")).to_contain_text(["Copied.", "deck", reason])
        expect(visitor.get_by_role("button", name=re.compile("Void|Disqualify"))).to_have_count(0)
        rows = open_tab(visitor, "Standings").get_by_role("row")
        expect(rows.first).to_contain_text("vs Lazy")
        expect(rows.nth(1)).to_contain_text("Champion")
        expect(rows.last).to_contain_text(re.compile("Dora.*Disqualified"))
        check_accessibility(visitor)
        open_tab(visitor, "Crosstable")
        expect(visitor.locator(".crosstable a.result-mark")).to_have_count(4)
        check_accessibility(visitor)

        visitor.get_by_role("link", name="the match struck out").last.click()
        place = visitor.locator(".match-place")
        expect(place).to_have_text(f"Test Cup · Round 1 · Struck out: {reason}")
        expect(visitor.locator(".match[data-frame]")).to_contain_text("Dora")
        check_accessibility(visitor)
        place.get_by_role("link").click()
        expect(visitor.get_by_role("heading", level=1)).to_contain_text("Test Cup")


def test_a_large_tournaments_page_fetches_only_the_pairings_that_it_shows(page, server):
    cup = Cup(server, entrants=names(45), start="manual", grace_s=3600)
    cup.do("POST", "/start")
    replies = []
    page.on("response", lambda reply: "/pairings?" in reply.url and replies.append(reply))

    def fetched():
        count = sum(len(reply.json()["pairings"]) for reply in replies)
        replies.clear()
        return count

    page.goto(f"{server.url}/#{cup.path}")
    expect(page.get_by_text("0 of 990 matches decided")).to_be_visible()
    assert fetched() == 0
    rows = open_tab(page, "Matches").get_by_role("row")
    page.get_by_role("link", name="Next").click()
    expect(rows.nth(1).get_by_role("cell").first).to_have_text("100")
    assert fetched() == 200
    open_tab(page, "Crosstable")
    expect(page.locator(".crosstable tbody tr")).to_have_count(40)
    fetched()
    page.get_by_role("link", name="Lower entrants").click()
    expect(page.locator(".crosstable .result-mark")).to_have_count(5 * 40)
    assert fetched() == 5 * 40
    page.close()
    cup.do("POST", "/cancel")
