"""The pages around a match: home, lobbies, accounts and replay files."""

import io
import re
import shlex

import pytest
from playwright.sync_api import expect

from fogline_server.matches.replays.file import read_replay, write_replay
from tests.harness import ADMIN_TOKEN, FOGLINE, Process, Server
from tests.web.support import PHONE, become_guest, check_accessibility, next_turn, open_match

HOSTILE = "<img src=x onerror=alert(1)>"


def game_card(page, title):
    return page.get_by_role("listitem").filter(has=page.get_by_role("heading", name=title))


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def finished_pennies(server):
    match = server.start_match("pennies", ["house:random"] * 3, config={"rounds": 6})
    server.wait_until_over(match)
    return match


def test_a_stranger_is_in_a_game_after_two_clicks(page, server):
    page.goto(server.url)
    press(game_card(page, "Pennies"), "Play the house bot")
    press(page.get_by_role("dialog"), "Play")
    assert next_turn(page)
    match = page.url

    page.get_by_role("link", name="Fogline").click()
    expect(page.get_by_role("region", name="Your matches")).to_contain_text("Pennies")
    expect(page.locator(".games > li")).to_have_count(len(server.get("/games")))
    check_accessibility(page)
    page.get_by_role("link", name="Your turn").click()
    assert next_turn(page)
    assert page.url == match


@pytest.fixture
def invite_only(tmp_path):
    with Server(tmp_path, registration="invite", invite_code="sesame") as running:
        yield running


@pytest.mark.slow
def test_an_empty_server_offers_a_match_and_asks_for_its_code(invite_only, browsers):
    page = browsers.open(PHONE)
    page.goto(invite_only.url)
    expect(page.get_by_text("No results yet")).to_be_visible()
    check_accessibility(page)
    press(page, "Watch the house bots play")
    assert int(page.locator(".match[data-frame]").get_attribute("data-frame")) < 20
    expect(page.locator(".match")).not_to_have_attribute("data-frame", "0")

    browsers.excuse("status of 403")
    page.go_back()
    press(game_card(page, "Pennies"), "Play the house bot")
    page.get_by_label("Invite code").fill("barley")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("needs the organizer's invite code")
    page.get_by_label("Invite code").fill(" sesame ")
    page.keyboard.press("Enter")
    assert next_turn(page)


@pytest.mark.slow
def test_two_browsers_play_through_an_invite_link_and_again(browsers, server):
    host, friend = browsers.open(), browsers.open(PHONE)
    host.goto(server.url)
    game_card(host, "Pennies").get_by_role("link", name="New lobby").click()
    host.get_by_label("Players").select_option("4")
    host.get_by_label("Seat 3").select_option("house:random")
    host.get_by_label("Rounds").fill("2")
    host.get_by_label(re.compile("^Clock")).select_option("A day a move")
    host.get_by_text("More options").click()
    check_accessibility(host)
    press(host, "Create lobby")
    host.get_by_label("Your name").fill("Zoë")
    host.keyboard.press("Enter")
    link = host.get_by_label("Invite link").input_value()

    friend.goto(link)
    expect(friend.get_by_text("when 2 more seats are taken")).to_be_visible()
    check_accessibility(friend)
    friend.get_by_role("button", name="Take this seat").first.click()
    friend.get_by_label("Your name").fill("李 明")
    friend.keyboard.press("Enter")
    expect(host.locator(".seats li").nth(1)).to_contain_text("李 明")

    third, token = server.register()
    lobby = server.post(f"/lobbies/{link.rpartition('/')[2]}/join", token)
    assert lobby["seats"] == ["Zoë", "李 明", "house:random", third]
    with Process(
        [*FOGLINE, "bot", "house:random", "--server", server.url],
        server.folder / "third.log",
        token=token,
    ):
        for _ in range(2):
            assert next_turn(host) and next_turn(friend)
            press(host, "Heads")
            expect(host.get_by_role("region", name="Status")).to_contain_text("Waiting")
            press(friend, "Tails")
        assert not next_turn(host) and not next_turn(friend)
    view = server.get(f"/matches/{lobby['match']}/frames")["frames"][-1]["view"]
    assert [picks[:2] for picks in view["picks"]] == [[0, 1], [0, 1]]

    press(host, "Rematch")
    expect(host.get_by_role("heading", name="Pennies rematch")).to_be_visible()
    press(friend, "Accept rematch")
    for page in (host, friend):
        expect(page.get_by_text("when 1 more seat is taken")).to_be_visible()
    server.post(f"/matches/{lobby['match']}/rematch", token)
    assert next_turn(host) and next_turn(friend)
    expect(host.get_by_role("timer")).to_contain_text(re.compile("^2[34]:"))


