"""A person plays OpenSpiel's games on the plain table."""

import pytest
from playwright.sync_api import expect

from fogline_engines import Seed
from tests.harness import Server
from tests.web.support import play_house

pytestmark = pytest.mark.slow

HOLDEM, HANABI = "openspiel.holdem", "openspiel.hanabi"


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("openspiel"), games=f"{HOLDEM},{HANABI}") as running:
        yield running


def test_a_person_plays_holdem(page, server):
    match = play_house(page, server, HOLDEM, seat=1, seed=Seed.of(7).hex)
    expect(page.get_by_role("group", name="View", exact=True)).to_contain_text("Your cards: ")
    first = page.locator(".choices button:nth-child(-n + 4)")
    expect(first).to_have_text(["Fold", "Call 1", "All in (199)", "Raise by 2"])
    page.get_by_role("button", name="Fold").click()
    expect(page.locator(".match")).to_have_attribute("data-phase", "over")
    assert server.wait_until_over(match)["result"]["scores"] == [1, -1]


def test_nobody_wins_a_cooperative_game(page, server):
    """With one life, and a third card that is no 1, the team loses at once."""
    play_house(page, server, HANABI, config={"max_life_tokens": 1}, seed=Seed.of(3).hex)
    page.get_by_role("button", name="Play card 3").click()
    expect(page.get_by_role("region", name="Status")).to_contain_text("Scored 0 together")


def test_a_cooperative_games_ladder_invites_nobody(page, server):
    join, enter = page.get_by_role("button", name="Play a rated"), page.get_by_text("Enter a bot")
    page.goto(f"{server.url}/#/ladders/{HOLDEM}")
    expect(join).to_be_visible()
    expect(enter).to_be_visible()
    page.get_by_role("navigation", name="Games").get_by_role("link", name="Hanabi").click()
    expect(page.get_by_text("Hanabi is cooperative")).to_be_visible()
    expect(join.or_(enter)).to_have_count(0)
