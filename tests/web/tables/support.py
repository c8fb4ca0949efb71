"""Steps that are taken by mouse on a desktop and by touch on a phone."""

from playwright.sync_api import expect

from tests.web.support import PHONE, api, become_guest, next_turn, open_match


def on_phone(page):
    return page.viewport_size["width"] == PHONE["width"]


def press(control, **options):
    (control.tap if on_phone(control.page) else control.click)(**options)


def press_at(page, x, y):
    (page.touchscreen.tap if on_phone(page) else page.mouse.click)(x, y)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def status(page):
    return page.get_by_role("region", name="Status")


def middle(control):
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def frame_of(page):
    return page.locator(".match").get_attribute("data-frame")


def move(page, act):
    """Make a move by calling `act`, and wait for the next turn or the end."""
    assert next_turn(page)
    frame = frame_of(page)
    act()
    expect(page.locator(".match")).not_to_have_attribute("data-frame", frame)
    return next_turn(page)


def swipe(page, *fingers):
    """Each finger goes from one point of the screen to another."""
    session = page.context.new_cdp_session(page)
    for step in range(5):
        points = [
            {"x": x + (to_x - x) * step / 4, "y": y + (to_y - y) * step / 4}
            for (x, y), (to_x, to_y) in fingers
        ]
        kind = "touchMove" if step else "touchStart"
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def play_person(page, other, server, game, house=(), **lobby):
    """Seat two new guests, and open the match for the first. Returns its id and their names."""
    names = [become_guest(each, server) for each in (page, other)]
    opened = api(page, server, "/lobbies", game=game, seats=[names[0], None, *house], **lobby)
    match = api(other, server, f"/lobbies/{opened['id']}/join")["match"]
    open_match(page, server, match)
    return match, names
