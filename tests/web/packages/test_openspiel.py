"""A person plays one of OpenSpiel's games on the plain table."""

import pytest
from playwright.sync_api import expect

from fogline_engines import Seed
from tests.harness import Server
from tests.web.support import play_house

pytestmark = pytest.mark.slow


def test_a_person_plays_holdem(page, tmp_path):
    with Server(tmp_path, games="openspiel.holdem") as server:
        match = play_house(page, server, "openspiel.holdem", seat=1, seed=Seed.of(7).hex)
        expect(page.get_by_role("group", name="View", exact=True)).to_contain_text("Your cards: ")
        expect(page.get_by_role("button", name="All in (199)")).to_be_attached()
        page.get_by_role("button", name="Fold").click()
        expect(page.locator(".match")).to_have_attribute("data-phase", "over")
        assert server.wait_until_over(match)["result"]["scores"] == [1, -1]
