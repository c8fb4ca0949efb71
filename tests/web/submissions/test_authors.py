"""An author's page: mistakes in its form, folders, setups, and playing what was handed in."""

import io
import os
import tarfile

import pytest
from playwright.sync_api import expect

from tests.harness import ADMIN_TOKEN
from tests.server.submissions.support import bot_source, set_policy, start_runner
from tests.web.submissions.support import (
    choose,
    confirm,
    downloaded,
    expect_verdict,
    follow,
    hand_in,
    open_new_bot,
    open_runners,
    press,
    problem,
    submission,
)
from tests.web.support import PHONE, check_accessibility, next_turn, resign

pytestmark = pytest.mark.slow


@pytest.fixture
def site(new_site):
    """It takes uploads, but its runner is not connected."""
    server = new_site(upload_mb=8)
    server.runner_token = server.post("/runners", ADMIN_TOKEN, name="Lab")["token"]
    set_policy(server, ladder_pace=0)
    return server


def drop(page, *paths):
    place = {
        "x": 200,
        "y": 200,
        "data": {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1},
    }
    session = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": step, **place})


def test_a_refused_upload_says_why_and_loses_nothing(site, browsers, tmp_path):
    page = browsers.open(PHONE)
    browsers.excuse("status of 422|ERR_FAILED")
    open_new_bot(page, site, query="?game=pennies")
    page.get_by_label("Note").fill(note := "50% & <b>more</b> #1")
    press(page, "Hand in")
    expect(problem(page)).to_have_text("Choose a file or a folder first.")
    for name, contents, cause in [
        ("bot.py", b"", "The file is empty"),
        ("bot.rar", bytes(7 * 2**20), "'bot.rar' is no .py, .zip or .tar.gz file"),
        ("bot.zip", bytes(9 * 2**20), "“bot.zip” is 9 MB; a submission may be 8 MB."),
    ]:
        choose(page, contents, name)
        press(page, "Hand in")
        expect(problem(page)).to_contain_text(cause)

    (file := tmp_path / "Zoë's bot & co.py").write_bytes(b"# not yet")
    drop(page, file)
    expect(page.locator(".file-picker")).to_contain_text(file.name)
    file.write_bytes(bot_source())
    os.utime(file, (1, 1))
    press(page, "Hand in")
    expect(problem(page)).to_contain_text("has changed. Choose it again.")
    page.get_by_label("File", exact=True).set_input_files(file)
    held = []
    page.route("**/submissions?game*", lambda route: held.append(route))
    with page.expect_request("**/submissions?game*"):
        press(page, "Hand in")
    expect(page.get_by_role("progressbar")).to_be_visible()
    check_accessibility(page)
    held[0].abort()
    expect(problem(page)).to_contain_text("The connection was lost")
    page.unroute_all()
    press(page, "Hand in")
    for text in (note, file.name, "Queued", "No runner is connected just now"):
        expect(submission(page, 1)).to_contain_text(text)
    expect(page.get_by_label("Note")).to_have_value("")

    set_policy(site, who="nobody")
    expect(page.get_by_text("The organizer has closed uploads.")).to_be_visible()
    check_accessibility(page)


