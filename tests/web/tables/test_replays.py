import pytest
from playwright.sync_api import expect

from tests.web.support import check_accessibility, open_match
from tests.web.tables.support import button, frame_of, press

pytestmark = pytest.mark.slow


def test_going_round_the_viewpoints_keeps_the_moment_and_space_then_plays(page, server):
    config = {"max_episode_steps": 6}
    match = server.start_match("hexwar", ["house:random"] * 2, config=config, seed=f"{1:032x}")
    server.wait_until_over(match)
    frames = server.get(f"/matches/{match}/frames", viewer="public")["frames"]
    assert 12 not in [frame["step"] for frame in frames], "the public must have missed this step"
    open_match(page, server, match, viewer="full", frame=12)
    shown, seen = page.locator(".match"), []
    for name, viewer in [("Random bot #1", "0"), ("Public", "public"), ("Everything", "full")] * 2:
        press(button(page, name))
        expect(shown).to_have_attribute("data-viewer", viewer)
        seen.append(frame_of(page))
    assert seen[:3] == seen[3:]
    assert seen[-1] == "12"

    page.keyboard.press("Space")
    expect(button(page, "Pause")).to_be_visible()
    press(page.get_by_text("Replay keys"))
    page.keyboard.press("Space")
    expect(button(page, "Play")).to_be_visible()
    button(page, "Public").focus()  # as Tab would, after which Space is the button's
    page.keyboard.press("Space")
    expect(shown).to_have_attribute("data-viewer", "public")


def test_every_seat_of_a_large_table_has_its_own_colour(page, server):
    match = server.start_match("pennies", ["house:random"] * 20, config={"rounds": 2})
    server.wait_until_over(match)
    open_match(page, server, match, frame=2)
    marks = page.locator(".pennies .seat-mark")
    styles = marks.evaluate_all(
        "marks => marks.map(m => getComputedStyle(m)).map(s => [s.backgroundColor, s.clipPath])"
    )
    colours, shapes = zip(*styles, strict=True)
    assert len(set(colours) - {"rgba(0, 0, 0, 0)"}) == 20
    assert len(set(shapes[:8])) == 8
    check_accessibility(page)
