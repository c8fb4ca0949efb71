"""Makes the pictures in docs/screenshots: `python -m tests.web.screenshots`."""

import io
import json
import tempfile
from pathlib import Path

from PIL import Image
from websockets.sync.client import connect

from fogline_engines import Chance, Seed, get_game
from tests.harness import ROOT, Person, Server, bearer
from tests.web.support import Browsers, chromium, next_turn, open_match

FOLDER = ROOT / "docs" / "screenshots"
SEED = "0" * 31 + "5"
#: The person's turn at which each game is pictured. Any other game's is its first.
TURNS = {"doudizhu": 3, "hexwar": 14, "lux": 160, "pennies": 9, "stage": 14}
#: A button to press first, so that the picture shows a choice being made.
GESTURES = {"doudizhu": "Hint", "hexwar": "Next unit"}
REPLAY_FRAME = 262


def guest(server, name):
    return Person.of(server.request("POST", "/guests", json={"name": name}))


def play_into(server, person, facts):
    """A match against the house, whose strongest bot also makes the person's first moves."""
    game, bot = get_game(facts["name"]), get_game(facts["name"]).default_house_bot
    seats = [server.get("/me", person)["name"], *[f"house:{bot}"] * (facts["seats"]["default"] - 1)]
    match = server.post("/lobbies", person, game=game.name, seats=seats, seed=SEED)["match"]
    url = f"{server.url.replace('http', 'ws', 1)}/api/v1/ws"
    with connect(url, additional_headers=bearer(person), max_size=None) as socket:
        for message in map(json.loads, socket):
            if message.get("match") != match:
                continue
            assert message["type"] not in ("end", "error"), f"{game.name}: {message}"
            if message["type"] == "start":
                player = game.house_bot(bot)(message["config"], 0, Chance(Seed.of(SEED)))
            if "view" in message:
                player.observe(message["view"])
            if message["type"] == "turn":
                if message["turn"] == TURNS.get(game.name, 0):
                    break
                action = player.act(message["view"], message.get("legal"))
                act = {"type": "act", "match": match, "turn": message["turn"], "action": action}
                socket.send(json.dumps(act, default=lambda array: array.tolist()))
    return match


def save(page, path, whole=False):
    page.evaluate("Promise.all([...document.images].map((image) => image.decode()))")
    picture = Image.open(io.BytesIO(page.screenshot(animations="disabled", full_page=whole)))
    picture.save(path, quality=85, method=6)
    print(f"{path}: {path.stat().st_size // 1024} KiB")


def take_pictures(server, folder):
    games = [facts for facts in server.get("/games") if facts["has_script"]]
    shows = {}
    for facts in games:
        seats = [f"house:{get_game(facts['name']).default_house_bot}"] * facts["seats"]["default"]
        shows[facts["name"]] = server.start_match(facts["name"], seats, seed=SEED)
        server.wait_until_over(shows[facts["name"]])
    for name, game in [("Grace", "doudizhu"), ("Alan", "hexwar"), ("Emmy", "lux")]:
        server.post("/lobbies", guest(server, name), game=game)

    with chromium() as browser:
        browsers = Browsers(browser)
        names = ["Ada", "Kurt", "Sofia", "Blaise", "Mei"]
        for number, facts in enumerate(games):
            person = guest(server, names[number] if number < len(names) else None)
            match = play_into(server, person, facts)
            page = browsers.open(reduced_motion="reduce")
            cookie = {"name": "fogline_session", "value": person, "url": server.url}
            page.context.add_cookies([cookie])
            open_match(page, server, match)
            assert next_turn(page)
            if facts["name"] in GESTURES:
                page.get_by_role("button", name=GESTURES[facts["name"]]).click()
                page.wait_for_timeout(1000)  # the game's advisor answers
            page.locator(".clock b:not(:empty)").wait_for()
            save(page, folder / f"{facts['name']}.webp")
            page.close()

        page = browsers.open(color_scheme="dark")
        open_match(page, server, shows["lux"], viewer="full", frame=REPLAY_FRAME)
        page.wait_for_load_state("networkidle")
        save(page, folder / "replay.webp", whole=True)

        page = browsers.open()
        page.goto(server.url)
        page.get_by_role("region", name="Recent results").get_by_role("listitem").first.wait_for()
        save(page, folder / "home.webp", whole=True)
        assert browsers.errors == []


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as data, Server(Path(data)) as running:
        take_pictures(running, FOLDER)
