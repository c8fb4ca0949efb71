import csv
import re

import pytest
from playwright.sync_api import expect

from tests.harness import ADMIN_TOKEN
from tests.polling import eventually
from tests.server.contests.tournament.support import create, finished, names
from tests.web.support import PHONE, check_accessibility

pytestmark = pytest.mark.slow


def house_bots(how_many):
    return [{"name": name, "bot": "house:random"} for name in names(how_many)]


def open_tab(page, name):
    page.get_by_role("navigation", name="This tournament").get_by_role("link", name=name).click()
    return page.get_by_role("region", name=name)


def upload(page, roster):
    file = {"name": "roster.csv", "mimeType": "text/csv", "buffer": roster.encode()}
    page.get_by_label("Roster", exact=True).set_input_files(file)


def test_an_organizer_runs_a_tournament_from_the_page_while_a_visitor_follows(browsers, server):
    page, visitor = browsers.open(), browsers.open(PHONE)
    title, (absent, *house) = "<b>Cup</b> & co", names(4)
    page.goto(f"{server.url}/#/organizer")
    page.get_by_label("Organizer's token").fill(ADMIN_TOKEN)
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("Name", exact=True).fill(title)
    page.get_by_role("combobox", name="Game").select_option("hexwar")
    page.get_by_text("The game's options").click()
    page.get_by_role("combobox", name="Scenario").select_option("front")
    expect(page.get_by_role("combobox", name="Format")).to_have_value("tables")
    page.get_by_role("combobox", name="Game").select_option("pennies")
    page.get_by_label("Seats", exact=True).fill("2")
    check_accessibility(page)
    page.get_by_role("button", name="Create tournament").click()
    expect(page.get_by_role("dialog")).to_contain_text("every match of Pennies is a tie")
    page.get_by_role("button", name="Create it").click()

    upload(page, f"name\n{absent}\n{absent}\n")
    expect(page.locator(".roster-preview .problem")).to_contain_text("Row 3: the name")
    upload(page, f"Name;Bot\r\n{absent};\r\n" + "".join(f"{n};house:random\r\n" for n in house))
    page.get_by_role("button", name="Enter 4 entrants").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    (handed,) = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert server.get("/me", handed["token"])["name"] == absent
    check_accessibility(page)

    visitor.goto(f"{server.url}/#/tournaments")
    visitor.get_by_role("link", name=title).click()
    expect(visitor.get_by_text("3 of 4 ready")).to_be_visible()
    expect(visitor.get_by_role("button", name="Start")).to_have_count(0)
    page.get_by_role("button", name="Start").click()
    page.get_by_role("dialog").get_by_role("button", name="Start").click()
    expect(visitor.get_by_text("3 of 6 matches decided")).to_be_visible()
    open_tab(page, "Entrants").get_by_role("button", name=f"Withdraw: {absent}").click()
    page.get_by_role("dialog").get_by_role("button", name="Withdraw").click()
    expect(visitor.get_by_role("heading", level=1)).to_have_text(f"{title} Finished")
    expect(visitor.get_by_role("row").last).to_contain_text(re.compile(f"{absent}.*3 withdrawn"))
    check_accessibility(visitor)

    open_tab(visitor, "Rules")
    expect(visitor.get_by_role("listitem").nth(1)).to_contain_text("Head to head")
    results = open_tab(visitor, "Crosstable").locator("a.result-mark")
    expect(results).to_have_count(6)
    check_accessibility(visitor)
    results.first.click()
    expect(visitor.locator(".match[data-frame]")).to_be_visible()


def test_a_bracket_leads_to_each_match(page, server):
    tournament = finished(server, create(server, format="knockout", entrants=house_bots(5)))
    pairings = server.get(f"/tournaments/{tournament['id']}/pairings")["pairings"]
    page.goto(f"{server.url}/#/tournaments/{tournament['id']}")
    expect(page.locator(".matchup")).to_have_count(7)
    links = page.locator("a.result-mark").evaluate_all("all => all.map(link => link.hash)")
    assert set(links) == {f"#/matches/{pairing['match']}" for pairing in pairings}
    champion = server.get(f"/tournaments/{tournament['id']}/standings")["standings"][0]["name"]
    expect(page.locator(".matchup .through").last).to_contain_text(champion)
    check_accessibility(page)


def test_a_leaderboard_leads_to_a_rating_history_and_its_replays(own_server, page):
    entrants = ["house:idle", "house:greedy"]
    finished(own_server, create(own_server, game="stage", config={}, entrants=entrants, games=2))
    eventually(lambda: own_server.get("/ladders/stage")["behind"] == 0)
    page.goto(f"{own_server.url}/#/ladders")
    best = page.get_by_role("region", name="Leaderboard").get_by_role("row").nth(1)
    expect(best).to_contain_text(re.compile("Greedy bot.*2–0–0"))
    check_accessibility(page)
    best.get_by_role("link").click()
    # First what only the new page has: the leaderboard has such images too.
    expect(page.get_by_role("link", name="Win")).to_have_count(2)
    expect(page.get_by_role("img", name=re.compile("^From "))).to_be_visible()
    check_accessibility(page)
