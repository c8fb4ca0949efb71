"""A tournament's archive plays from a plain file server, with no Fogline server behind it."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from fogline_engines import game_names
from tests.server.contests.tournament.support import create, finished
from tests.server.maintenance.support import command
from tests.web.support import PHONE, check_accessibility
from tests.web.test_teams import organize, press

pytestmark = pytest.mark.slow

SHORT = {"pennies": {"rounds": 3}}


def played(server, game, entrants=None, **settings):
    facts = server.get(f"/games/{game}")
    seats = facts["seats"]["default"]
    names = ["Ada", "Zoë O'Neil", "Li & Wei", "Max", "Eva", "Sam"][: entrants or seats]
    entered = [{"name": name, "bot": "house:random"} for name in names]
    usual = {"game": game, "config": SHORT.get(game, {}), "seats": seats, "rated": False}
    usual |= {"rounds": 1} if seats > 2 else {}
    return finished(server, create(server, entrants=entered, **usual | settings))


def last_frame(server, match, viewer):
    page = {"next": 0}
    while page["next"] is not None:
        query = {"viewer": viewer, "from": page["next"], "limit": 1000}
        page = server.get(f"/matches/{match}/frames", **query)
    return page["frames"][-1]["frame"]


def only_from(page, address):
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    page.on("websocket", lambda socket: asked.append(socket.url))
    return lambda: [url for url in asked if not url.startswith((address, "data:", "blob:"))]


@pytest.mark.parametrize("game", game_names())
def test_each_game_plays_from_every_viewpoint(server, served, page, game):
    (folder, address), cup = served, played(server, game)
    command(server, "tournament", "archive", cup["id"], folder)
    strays = only_from(page, address)
    page.goto(f"{address}#/tournaments/{cup['id']}?tab=matches")
    page.locator("main a[href^='#/matches/']").first.click()
    table = page.locator(".match")
    expect(table).to_have_attribute("data-frame", re.compile("^[1-9]"))
    match = re.search(r"matches/(\w+)", page.url)[1]
    expect(page.get_by_text("Loading")).to_have_count(0)
    page.keyboard.press("End")
    for viewer in ("full", 0, 1):
        expect(table).to_have_attribute("data-viewer", str(viewer))
        expect(table).to_have_attribute("data-frame", str(last_frame(server, match, viewer)))
        page.keyboard.press("v")
    expect(page.get_by_role("table", name="Result")).to_be_visible()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    assert download.value.suggested_filename == f"{match}.fogline"
    assert strays() == []


def test_the_download_from_the_page_has_every_tab_and_no_dead_link(browsers, own_server, served):
    (folder, address), page = served, browsers.open()
    cup = played(own_server, "stage", 5, format="knockout")
    organize(page, own_server)
    page.goto(f"{own_server.url}/#/tournaments/{cup['id']}")
    press(page, "Archive")
    check_accessibility(page)
    page.get_by_label("Replays").select_option("one")
    with page.expect_download() as download:
        press(page.get_by_role("dialog"), "Download")
    shutil.unpack_archive(download.value.path(), folder, "zip")
    tabs = page.get_by_role("navigation", name="This tournament").get_by_role("link")
    titles = [title for title in tabs.all_inner_texts() if title != "Settings"]
    queries = [
        "",
        "entrant=ada&entrant=Max&opponent=Eva",
        "round=2&limit=1",
        "offset=2&limit=2",
        "status=bye&order=urgency",
    ]
    path = f"/tournaments/{cup['id']}/pairings"
    answers = [own_server.request("GET", f"{path}?{each}").json() for each in queries]
    page.close()
    own_server.stop()

    page = browsers.open(PHONE)
    page.goto(address)
    tabs = page.get_by_role("navigation", name="This tournament").get_by_role("link")
    expect(tabs).to_have_text(titles)
    for query, answer in zip(queries, answers, strict=True):
        ask = "path => import('./app/api.js').then((api) => api.call('GET', path))"
        assert page.evaluate(ask, f"{path[1:]}?{query}") == answer
    links = set()
    for tab in tabs.all():
        tab.click()
        expect(tab).to_have_attribute("aria-current", "page")
        check_accessibility(page)
        links.update(page.eval_on_selector_all("a:visible", "all => all.map((a) => a.href)"))
    assert len(links) > 12
    for link in sorted(links):
        if "/data/" in link:
            assert page.request.get(link).ok
        else:
            page.goto("about:blank")
            page.goto(link)
            expect(page.locator(".match[data-frame], .page-tabs"), link).to_be_visible()
    page.goto(next(link for link in links if "#/matches/" in link))
    expect(page.locator(".match[data-frame]")).to_be_visible()
    check_accessibility(page)

    browsers.excuse("404")
    page.goto(f"{address}#/matches/none")
    expect(page.get_by_text("This is not part of the archive.")).to_be_visible()
    browsers.excuse("CORS|ERR_FAILED")
    page.goto((folder / "index.html").as_uri())
    expect(page.get_by_text("python3 -m http.server")).to_be_visible()
