import pytest
from playwright.sync_api import expect

from tests.engines.hexwar.support import FLAK, GUN, carrier, enemy, own, scenario, supplier, tank
from tests.web.support import (
    PHONE,
    check_accessibility,
    next_turn,
    open_match,
    play_house,
    resign,
    set_speed,
)

MARKUP = "<img src=x onerror=alert(1)>"
#: An enemy that stays put, so that a house bot's choices do not matter.
DUMMY = {"mobility": 0, "switchable_weapons": []}


def unit(page, agent_id):
    return page.locator(f'.hexwar [data-unit="{agent_id}"]')


def marked(page, q, r):
    return page.locator(f'.hexwar [data-hex="{q},{r}"]')


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def give(page, control):
    """Click what gives an order, and wait for the next turn or the end."""
    frame = page.locator(".match").get_attribute("data-frame")
    control.click()
    expect(page.locator(".match")).not_to_have_attribute("data-frame", frame)
    return next_turn(page)


def fogged(page):
    return page.locator(".hexwar .scroller .fog").get_attribute("d").count("z")


@pytest.mark.slow
def test_clicks_win_a_match_with_every_kind_of_order(page, server):
    mortar = GUN | {"name": "mortar", "damage": 7}
    units = own(switchable_weapons=[GUN, mortar]), carrier(), supplier((1, 2), add_ammo=0)
    lurker = enemy((6, 2), stealth_level=9, **DUMMY)
    play_house(page, server, "hexwar", config={"scenario": scenario(*units, lurker)})
    set_speed(page)
    assert next_turn(page)
    expect(unit(page, "E")).to_have_count(0)

    unit(page, "A").click()
    expect(button(page, "Board Tank")).to_be_visible()
    check_accessibility(page)
    give(page, button(page, "Switch to mortar"))
    expect(unit(page, "A").locator(".spent")).to_have_count(1)
    give(page, button(page, "End turn"))
    unit(page, "A").click()
    give(page, button(page, "Board Tank"))
    expect(unit(page, "A")).to_have_count(0)
    unit(page, "C").click()
    button(page, "Release Tank").click(force=True)
    expect(page.get_by_role("region", name="Status")).to_contain_text("A passenger must be ready")
    give(page, button(page, "End turn"))

    page.reload()
    set_speed(page)
    assert next_turn(page)
    unit(page, "C").click()
    button(page, "Release Tank").click()
    expect(page.locator(".hexwar [data-hex]")).to_have_count(6)
    give(page, marked(page, 4, 2))
    unit(page, "A").click()
    marked(page, 6, 2).hover()
    expect(page.locator(".hexwar .readout")).to_have_text("Move for 2 fuel · Plain (6, 2)")
    assert page.locator(".hexwar .route").get_attribute("d").count("L") == 2
    give(page, marked(page, 6, 2))
    expect(page.locator(".hexwar .scroller")).to_contain_text("Ambush!")

    for forecast, goes_on in (("Hit Tank for 6", True), ("Destroy Tank", False)):
        give(page, button(page, "End turn"))
        unit(page, "A").click()
        marked(page, 6, 2).hover()
        expect(page.locator(".hexwar .readout")).to_have_text(forecast)
        assert give(page, marked(page, 6, 2)) == goes_on
    expect(page.get_by_role("region", name="Status")).to_contain_text("You won")
    expect(page.locator(".hexwar .log li:not(.turn)")).to_have_text(
        [
            "Tank destroyed Tank",
            "Tank hit Tank for 6",
            "Tank was spotted",
            "Tank ran into an ambush",
            "Tank released Tank",
            "Tank boarded Tank",
            "Tank switched to mortar",
        ]
    )


@pytest.mark.slow
def test_taps_on_a_phone_play_the_duel_to_its_limit(browsers, server):
    page = browsers.open(PHONE, has_touch=True, is_mobile=True)
    match = play_house(page, server, "hexwar", seat=1, config={"max_episode_steps": 3})
    set_speed(page)
    assert next_turn(page)
    button(page, "Next unit").tap()
    target = marked(page, 11, 4)
    target.tap()
    expect(page.get_by_role("region", name="Status")).to_contain_text("Tap again to confirm")
    assert target.bounding_box()["width"] >= 36
    check_accessibility(page)
    target.tap()
    expect(page.locator(".hexwar .bar")).to_contain_text("5 units ready")
    assert not give(page, button(page, "End turn"))
    expect(page.get_by_role("region", name="Status")).to_contain_text("Draw")
    last = server.get(f"/matches/{match}/frames", viewer=1)["frames"][-1]["view"]
    assert last["units"][0]["pos"] == [11, 4]
    check_accessibility(page)


