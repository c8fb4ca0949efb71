"""A course in the browser, from its class list to its grades. The server's test has a cluster."""

import io
import re
import zipfile
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from tests.server.submissions.support import bot_source, in_seconds, put, start_runner, zipped
from tests.server.submissions.test_course import BROKEN, ROSTER, table
from tests.web.submissions.support import (
    confirm,
    downloaded,
    expect_verdict,
    follow,
    hand_in,
    open_runners,
    press,
    problem,
    submission,
)
from tests.web.support import DESKTOP, PHONE, check_accessibility

pytestmark = pytest.mark.slow

FINAL = "<i>Final</i> & co"


@pytest.fixture
def runners():
    with ExitStack() as stack:
        yield stack


def add_runner(lecturer, site, runners):
    open_runners(lecturer, site)
    expect(lecturer.get_by_text("Uploads are off until the site has one")).to_be_visible()
    lecturer.get_by_label("Runner's name").fill("Lab")
    press(lecturer, "Add runner")
    expect(lecturer.locator(".token")).to_contain_text("Lab")
    command = lecturer.locator(".token pre").inner_text()
    token = re.fullmatch(rf"FOGLINE_TOKEN=(\w+) fogline runner --server '{site.url}'", command)
    runners.enter_context(start_runner(site, token=token[1]))
    expect(lecturer.get_by_text("Connected", exact=True)).to_have_count(1)


def set_pace(lecturer, site, pace):
    lecturer.goto(f"{site.url}/#/organizer/runners")
    lecturer.get_by_label("Ladder matches an hour").fill(pace)
    with lecturer.expect_response("**/uploads"):
        press(lecturer, "Save")


def create_final(lecturer, site):
    """Its id, and the rows of tokens.csv."""
    follow(lecturer, "New tournament")
    lecturer.get_by_label("Name", exact=True).fill(FINAL)
    lecturer.get_by_role("combobox", name="Game").select_option("pennies")
    lecturer.get_by_label("Seats", exact=True).fill("2")
    lecturer.get_by_label("Hand-in deadline").fill("2020-01-15T23:59")
    press(lecturer, "Create tournament")
    expect(problem(lecturer)).to_have_text("The deadline has already passed.")
    lecturer.get_by_label("Hand-in deadline").fill("2099-01-15T23:59")
    lecturer.get_by_label("Begin by itself, once the hand-ins").check()
    check_accessibility(lecturer)
    press(lecturer, "Create tournament")
    press(lecturer.get_by_role("dialog"), "Create it")  # although Pennies for two always ties
    lecturer.get_by_label("Or rows").fill(ROSTER)
    press(lecturer, "Preview")
    press(lecturer, "Enter 5 entrants")
    mailing = downloaded(lecturer, lecturer.get_by_role("link", name="Download"))
    expect(lecturer.locator(".tokens pre")).to_contain_text("fogline submit my_bot.py --tournament")
    return site.get("/tournaments")["tournaments"][0]["id"], table(mailing.decode())


def student(browsers, row, viewport=DESKTOP):
    """Follows the link that was mailed, and goes on to the team's submissions."""
    page = browsers.open(viewport, timezone_id="America/New_York", locale="en-US")
    page.goto(row["link"])
    page.get_by_label("New password").fill("a long password")
    press(page, "Save and sign in")
    follow(page, f"Submissions: {row['name']}")
    return page


