import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.slow


def test_a_series_page_follows_it_and_then_opens_its_matches(server, page):
    series = server.start_match("lux", ["house:greedy", "house:random"], games=2)
    page.goto(f"{server.url}/#/matches/{series}")
    server.wait_until_over(series)
    page.get_by_role("link", name="Match 1").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Random bot vs Greedy bot")
    expect(page.get_by_role("slider")).to_have_attribute("max", "505")