def test_a_folder_is_packed_alike_whether_chosen_or_dropped(site, page, tmp_path):
    # The lengths cross the points at which a header's path, and its record's length, overflow.
    kept = {f"data/é{'x' * n}": bytes(n * 4) for n in (0, 84, 85, 86, 128)}
    kept |= {"bot.py": bot_source(before="import lib.helper"), "lib/helper.py": b"x = 1"}
    others = [".env", ".git/config", "lib/__pycache__/a.pyc", "env/pyvenv.cfg", "env/lib/a.py"]
    for name, contents in (kept | dict.fromkeys(others, b"secret")).items():
        (path := tmp_path / "my bot" / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(contents)
    open_new_bot(page, site, query="?game=pennies")
    picker = page.locator(".file-picker")
    with start_runner(site, token=site.runner_token):
        page.get_by_label("Folder").set_input_files(tmp_path / "my bot")
        expect(picker).to_contain_text("my bot · 7 files")
        press(page, "Hand in")
        expect_verdict(page, 1, "passed")
        drop(page, tmp_path / "my bot")
        expect(picker).to_contain_text("my bot · 7 files")
        press(page, "Hand in")
        expect_verdict(page, 2, "passed")
    first, second = (
        downloaded(page, page.get_by_role("link", name=f"Download: #{n}")) for n in (1, 2)
    )
    with tarfile.open(fileobj=io.BytesIO(first)) as archive:
        assert {each.name: archive.extractfile(each).read() for each in archive} == kept
    assert first == second

    press(page, "Make active: #1")
    expect(submission(page, 1)).to_contain_text("Active")
    press(page, "Delete: #2")
    confirm(page, "Delete")
    expect(submission(page, 2)).to_contain_text("my bot.tar.gz, deleted")


def test_a_deck_is_saved_for_the_ladder_or_for_one_tournament(site, browsers):
    page = browsers.open()
    browsers.excuse("status of 422")
    settings = {"game": "stage", "deadline": "2099-01-01T00:00:00Z", "entrants": [{"name": "Owls"}]}
    site.post("/tournaments", ADMIN_TOKEN, name="Cup", **settings)
    open_runners(page, site)
    page.goto(f"{site.url}/#/players/Owls/submissions?game=stage")
    page.get_by_label("Change what it brings").check()
    page.get_by_role("combobox", name="Deck").select_option("own")
    page.get_by_label("Deck list").fill("no such card x4")
    page.get_by_label("Tournament").select_option("Cup")
    hand_in(page, bot_source())
    expect(problem(page)).to_contain_text("no such card")
    expect(page.get_by_label("Deck list")).to_have_value("no such card x4")
    check_accessibility(page)
    page.get_by_role("combobox", name="Deck").select_option(label="Chorus")
    press(page, "Hand in")
    expect(page.get_by_role("group", name="Cup")).to_contain_text("SetupSaved")
    expect(submission(page, 1)).to_contain_text("Queued")
    expect(page.get_by_role("log", name="Setup")).to_have_count(0)
    page.get_by_label("Tournament").select_option("None")
    press(page, "Save the setup alone")
    expect(page.get_by_role("log", name="Setup")).to_be_visible()


def test_a_visitor_plays_an_uploaded_bot_once_it_is_open_and_has_a_runner(site, browsers):
    author, visitor, organizer = browsers.open(), browsers.open(PHONE), browsers.open()
    bot = open_new_bot(author, site, query="?game=pennies")
    with start_runner(site, token=site.runner_token):
        hand_in(author, bot_source())
        expect_verdict(author, 1, "passed")
        hand_in(author, bot_source("raise ValueError('<u>oops</u>')"))
        expect_verdict(author, 2, "failed")
    author.get_by_label("Failed only").check()
    expect(author.get_by_role("region", name="Recent matches").get_by_role("link")).to_have_count(1)
    author.get_by_label("Plays on the ladder").uncheck()
    visitor.goto(author.get_by_role("link", name="Play against it").evaluate("link => link.href"))
    expect(visitor.get_by_text("that you may play against")).to_be_visible()
    with author.expect_response("**/games/pennies"):
        author.get_by_label("Anyone may play against it").check()
    follow(submission(author, 2), "Replay of the check")
    expect(author.locator(".seat-log .problem")).to_contain_text("<u>oops</u>")
    check_accessibility(author)

    visitor.goto(f"{site.url}/#/players/{bot}")
    play = visitor.get_by_role("link", name="Play it at")
    expect(play).to_be_visible()
    expect(visitor.get_by_role("link", name="Submissions")).to_have_count(0)
    check_accessibility(visitor)
    play.click()
    expect(visitor.get_by_label("Seat 2")).to_have_value(f"uploaded:{bot}")
    press(visitor, "Create lobby")
    confirm(visitor, "Create lobby")
    expect(visitor.get_by_text("Waiting for a runner: none is connected")).to_be_visible()
    check_accessibility(visitor)
    open_runners(organizer, site)
    expect(organizer.locator(".definitions").first).to_contain_text("Lobbies1")
    expect(organizer.locator(".definitions").first).to_contain_text("ladder matches0")
    with start_runner(site, token=site.runner_token):
        assert next_turn(visitor)
        expect(organizer.get_by_role("row", name=bot)).to_contain_text("LobbyLab")
        press(organizer, "Software: Lab")
        expect(organizer.get_by_role("dialog")).to_contain_text("python")
        check_accessibility(organizer)
        confirm(organizer, "Close")
        resign(visitor)
        first = visitor.url
        press(visitor, "Rematch")
        expect(visitor.locator(".match[data-phase=turn] h1")).to_contain_text(f"{bot} #1")
        assert visitor.url != first
        resign(visitor)

    organizer.get_by_label("Bots that may upload").fill(f" {bot} \n\nnobody")
    browsers.excuse("status of 422")
    press(organizer, "Save")
    expect(problem(organizer).last).to_contain_text("there is no bot 'nobody'")
    organizer.get_by_label("Bots that may upload").fill(f" {bot} \n\n")
    press(organizer, "Save")
    expect(organizer.get_by_text("Saved.")).to_be_visible()
    assert site.get("/uploads", ADMIN_TOKEN)["allowed"] == [bot]
    press(organizer, "Remove: Lab")
    confirm(organizer, "Remove")
    expect(organizer.get_by_text("No runners yet")).to_be_visible()
    organizer.goto(f"{site.url}/#/players/{bot}")
    follow(organizer, "Submissions")
    expect(organizer.get_by_text("Uploads are off")).to_be_visible()
    assert (
        downloaded(organizer, organizer.get_by_role("button", name="Download: #1")) == bot_source()
    )
