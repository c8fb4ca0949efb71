"""Pages say what is so: of ratings, of who is missing, and of a rematch."""

from contextlib import ExitStack

import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from tests.harness import ADMIN_TOKEN, bearer
from tests.polling import eventually
from tests.web.site.support import hit, press
from tests.web.support import api, become_guest, check_accessibility, open_match, play_house, resign

pytestmark = pytest.mark.slow


def connected(server, token):
    address = server.url.replace("http", "ws") + "/api/v1/ws"
    return connect(address, additional_headers=bearer(token), proxy=None)


def test_a_match_that_will_not_count_is_not_called_rated(page, server):
    match = play_house(page, server, "pennies", rated=True)
    hit(page.get_by_text("Match details"))
    expect(page.get_by_text("Not counted: a house bot played")).to_be_visible()
    resign(page)
    eventually(lambda: "house" in server.get(f"/matches/{match}/ratings")["reason"])
    assert server.get(f"/matches/{match}")["not_counted"] == "a house bot played"
    page.goto(f"{server.url}/#/matches")
    expect(page.locator(f"a[href$='{match}']")).not_to_contain_text("rated")


def test_a_ladder_says_why_bots_of_one_owner_wait(page, server):
    owner, cookie = server.guest()
    with ExitStack() as stack:
        for number in range(3):
            token = server.post("/bots", cookie, name=f"{owner}.{number}")["token"]
            socket = stack.enter_context(connected(server, token))
            socket.send('{"type": "seek", "game": "doudizhu"}')
            stack.callback(socket.send, '{"type": "unseek", "game": "doudizhu"}')
        page.goto(f"{server.url}/#/ladders/doudizhu")
        expect(page.get_by_text("No match can start among the 3 on this ladder")).to_be_visible()
        check_accessibility(page)


def test_a_match_says_that_its_bot_is_absent_or_revoked(page, server):
    seats = [become_guest(page, server), (bot := server.register())[0]]
    open_match(page, server, server.start_match("pennies", seats))
    status = page.get_by_role("region", name="Status")
    expect(status).to_contain_text(f"{bot[0]} is not connected")
    with connected(server, bot[1]):
        path = f"/matches/{page.url.rpartition('/')[2].partition('?')[0]}/absences"
        eventually(lambda: server.get(path) == [])
    server.request("DELETE", f"/bots/{bot[0]}/token", ADMIN_TOKEN).raise_for_status()
    expect(status).to_contain_text("its token is revoked")
    check_accessibility(page)
    resign(page)
    expect(status).not_to_contain_text("its token is revoked")


def test_a_rematch_offer_outlasts_a_reload_and_a_rating_names_its_opponent(page, browsers, server):
    other = browsers.open()
    me, rival = become_guest(page, server), become_guest(other, server)
    match = server.start_match("pennies", [me, rival], rated=True)
    open_match(page, server, match)
    resign(page)
    lobby = api(other, server, f"/matches/{match}/rematch")["id"]
    other.goto(f"{server.url}/#/lobbies/{lobby}")
    page.reload()
    expect(page.get_by_text(f"{rival} offers a rematch")).to_be_visible()
    assert page.get_by_role("region", name="Status").bounding_box()["height"] < 180
    check_accessibility(page)
    press(page, "Decline")
    expect(page.get_by_text("You declined the rematch")).to_be_visible()
    expect(other.get_by_text(f"{me} declined the rematch")).to_be_visible()

    eventually(lambda: server.get(f"/matches/{match}/ratings")["counted"])
    page.goto(f"{server.url}/#/players/{me}")
    ratings = page.locator("section", has=page.get_by_role("heading", name="Ratings"))
    expect(ratings).to_contain_text("1 match · provisional")
    check_accessibility(page)
    hit(ratings.get_by_role("link"))
    history = page.get_by_role("region", name="Rated matches")
    expect(history.get_by_role("link", name=rival)).to_be_visible()
    check_accessibility(page)
