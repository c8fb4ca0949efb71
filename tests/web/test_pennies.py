import pytest
from playwright.sync_api import expect

from tests.web.support import PHONE, check_accessibility, next_turn, play_house


def test_clicks_and_keys_finish_a_game(page, server):
    match = play_house(page, server, "pennies", seat=2, config={"rounds": 4})
    assert next_turn(page)
    expect(page.get_by_role("timer")).to_contain_text("+ 10:00 reserve")
    check_accessibility(page)
    for side in ("Tails", "Heads"):
        page.get_by_role("button", name=side).click()
        assert next_turn(page)
    for key in "tt":
        assert next_turn(page)
        page.keyboard.press(key)
    assert not next_turn(page)

    last = server.get(f"/matches/{match}/frames")["frames"][-1]["view"]
    assert [picks[2] for picks in last["picks"]] == [1, 0, 1, 1]
    expect(page.locator(".pennies .own .coin")).to_have_text(["T", "H", "T", "T"])
    expect(page.get_by_role("table", name="Result").locator("tbody tr")).to_have_count(5)
    check_accessibility(page)


@pytest.mark.slow
def test_it_fits_a_phone(browsers, server):
    page = browsers.open(PHONE, has_touch=True)
    play_house(page, server, "pennies")
    assert next_turn(page)
    page.get_by_role("button", name="Heads").tap()
    expect(page.get_by_text("You picked heads")).to_be_in_viewport()
    check_accessibility(page)