def test_keys_and_a_drag_give_no_order_but_the_one_meant(page, server):
    play_house(page, server, "hexwar", config={"scenario": scenario(enemy(**DUMMY))})
    assert next_turn(page)
    page.keyboard.press("n")
    expect(page.locator(".hexwar [data-hex]")).to_have_count(18)
    width = marked(page, 3, 2).bounding_box()["width"]
    page.keyboard.press("+")
    assert marked(page, 3, 2).bounding_box()["width"] > width
    marked(page, 3, 2).drag_to(marked(page, 2, 3))
    page.keyboard.press("Escape")
    expect(page.locator(".hexwar [data-hex]")).to_have_count(0)
    page.keyboard.press("e")
    expect(page.locator(".hexwar .turn-count")).to_have_text("Turn 3 of 1000")
    expect(page.locator(".hexwar .log li:not(.turn)")).to_have_count(0)


@pytest.mark.slow
def test_each_viewpoint_has_its_factions_fog(page, server):
    blind = {"info_level": 1, **DUMMY}
    units = own(**blind), tank("ally", (4, 4), team=2, **blind), enemy(**blind)
    config = {"scenario": scenario(*units), "max_episode_steps": 1}
    match = server.start_match("hexwar", ["house:random"] * 3, config=config)
    server.wait_until_over(match)
    open_match(page, server, match, frame=0)
    for name, viewer, hexes_in_fog, seen in [
        ("Random bot #1", "0", 49 - 14, {"A", "ally"}),
        ("Random bot #2", "1", 49 - 3, {"E"}),
        ("Random bot #3", "2", 49 - 14, {"A", "ally"}),
        ("Public", "public", 49, set()),
        ("Everything", "full", 0, {"A", "ally", "E"}),
    ]:
        page.get_by_role("group", name="Viewpoint").get_by_role("button", name=name).click()
        expect(page.locator(".match")).to_have_attribute("data-viewer", viewer)
        drawn = page.locator(".hexwar [data-unit]").all()
        assert {each.get_attribute("data-unit") for each in drawn} == seen
        assert fogged(page) == hexes_in_fog

    def shape(agent_id, part):
        return unit(page, agent_id).locator(part).get_attribute("d")

    assert shape("A", ".token") == shape("ally", ".token") != shape("E", ".token")
    assert shape("A", ".pip path") != shape("ally", ".pip path")
    expect(unit(page, "A").locator(".pip")).to_be_visible()
    check_accessibility(page)


@pytest.mark.slow
def test_markup_in_a_scenario_stays_text(page, server):
    named = {"name": MARKUP, "agent_type": MARKUP, "move_type": MARKUP}
    weapons = [GUN | {"name": MARKUP, "strike_types": [MARKUP]}, FLAK | {"strike_types": [MARKUP]}]
    data = scenario(
        own(switchable_weapons=weapons, **named),
        enemy((4, 2), **named, **DUMMY),
        tank(MARKUP, (0, 6), **named, **DUMMY),
        ground={(3, 2): MARKUP},
    )
    data["terrain"] = {"plain": {MARKUP: 1}, MARKUP: {MARKUP: 2}}
    play_house(page, server, "hexwar", config={"scenario": data})
    assert next_turn(page)
    page.get_by_text("Terrain", exact=True).click()
    unit(page, "A").click()
    marked(page, 3, 2).hover()
    for part in ("readout", "bar", "unit", "costs"):
        expect(page.locator(f".hexwar .{part}")).to_contain_text(MARKUP)
    give(page, marked(page, 4, 2))
    expect(page.locator(".hexwar .log")).to_have_text(f"{MARKUP} hit {MARKUP} for 4")
    page.set_viewport_size(PHONE)
    check_accessibility(page)
    resign(page)
    expect(page.locator(".match img")).to_have_count(0)
