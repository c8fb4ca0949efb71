"""Personal data, deletions, retention and backups, in the browser."""

import pytest
from playwright.sync_api import expect

from fogline_server.maintenance import backup
from tests.harness import ADMIN_TOKEN
from tests.server.contests.tournament.support import create, finished
from tests.server.maintenance.support import house_match, settled_ladder, unzipped
from tests.web.support import PHONE, api, become_guest, check_accessibility
from tests.web.test_teams import confirm, organize, press

pytestmark = pytest.mark.slow


def saved(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path()


def test_a_person_downloads_and_deletes_their_data(browsers, server):
    page = browsers.open(PHONE)
    browsers.excuse("401")
    name = become_guest(page, server)
    api(page, server, "/bots", name=f"{name}'s bot")
    page.request.put(f"{server.url}/api/v1/me/password", data={"password": "a long password"})
    page.goto(f"{server.url}/#/account")
    files = unzipped(saved(page, page.get_by_role("link", name="Download my data")).read_bytes())
    assert {f"{name}/player.json", f"{name}'s bot/player.json"} < files.keys()
    press(page, "Delete my data")
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"{name}'s bot")
    dialog.get_by_label("Your password").fill("not the password")
    press(dialog, "Delete")
    expect(dialog.get_by_role("alert")).to_contain_text("The password is wrong")
    check_accessibility(page)
    dialog.get_by_label("Your password").fill("a long password")
    confirm(page, "Delete")
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert server.request("GET", f"/players/{name}").status_code == 404


def test_the_organizer_deletes_each_kind_of_thing(own_server, browsers, page):
    browsers.excuse("404")  # a page may ask once more for what it has just deleted
    server, (name, _) = own_server, own_server.register()
    entrants = ["house:random", "house:idle"]
    cups = [create(server, game="stage", config={}, entrants=entrants) for _ in range(2)]
    for cup in cups:
        finished(server, cup)
    match, _ = house_match(server), house_match(server)
    organize(page, server)
    button = page.get_by_role("button", name=f"Download data: {name}")
    assert f"{name}/player.json" in unzipped(saved(page, button).read_bytes())
    press(page, f"Delete: {name}")
    confirm(page, "Delete")
    expect(page.get_by_text("Nobody has registered yet")).to_be_visible()

    page.goto(f"{server.url}/#/matches/{match}")
    press(page, "Delete match")
    confirm(page, "Delete")
    expect(page.get_by_text("1 match deleted.")).to_be_visible()
    page.goto(f"{server.url}/#/tournaments/{cups[0]['id']}")
    press(page, "Delete")
    check_accessibility(page)
    confirm(page, "Delete")
    expect(page).to_have_url(f"{server.url}/#/tournaments")
    assert len(server.get("/tournaments")["tournaments"]) == 1
    assert settled_ladder(server, "stage")["players"]
    page.goto(f"{server.url}/#/ladders/stage")
    press(page, "Delete ladder")
    confirm(page, "Delete")
    expect(page.get_by_text("0 rated players")).to_be_visible()

    page.goto(f"{server.url}/#/organizer/storage")
    backup.check(saved(page, page.get_by_role("button", name="Download a backup")), "the download")
    page.get_by_label("Days to keep them").fill("0.000001")
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("Delete 1 match now?")
    confirm(page, "Delete")
    expect(page.get_by_text("Saved. 1 match deleted.")).to_be_visible()
    assert len(server.get("/matches")["matches"]) == 1
    page.set_viewport_size(PHONE)
    check_accessibility(page)
    page.get_by_role("link", name="Audit trail").click()
    expect(page.get_by_text("Deleted a ladder")).to_be_visible()
    assert len(server.get("/audit", ADMIN_TOKEN)["entries"]) >= 7
