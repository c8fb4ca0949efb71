"""A bot's notes on the replay page."""

import pytest
from playwright.sync_api import expect

from tests.harness import FOGLINE, Process, fogline
from tests.server.runners.support import write_bot
from tests.web.support import PHONE, check_accessibility

pytestmark = pytest.mark.slow

MARKUP = '<img src=x onerror="alert(1)">'
NOTING = f"""
    if turn.number == 3:
        raise Resign("enough")
    print({MARKUP!r})
    turn.log({MARKUP!r}, "at", turn.number)
    turn.plot({MARKUP!r}, turn.number / 1000)
    turn.plot("__proto__", 1)
    turn.mark(tile=(99, 99), colour="nocolour")
    view = turn.view
"""
PLACES = {
    "lux": (2, "unit=0, to=(9, 9)", ".bot-marks .arrow"),
    "hexwar": (2, "unit=view['units'][0]['agent_id'], to=(6, 6)", ".bot-marks .arrow"),
    "doudizhu": (4, "card=view['hand'][-1]", ".near-hand .card-mark"),
    "stage": (2, "card=view['seats'][turn.seat]['hand'][0]", ".card-mark"),
}


@pytest.mark.parametrize("game", PLACES)
def test_notes_show_at_their_turn_and_stay_text(game, page, tmp_path):
    seats, place, marked = PLACES[game]
    act = f"{NOTING}    turn.mark({place}, label='<b>x</b>')\n"
    act += f"    turn.heat({MARKUP!r}, [[a * 100 + b for b in range(9)] for a in range(9)])\n"
    write_bot(tmp_path / "mine.py", act + "    return None", "from fogline_client import Resign")
    bots = ["house:random", "mine.py", *["house:random"] * (seats - 2)]
    assert (
        fogline("play", game, *bots, "--seed", 1, "-o", "m.fogline", cwd=tmp_path).returncode == 0
    )
    command = [*FOGLINE, "replay", "view", tmp_path / "m.fogline", "--no-browser"]
    with Process(command, tmp_path / "log") as viewer:
        page.goto(viewer.wait_for(r"replay at (\S+)") + "?viewer=1&frame=0")
        panel, board = page.get_by_role("region", name="Notes"), page.locator(".board-area")
        expect(panel).to_be_visible()
        # The frames and the moves may come after the notes, and each draws them anew.
        expect(page.locator(".moves button").first).to_be_attached()
        for _ in range(2):
            if "Turn 1" not in panel.locator(".when").inner_text():
                frame = page.locator(".match").get_attribute("data-frame")
                panel.get_by_role("button", name="Later notes").click()
                expect(page.locator(".match")).not_to_have_attribute("data-frame", frame)
        expect(panel.locator("pre")).to_have_text([f"{MARKUP} at 1", MARKUP])
        expect(panel).to_contain_text("(99, 99)not on this board")
        expect(board.locator(marked).first).to_be_attached()
        expect(board).to_contain_text("<b>x</b>")
        expect(page.locator(".bot-plots h2")).to_have_text([MARKUP, "__proto__"])
        expect(page.locator(".bot-plots li:visible").first).to_have_text("mine0.001")
        assert page.locator("img[src=x]").count() == 0
        if game in ("lux", "hexwar"):
            box = board.locator(".bot-heat").bounding_box()
            page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
            expect(panel).to_contain_text("At (4, 4): 404" if game == "lux" else "At (")

        page.get_by_role("button", name="Everything").click()
        expect(page.locator(".match")).to_have_attribute("data-viewer", "full")
        expect(panel.locator(".when")).to_contain_text("Turn 1 · step")
        expect(board).to_contain_text("<b>x</b>")
        panel.get_by_label("Marks on the board").uncheck()
        expect(board).not_to_contain_text("<b>x</b>")
        if game == "lux":
            page.set_viewport_size(PHONE)
            check_accessibility(page)
        page.goto("about:blank")
