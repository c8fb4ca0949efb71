"""A lecturer enters a class and mends its mishaps, and a student joins a team."""

import re

import pytest
from playwright.sync_api import expect

from tests.harness import ADMIN_TOKEN, ROOT
from tests.server.contests.roster.support import PASSWORD, Course, rows_of
from tests.server.contests.tournament.support import create, finished, order
from tests.web.support import PHONE, api, become_guest, check_accessibility

pytestmark = pytest.mark.slow

PASTED = (ROOT / "tests" / "vectors" / "rosters" / "pasted.tsv").read_text(encoding="utf-8")


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def confirm(page, verb):
    press(page.get_by_role("dialog"), verb)
    expect(page.get_by_role("dialog")).to_have_count(0)


def organize(page, server):
    page.goto(f"{server.url}/#/organizer/players")
    page.get_by_label("Organizer's token").fill(ADMIN_TOKEN)
    press(page, "Continue")
    expect(page.get_by_role("button", name="Search")).to_be_visible()


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return rows_of(download.value.path().read_text("utf-8"))


def test_pasted_rows_are_shown_first_and_their_tokens_are_never_lost(browsers, own_server):
    page, server = browsers.open(), own_server
    browsers.excuse("ERR_FAILED")
    cup = create(server, start="manual", grace_s=0, format="knockout")
    organize(page, server)
    page.goto(f"{server.url}/#/tournaments/{cup['id']}")
    page.get_by_label("Or rows").fill(PASTED)
    press(page, "Preview")
    expect(page.get_by_text("Either 'Name' or 'Team' may name the entrants")).to_be_visible()
    expect(page.get_by_role("button", name=re.compile("^Enter"))).to_have_count(0)
    check_accessibility(page)
    page.get_by_role("button", name="Each row is an entrant").click()
    second = page.get_by_role("region", name="What was read").get_by_role("row").nth(2)
    expect(second.get_by_role("cell").nth(1)).to_have_text("Zoë Müller")
    page.get_by_label("A: Name").select_option("Real name")
    expect(second.get_by_role("cell")).to_have_text(["Row 3", "Köln", "Bot", "Zoë Müller"])
    check_accessibility(page)
    assert server.get(f"/tournaments/{cup['id']}")["entered"] == 0

    page.route(re.compile(r"/roster\?"), lambda route: (route.fetch(), route.abort()))
    press(page, "Enter 7 entrants")
    expect(page.get_by_text("The server's answer was lost")).to_be_visible()
    press(page, "Issue tokens again")
    confirm(page, "Issue")
    expect(page.locator(".tokens pre")).to_contain_text(f"--tournament {cup['id']}")
    page.get_by_role("link", name="Rules").click()
    expect(page.locator(".tokens")).to_be_hidden()
    page.reload()
    page.get_by_role("link", name="Entrants").click()
    handed = downloaded(page, page.get_by_role("link", name="Download"))
    assert server.get("/me", handed[1]["token"])["name"] == "Köln"
    check_accessibility(page)
    press(page, "Hide")
    confirm(page, "Hide them")
    expect(page.locator(".tokens")).to_have_count(0)
    assert "fog_" not in page.evaluate("JSON.stringify(sessionStorage)")

    order(server, cup, "start")
    finished(server, cup)
    graded = downloaded(page, page.get_by_role("button", name="Standings CSV"))
    assert {row["name"]: row["real_name"] for row in graded}["Köln"] == "Zoë Müller"


