import pytest
from playwright.sync_api import expect

from tests.web.support import open_match

pytestmark = pytest.mark.slow


def picture(page):
    layers = page.locator(".lux .board canvas")
    return layers.evaluate_all("layers => layers.map((each) => each.toDataURL()).join()")


def test_after_a_restart_a_replay_plays_from_either_side(own_server, page):
    match = own_server.start_match("lux", ["house:greedy", "house:random"])
    own_server.wait_until_over(match)
    own_server.restart()
    shown = page.locator(".match")

    open_match(page, own_server, match, frame=60)
    pictures = {picture(page)}
    for seat, name in enumerate(["Greedy bot", "Random bot"]):
        page.get_by_role("group", name="Viewpoint").get_by_role("button", name=name).click()
        expect(shown).to_have_attribute("data-viewer", str(seat))
        page.get_by_role("slider").fill("60")
        expect(shown).to_have_attribute("data-frame", "60")
        pictures.add(picture(page))
        page.get_by_role("button", name="Play", exact=True).click()
        page.wait_for_function("() => document.querySelector('.match').dataset.frame > 63")
        page.get_by_role("button", name="Pause").click()
        pictures.add(picture(page))
    assert len(pictures) == 5

    expect(page.get_by_role("slider")).to_have_attribute("max", "505")
    page.keyboard.press("End")
    expect(page.locator(".playback-bar")).to_contain_text("Match 5 of 5 · over")
