"""What a table says is so, and is on the screen."""

import re

import pytest
from playwright.sync_api import expect

from fogline_server.matches.referee.referee import TIMEOUTS_TO_FORFEIT
from tests.engines.hexwar.support import enemy, scenario
from tests.web import test_doudizhu as doudizhu
from tests.web import test_stage as stage
from tests.web.support import (
    PHONE,
    check_accessibility,
    next_turn,
    open_match,
    play_house,
    record_status,
    resign,
    set_speed,
)
from tests.web.tables.support import button, move, on_phone, play_person, press, status
from tests.web.test_hexwar import DUMMY

pytestmark = pytest.mark.slow

#: Deals seat 0 two lives.
STAGE_SEED = 1
#: Greedy bots play one big bomb.
DOUBLED_SEED = 22


def test_a_turn_lost_on_time_is_told_while_the_opponent_thinks(page, browsers, server):
    other = browsers.open()
    clock = {"first_move_ms": 60_000, "move_ms": 300, "bank_ms": 0}
    config = {"scenario": scenario(enemy(**DUMMY))}
    match, _ = play_person(page, other, server, "hexwar", config=config, clock=clock)
    expect(page.locator(".rules")).to_contain_text(f"{TIMEOUTS_TO_FORFEIT} such turns in a row")
    assert next_turn(page)
    page.keyboard.press("n")
    expect(page.locator(".hexwar .end").first).to_be_attached()
    page.keyboard.press("t")
    page.keyboard.press("Enter")
    told = "Your time ran out, so your turn was ended. 3 in a row forfeit the match."
    expect(status(page).get_by_text(told)).to_be_in_viewport()
    page.reload()
    expect(status(page).get_by_text(told)).to_be_in_viewport()
    check_accessibility(page)

    record_status(page)
    open_match(other, server, match)
    assert next_turn(other)
    other.keyboard.press("e")
    expect(status(page)).to_contain_text("On time")
    assert "2 times in a row. Once more, and you forfeit the match." in page.evaluate("said")


def test_pennies_names_the_pick_just_made_and_whom_it_waits_for(page, browsers, server):
    other = browsers.open()
    match, (_, name) = play_person(page, other, server, "pennies", house=["house:random"] * 2)
    open_match(other, server, match)
    note = page.locator(".pennies .choice p")
    press(button(other, "Heads"))
    move(page, lambda: press(button(page, "Heads")))
    expect(note).to_contain_text("In round 1 you picked heads")
    press(button(page, "Tails"))
    expect(note).to_have_text(f"You picked tails. Waiting for {name}.")
    expect(status(page)).to_contain_text(f"{name} to act")
    check_accessibility(page)

    press(button(page, "Resign"))
    press(page.get_by_role("dialog").get_by_role("button", name="Resign"))
    expect(status(page)).to_contain_text("You resigned")
    page.reload()
    expect(status(page)).to_contain_text("You resignedThe match goes on without you.")
    expect(button(page, "Resign")).to_be_hidden()
    resign(other)


def test_stage_covers_one_live_with_one_heart_and_keeps_the_status_in_view(page, server):
    member, live = stage.DUO["cards"]
    cards = stage.DUO | {
        "cards": [member | {"name": "Singer"}, live | {"name": "Song", "needs": {"red": 1}}],
        "decks": {"Duo": {"<b>": 48, "2": 12}},
    }
    config = {"cards": cards, "force_start_order": 0}
    if on_phone(page):
        page.set_viewport_size(PHONE | {"height": 664})  # what a phone's browser leaves
    play_house(page, server, "stage", bot="idle", seed=f"{STAGE_SEED:032x}", config=config)
    set_speed(page)
    assert next_turn(page)
    press(page.locator(".hand .member").first)
    move(page, lambda: press(page.get_by_role("button", name="Play centre")))
    expect(page.locator(".hand .coverage").first).to_have_text("Covered")
    for _ in range(2):
        press(page.locator(".hand .live").first)
        move(page, lambda: page.keyboard.press("s"))
    expect(page.locator(".near .lives .coverage")).to_have_text(["Covered", "1 short"])

    press(page.locator(".hand .member").first)
    page.locator(".hand").evaluate("hand => hand.scrollIntoView({block: 'end'})")
    refusal = status(page).get_by_text("That costs 2 energy")
    for part in (refusal, page.get_by_role("timer"), status(page).get_by_text("Pick a card")):
        expect(part).to_be_in_viewport(ratio=1)
    expect(page.locator(".hand .chosen")).to_be_in_viewport(ratio=0.7)
    uncovered = """it => {
        const { x, y } = it.getBoundingClientRect();
        return document.elementFromPoint(x + 9, y + 2) === it;
    }"""
    assert button(page, "Pass").evaluate(uncovered)
    for topic in ("gain 1 energy", "draw a card", "expire", "one play a slot", "Equal totals"):
        expect(page.locator(".rules")).to_contain_text(topic)
    check_accessibility(page)


def test_doudizhu_says_what_cards_lack_and_what_is_at_stake(page, server):
    play_house(page, server, "doudizhu", seed=doudizhu.SEED)
    assert next_turn(page)
    set_speed(page)
    hand, top_of = page.locator(".own-hand"), "it => it.getBoundingClientRect().top + scrollY"
    top = hand.evaluate(top_of)
    for picks, reason in (
        ("3335", "a triple carries a pair, never a single card"),
        ("3456", "a straight needs at least 5 cards in a row"),
    ):
        for place, rank in enumerate(picks):
            card = doudizhu.cards(page, rank).nth(picks[:place].count(rank))
            press(card, position=doudizhu.CORNER)
        doudizhu.expect_picked(page, picks, f"Not a combination: {reason}")
        assert hand.evaluate(top_of) == pytest.approx(top, abs=1)
        press(button(page, "Clear"))
    expect(page.locator(".doudizhu.score")).to_contain_text("The stake is 1. Each farmer wins")
    resign(page)
    expect(page.locator(".doudizhu.score")).to_contain_text("nobody scores")


@pytest.fixture(scope="module")
def doubled_match(shared_servers):
    server = shared_servers("sqlite")
    match = server.start_match("doudizhu", ["house:greedy"] * 4, seed=f"{DOUBLED_SEED:032x}")
    server.wait_until_over(match)
    return match


def test_doudizhu_explains_the_final_scores(page, server, doubled_match):
    landlord, farmer, *_ = map(int, server.get(f"/matches/{doubled_match}")["result"]["scores"])
    open_match(page, server, doubled_match, frame=999)
    shares = f"{landlord:+} for the landlord, {farmer:+} a farmer".replace("-", "−")
    for part in ("The stake is 1, doubled to 2 by 1 big bomb.", shares):
        expect(page.locator(".doudizhu.score")).to_contain_text(part)


@pytest.mark.parametrize(("game", "note"), [("hexwar", ".secret"), ("lux", ".placard")])
def test_a_spectator_is_told_what_is_hidden_until_the_end(page, browsers, server, game, note):
    player = browsers.open()
    open_match(page, server, play_house(player, server, game, bot="random"))
    expect(page.locator(note)).to_contain_text("shown when the match ends")
    resign(player)
    expect(page.locator(note)).to_contain_text("Choose a player's, or Everything.")
    expect(page.locator(note)).not_to_contain_text(re.compile("hidden|ends"))
    press(button(page, "Everything"))
    expect(page.locator(note)).to_be_hidden()