@pytest.mark.slow
def test_a_refused_lobby_keeps_what_was_typed(browsers, server):
    browsers.excuse("status of 422")
    page = browsers.open()
    become_guest(page, server)
    page.goto(f"{server.url}/#/new/lux")
    page.get_by_label(re.compile("^Rules")).select_option("launch")
    page.get_by_text("More options").click()
    page.get_by_label("Unit sap cost").fill("12")
    page.get_by_label("Unit sap dropoff factor").fill("0.3")
    press(page, "Fill open seats with house bots")
    press(page, "Create lobby")
    fault = page.get_by_role("alert").filter(has_text="a multiple of 0.0625")
    expect(fault).to_contain_text("Unit sap dropoff factor")
    page.get_by_label("Unit sap dropoff factor").fill("")
    press(page, "Create lobby")
    assert next_turn(page)
    match = server.get(f"/matches/{page.url.rpartition('/')[2]}")
    assert (match["config"]["rules"], match["config"]["unit_sap_cost"]) == ("launch", 12)
    assert match["players"][1] == "house:greedy"


@pytest.mark.slow
def test_a_guest_makes_a_bot_and_keeps_the_name(browsers, server):
    page = browsers.open(permissions=["clipboard-read", "clipboard-write"])
    name = become_guest(page, server)
    page.goto(f"{server.url}/#/account")
    page.get_by_label("Bot's name").fill("My rover")
    press(page, "Create bot")
    press(page, "Copy command")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    check_accessibility(page)
    variable, _, *arguments = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    token = variable.removeprefix("FOGLINE_TOKEN=")
    command = [*FOGLINE, *(word.replace("my_bot.py", "house:random") for word in arguments)]
    with Process(command, server.folder / "rover.log", token=token) as bot:
        assert bot.wait_for(r"as (.+)\.") == "My rover"
        page.goto(f"{server.url}/#/new/pennies")
        page.get_by_label("Seat 1").select_option("My rover")
        press(page, "Fill open seats with house bots")
        press(page, "Create lobby")
        page.get_by_role("table", name="Result").get_by_role("link", name="My rover").click()
    expect(page.locator(".profile")).to_contain_text(f"Owned by {name}")
    expect(page.locator(".rows li")).to_have_count(1)
    check_accessibility(page)

    page.get_by_role("banner").get_by_role("link", name=name).click()
    press(page, "Revoke")
    assert token not in page.content()
    press(page.get_by_role("dialog"), "Revoke")
    expect(page.get_by_text("No token")).to_be_visible()
    assert server.request("GET", "/me", token).status_code == 401

    page.get_by_label("New password").fill("correct horse")
    press(page, "Save password")
    expect(page.get_by_label("Current password")).to_be_visible()
    press(page, "Sign out")
    press(page, "Sign in")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Password").fill("correct horse")
    page.keyboard.press("Enter")
    expect(page.get_by_role("banner").get_by_role("link", name=name)).to_be_visible()


