"""The steps of an author and of the organizer."""

from urllib.parse import quote

from playwright.sync_api import expect

from tests.harness import ADMIN_TOKEN
from tests.web.support import api, become_guest


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def follow(within, name):
    within.get_by_role("link", name=name, exact=True).click()


def confirm(page, verb):
    press(page.get_by_role("dialog").last, verb)
    expect(page.get_by_role("dialog")).to_have_count(0)


def downloaded(page, control):
    with page.expect_download() as download:
        control.click()
    return download.value.path().read_bytes()


def open_runners(page, server):
    page.goto(f"{server.url}/#/organizer/runners")
    page.get_by_label("Organizer's token").fill(ADMIN_TOKEN)
    press(page, "Continue")
    expect(page.get_by_role("button", name="Add runner")).to_be_visible()


def open_new_bot(page, server, stem="bot", query=""):
    """A new guest's new bot, at its submissions page. Returns the bot's name."""
    bot = api(page, server, "/bots", name=f"{become_guest(page, server)} {stem}")["name"]
    page.goto(f"{server.url}/#/players/{quote(bot, safe='')}/submissions{query}")
    expect(page.get_by_role("button", name="Hand in")).to_be_visible()
    return bot


def choose(page, contents, name="bot.py"):
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": contents}
    page.get_by_label("File", exact=True).set_input_files(file)


def hand_in(page, contents, name="bot.py", note=""):
    choose(page, contents, name)
    page.get_by_label("Note").fill(note)
    press(page, "Hand in")


def submission(page, number):
    rows = page.get_by_role("list", name="Submissions").get_by_role("listitem")
    return rows.filter(has=page.locator("b", has_text=f"#{number}"))


def expect_verdict(page, number, verdict):
    expect(page.get_by_text(f"Submission {number} {verdict} the entry check.")).to_be_visible()
    return submission(page, number)


def problem(page):
    return page.locator("form > .problem")
