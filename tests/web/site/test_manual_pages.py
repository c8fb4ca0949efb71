import pytest
from playwright.sync_api import expect

from tests.harness import ROOT
from tests.web.site.support import hit
from tests.web.support import check_accessibility, play_house

pytestmark = pytest.mark.slow


def test_the_manual_leads_from_the_sites_address_to_a_bot(page, server):
    page.goto(server.url)
    hit(page.get_by_role("link", name="connect a bot of your own"))
    expect(page.locator("pre").first).to_contain_text(f"pip install {server.url}/api/v1/downloads/")
    check_accessibility(page)
    with page.expect_download() as download:
        hit(page.get_by_role("link", name="stage_bot.py"))
    assert download.value.path().read_bytes() == (ROOT / "examples/stage_bot.py").read_bytes()

    hit(page.get_by_role("link", name="its format"))
    expect(page.get_by_role("heading", name="Stage: cards and decks")).to_be_visible()
    check_accessibility(page)
    hit(page.get_by_role("article").get_by_role("link", name="saved decks"))
    expect(page.get_by_role("heading", name="Saved setups")).to_be_in_viewport()

    page.goto(f"{server.url}/#/manual/about")
    expect(page.get_by_alt_text("The home page")).not_to_have_js_property("naturalWidth", 0)


def test_a_table_a_form_and_the_account_link_to_it(page, server):
    play_house(page, server, "pennies")
    with page.expect_popup() as opened:
        hit(page.get_by_role("link", name="The rules of Pennies"))
    expect(opened.value.get_by_role("heading", name="Pennies", exact=True)).to_be_visible()
    page.goto(f"{server.url}/#/new/hexwar")
    expect(page.locator(".game-links a")).to_have_text(
        ["The rules of Hexwar", "Write a bot", "hexwar_bot.py", "hexwar-scenarios.zip"]
    )
    page.goto(f"{server.url}/#/account")
    expect(page.get_by_role("link", name="The manual")).to_have_attribute("href", "#/manual")
    check_accessibility(page)