def test_a_replay_is_studied_shared_and_opened_from_disk(browsers, server, tmp_path):
    page = browsers.open(permissions=["clipboard-read", "clipboard-write"])
    match, shown = finished_pennies(server), page.locator(".match")
    open_match(page, server, match, frame=2)
    for key, frame in [
        ("ArrowRight", 3),
        ("End", 6),
        ("Home", 0),
        ("Shift+ArrowRight", 6),
        ("ArrowLeft", 5),
    ]:
        page.keyboard.press(key)
        expect(shown).to_have_attribute("data-frame", str(frame))
    page.keyboard.press("v")
    expect(shown).to_have_attribute("data-viewer", "0")

    totals = server.get(f"/matches/{match}/frames")["frames"][5]["view"]["totals"]
    times = [move for move in server.get(f"/matches/{match}/moves") if move["step"] == 4]
    expect(page.locator(".graph li b")).to_have_text(
        [str(total).replace("-", "−") for total in totals]
        + [f"{move['ms']} ms" for move in sorted(times, key=lambda move: move["seat"])]
    )
    press(page, "Link to this turn")
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    link = page.evaluate("navigator.clipboard.readText()")
    assert link == f"{server.url}/#/matches/{match}?viewer=0&frame=5"

    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    saved, junk = tmp_path / download.value.suggested_filename, tmp_path / "notes.txt"
    download.value.save_as(saved)
    junk.write_text("not a replay")
    browsers.excuse("status of 4")
    page.get_by_role("link", name="Open a replay").click()
    page.locator("input[type=file]").set_input_files(junk)
    expect(page.locator(".problem")).to_contain_text("notes.txt: ")
    page.locator("input[type=file]").set_input_files(saved)
    expect(page).to_have_url(re.compile("#/matches/file-"))
    expect(page.get_by_role("slider")).to_have_attribute("max", "6")


@pytest.mark.slow
def test_markup_in_a_name_stays_text(browsers, server):
    """No server would register this name, but a replay file from elsewhere may hold it."""
    file = server.request("GET", f"/matches/{finished_pennies(server)}/replay").content
    transcript = read_replay(io.BytesIO(file))
    transcript.match.players[:2] = [HOSTILE, f"house:{HOSTILE}"]
    opened = server.request("POST", "/replays", ADMIN_TOKEN, content=write_replay(transcript))
    page = browsers.open(bypass_csp=True)  # the page must be safe without the policy too
    open_match(page, server, opened.raise_for_status().json()["id"], frame=6)
    for place in ("h1", ".segments", ".pennies table", ".standings", ".graph"):
        expect(page.locator(place).first).to_contain_text(HOSTILE)
    expect(page.locator("main img")).to_have_count(0)

    browsers.excuse("status of 4")
    for address in (f"players/{HOSTILE}", f"new/{HOSTILE}", "matches/%E0%A4%A", "nowhere"):
        page.goto("about:blank")
        page.goto(f"{server.url}/#/{address}")
        expect(page.get_by_role("link", name="Back to the games")).to_be_visible()
        expect(page.locator("main img")).to_have_count(0)


@pytest.mark.slow
def test_the_match_list_filters_and_the_theme_is_kept(page, server):
    name, _ = server.register()
    match = server.start_match("pennies", [name, "house:random"])
    finished_pennies(server)
    page.goto(f"{server.url}/#/matches")
    page.get_by_label("Player").fill(f" {name} ")
    expect(page.locator(".rows a")).to_have_count(1)
    expect(page.locator(".rows a")).to_have_attribute("href", f"#/matches/{match}")
    check_accessibility(page)
    press(page, "Switch between light and dark")
    page.reload()
    expect(page.get_by_label("Player")).to_have_value(name)
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


@pytest.mark.slow
def test_a_match_opens_when_its_game_is_no_longer_offered(page, tmp_path):
    with Server(tmp_path, games="pennies") as server:
        match = finished_pennies(server)
        server.settings["games"] = "hexwar"
        server.restart()
        page.goto(server.url)
        expect(page.locator(".games > li")).to_have_count(1)
        expect(game_card(page, "Hexwar")).to_be_visible()
        page.goto(f"{server.url}/#/matches")
        expect(page.locator(f"a[href*='{match}']").first).to_be_visible()
        open_match(page, server, match, frame=2)
        page.goto("about:blank")