def test_a_member_sets_a_password_by_a_link_that_no_request_gives_away(browsers, server):
    page, course, asked = browsers.open(PHONE), Course(server), []
    browsers.excuse("status of 404")
    zoe, *_ = course.enter()
    order(server, {"id": course.id}, "cancel")
    page.on("request", lambda request: asked.append(f"{request.url} {request.headers}"))
    page.goto(zoe["link"])
    expect(page.get_by_text(course.owls)).to_be_visible()
    check_accessibility(page)
    page.get_by_label("Public name").fill(name := f"Zoë d’Or, {zoe['student_id']}.")
    page.get_by_label("New password").fill(PASSWORD)
    press(page, "Save and sign in")
    expect(page.get_by_role("heading", level=1)).to_contain_text(name)
    press(page, "New token")
    confirm(page, "Replace")
    token = re.search(r"fog_\w+", page.locator(".token pre").inner_text())[0]
    assert server.get("/me", token)["name"] == course.owls
    check_accessibility(page)
    page.get_by_role("link", name=course.owls, exact=True).click()
    expect(page.locator(".profile")).to_contain_text(f"Members: {name}")
    page.goto(zoe["link"])
    expect(page.get_by_text("This link does not work")).to_be_visible()
    assert [each for each in asked if zoe["link"][-48:] in each] == []


def test_an_owner_invites_a_friend_who_accepts_and_leaves(browsers, server):
    owner, friend = browsers.open(), browsers.open(PHONE)
    bot = api(owner, server, "/bots", name=f"{become_guest(owner, server)} bot")["name"]
    name = become_guest(friend, server)
    owner.goto(f"{server.url}/#/account")
    press(owner, "Invite")
    owner.get_by_label("Their name").fill(name)
    confirm(owner, "Invite")
    expect(owner.get_by_text(f"Invited: {name}")).to_be_visible()
    friend.goto(f"{server.url}/#/account")
    press(friend, "Accept")
    press(friend, f"Leave: {bot}")
    assert server.get(f"/players/{bot}")["members"] == [name]
    confirm(friend, "Leave")
    expect(friend.locator(".bots li")).to_have_count(0)


def test_the_organizer_mends_players_and_reads_what_was_changed(browsers, own_server):
    page, server, course = browsers.open(PHONE), own_server, Course(own_server)
    browsers.excuse("status of 409")
    zoe, *_ = course.enter()
    organize(page, server)
    press(page, f"Rename or edit: {course.owls}")
    page.get_by_label("Public name").fill(course.nulls)
    press(page, "Save")
    expect(page.get_by_role("dialog")).to_contain_text("is taken")
    check_accessibility(page)
    page.get_by_label("Public name").fill("Owls")
    confirm(page, "Save")
    press(page, "New token: Owls")
    confirm(page, "Replace")
    token = re.search(r"fog_\w+", page.locator(".token pre").inner_text())[0]
    assert server.get("/me", token)["name"] == "Owls"
    press(page, f"Remove: {zoe['account']} from Owls")
    confirm(page, "Remove")
    # The list is drawn again after the dialog has closed.
    expect(page.get_by_role("button", name=f"Remove: {zoe['account']} from")).to_have_count(0)
    press(page, "Add member: Owls")
    page.get_by_label("Real name").fill("<b>Late</b> Comer")
    confirm(page, "Add")
    expect(page.get_by_text("Send this to <b>Late</b> Comer")).to_be_visible()
    press(page, "Suspend: Owls")
    confirm(page, "Suspend")
    expect(page.get_by_role("button", name="Reinstate: Owls")).to_be_visible()
    assert server.request("GET", "/me", token).status_code == 403
    check_accessibility(page)

    page.get_by_label("Name, e-mail address").fill("müller")
    press(page, "Search")
    expect(page.get_by_role("list", name="Players").get_by_role("listitem")).to_have_count(1)
    press(page, f"Reset password: {zoe['account']}")
    confirm(page, "Reset")
    expect(page.locator(".token pre")).to_contain_text(f"{server.url}/#/password/")
    page.get_by_role("link", name="Audit trail").click()
    expect(page.locator(".records b")).to_have_text(
        [
            "Reset a password",
            "Suspended a player",
            "Added a member",
            "Removed a member",
            "Replaced a token",
            "Renamed a player",
            "Added entrants",
            "Created a tournament",
        ]
    )
    check_accessibility(page)