def test_a_course_runs_from_its_roster_to_its_grades(new_site, runners, browsers):
    site, lecturer = new_site(), browsers.open(timezone_id="Europe/Berlin", locale="en-GB")
    browsers.excuse("status of 40[39]")
    add_runner(lecturer, site, runners)
    lecturer.get_by_label("Who may upload").select_option("entrants")
    lecturer.get_by_label("Notes for authors").fill("Ask <b>us</b>\nfor more.")
    set_pace(lecturer, site, "0")
    check_accessibility(lecturer)
    final, mailing = create_final(lecturer, site)
    zoe, sam, ada, li = (student(browsers, row) for row in mailing[:4])
    max_ = student(browsers, mailing[4], PHONE)
    entry = zoe.get_by_role("group", name=FINAL)
    expect(entry).to_contain_text(re.compile(r"Jan 15, 2099, 5:59\sPM EST"))
    expect(entry).to_contain_text("Nothing is handed in.")
    expect(zoe.get_by_text("Ask <b>us</b>")).to_be_visible()

    # Good, replaced by a team-mate, and broken. The Bats never hand anything in.
    hand_in(zoe, bot_source("print('first')"), note="<img src=x> first try")
    hand_in(ada, bot_source("return 0"), "foxes.py")
    hand_in(li, BROKEN)
    expect(expect_verdict(zoe, 1, "passed")).to_contain_text("<img src=x> first try")
    hand_in(
        sam, second := zipped({"owls/bot.py": bot_source("print('<b>second</b>')")}), "owls.zip"
    )
    expect(expect_verdict(sam, 2, "passed")).to_contain_text("Active")
    expect(entry).to_contain_text("Would freeze#2")
    expect_verdict(ada, 1, "passed")
    hand_in(ada, BROKEN)
    log = expect_verdict(ada, 2, "failed").get_by_role("log", name="Build log")
    expect(log).to_contain_text("no_such_library")
    expect(submission(ada, 1)).to_contain_text("Active")
    check_accessibility(ada)
    expect_verdict(li, 1, "failed")
    li.goto(f"{site.url}/#/players/Owls/submissions")
    expect(li.get_by_text("Only the bot, its authors and the organizer")).to_be_visible()

    # The practice ladder plays, and a team reads what its own bot printed.
    set_pace(lecturer, site, "")
    expect(submission(sam, 2).get_by_role("link", name="Rating")).to_be_visible()
    set_pace(lecturer, site, "0")
    check_accessibility(sam)
    sam.get_by_role("row").filter(has_text="Ladder").last.get_by_role("link").click()
    expect(sam.get_by_role("log", name="Output of Owls #2")).to_contain_text("<b>second</b>")
    expect(sam.get_by_role("heading", level=1)).to_contain_text("Foxes #1")
    check_accessibility(sam)
    ada.goto(sam.url)
    expect(ada.locator(".seat-log b")).to_have_text("Foxes #1")
    ada.goto(f"{site.url}/#/ladders/pennies")
    expect(ada.get_by_role("row", name="Owls #2").get_by_role("link")).to_have_count(1)
    check_accessibility(ada)
    follow(ada, "Play Foxes")
    expect(ada.get_by_label("Seat 2")).to_have_value("uploaded:Foxes")

    # The lecturer moves the deadline, and gives the Sloths longer.
    lecturer.goto(f"{site.url}/#/tournaments/{final}")
    follow(lecturer, "Hand-ins")
    press(lecturer, "Move the deadline")
    expect(lecturer.get_by_label("Deadline", exact=True)).to_have_value("2099-01-15T23:59")
    lecturer.get_by_label("Deadline", exact=True).fill("2099-01-16T12:00")
    confirm(lecturer, "Save")
    expect(entry).to_contain_text(re.compile(r"Jan 16, 2099, 6:00\sAM EST"))
    press(lecturer, "Extend: Sloths")
    press(lecturer, "Save")
    expect(lecturer.get_by_role("dialog")).to_contain_text("An extension ends after the deadline")
    lecturer.get_by_label("Until").fill("2099-01-20T12:00")
    confirm(lecturer, "Save")
    expect(lecturer.get_by_role("row", name="Sloths")).to_contain_text("20 Jan 2099, 12:00 CET")
    check_accessibility(lecturer)

    # Time passes. A late upload is refused and loses nothing; it can still go to the ladder.
    put(site, f"/tournaments/{final}/deadline", deadline=in_seconds(0))
    expect(entry).to_contain_text("Frozen#2")
    hand_in(zoe, bot_source("print('late')"), note="one more")
    expect(problem(zoe)).to_contain_text("It is too late")
    zoe.get_by_label("Tournament").select_option("None")
    press(zoe, "Hand in")
    expect(expect_verdict(zoe, 3, "passed")).to_contain_text("one more")
    expect(submission(zoe, 2)).to_contain_text(f"Hand-in for {FINAL}")
    max_.goto(f"{site.url}/#/tournaments/{final}")
    expect(max_.get_by_role("row", name="Owls")).to_contain_text("Ready")
    expect(max_.get_by_role("link", name="Submissions")).to_have_count(1)
    follow(max_, "Submissions: Sloths")
    expect(max_.get_by_role("group", name=FINAL)).to_contain_text("Extended toJan 20, 2099")
    hand_in(max_, bot_source())
    expect_verdict(max_, 1, "passed")
    check_accessibility(max_)
    put(site, f"/tournaments/{final}/entrants/Sloths/extension", until=in_seconds(0))

    expect(lecturer.get_by_text("3 of 3 matches decided")).to_be_visible()
    archive = downloaded(lecturer, lecturer.get_by_role("button", name="All hand-ins"))
    with zipfile.ZipFile(io.BytesIO(archive)) as hand_ins:
        assert hand_ins.read("Owls/owls.zip") == second
    follow(lecturer, "Standings")
    expect(lecturer.get_by_role("row", name="Owls")).to_contain_text("Owls #2")
    left_out = {"Moles": "no submission passed the entry check", "Bats": "nothing was handed in"}
    for name, cause in left_out.items():
        expect(lecturer.get_by_role("row", name=name)).to_contain_text(f"Took no part: {cause}")
    check_accessibility(lecturer)
    grades = downloaded(lecturer, lecturer.get_by_role("button", name="Standings CSV"))
    assert {
        row["student_id"]: (row["versions"], row["played"]) for row in table(grades.decode())
    } == {
        "1001": ("#2", "2"),
        "1002": ("#2", "2"),
        "1003": ("#1", "2"),
        "1004": ("", "0"),
        "1005": ("#1", "2"),
        "1006": ("", "0"),
    }
