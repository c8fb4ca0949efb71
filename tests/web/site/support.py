from tests.web.support import PHONE


def hit(target):
    """A tap, or a click that lasts as long as a person's."""
    if target.page.viewport_size == PHONE:
        target.tap()
    else:
        target.click(delay=80)


def press(within, name):
    hit(within.get_by_role("button", name=name, exact=True))


def choose_file(picker, name, contents):
    picker.set_input_files({"name": name, "mimeType": "text/plain", "buffer": contents})


def fault(page):
    return page.locator("form > .problem:not(:empty)")


def deck_menu(page):
    return page.get_by_role("combobox", name="Deck")


def save_deck(page, server, name, setup):
    url = f"{server.url}/api/v1/games/stage/setups"
    assert page.request.put(url, data={"name": name, "setup": setup}).ok


def deck_in(page, server, match):
    """The codes in the deck that the page's person brought."""
    url = f"{server.url}/api/v1/matches/{match}"
    (seat,) = set(page.request.get(url).json()["viewers"]) - {"public"}
    view = page.request.get(f"{url}/frames?viewer={seat}").json()["frames"][0]["view"]
    return {f"ST-{card}" for card in view["seats"][seat]["deck_list"]}


def open_match_id(page):
    page.wait_for_url("**/matches/*")
    return page.url.rpartition("/")[2].partition("?")[0]
