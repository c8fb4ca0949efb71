"""The game that `fogline new-game` writes, as a visitor meets it."""

from playwright.sync_api import expect

from tests.web.support import become_guest, next_turn, set_speed

GAME = "high-low"


def read_the_rules_and_play(page, server):
    """From the home page to the end of a match, on the package's own table."""
    become_guest(page, server)
    page.goto(server.url)
    offer = page.get_by_role("listitem").filter(has=page.locator(f"img[src$='games/{GAME}.svg']"))
    expect(offer.locator("img")).not_to_have_js_property("naturalWidth", 0)
    offer.get_by_role("link", name="Rules of High Low").click()
    expect(page.get_by_role("link", name="writing a bot")).to_have_attribute(
        "href", "#/manual/bots/writing-a-bot"
    )
    page.go_back()
    offer.get_by_role("button", name="Play the house bot").click()
    expect(page.locator(".face.back")).to_have_count(5)
    expect(page.locator(".face").first).to_have_css("width", "48px")
    set_speed(page)
    while next_turn(page):
        page.locator(".face.legal").first.press("Enter")
    expect(page.locator(".moves button")).to_have_count(5)  # its own
