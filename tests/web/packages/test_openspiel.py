"""A person plays one of OpenSpiel's games on the plain table."""

import pytest
from playwright.sync_api import expect

from fogline_engines import Seed
from tests.harness import Server
from tests.web.support import play_house

pytestmark = pytest.mark.slow


def test_a_person_plays_holdem_and_hanabi(page, tmp_path):
    with Server(tmp_path, games="openspiel.holdem,openspiel.hanabi") as server:
        match = play_house(page, server, "openspiel.holdem", seat=1, seed=Seed.of(7).hex)
        expect(page.get_by_role("group", name="View", exact=True)).to_contain_text("Your cards: ")
        first = page.locator(".choices button:nth-child(-n + 4)")
        expect(first).to_have_text(["Fold", "Call 1", "All in (199)", "Raise by 2"])
        page.get_by_role("button", name="Fold").click()
        expect(page.locator(".match")).to_have_attribute("data-phase", "over")
        assert server.wait_until_over(match)["result"]["scores"] == [1, -1]

        # With one life, and a third card that is no 1, the team loses at once.
        hanabi = {"config": {"max_life_tokens": 1}, "seed": Seed.of(3).hex}
        play_house(page, server, "openspiel.hanabi", **hanabi)
        page.get_by_role("button", name="Play card 3").click()
        expect(page.get_by_role("region", name="Status")).to_contain_text("Scored 0 together")
