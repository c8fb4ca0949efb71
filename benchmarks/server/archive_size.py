"""How large a tournament's archive is, and how long it takes, for a match of each game.

python -m benchmarks.server.archive_size
"""

import io
import time
import zipfile

from benchmarks.server.support import fresh_server
from fogline_engines import game_names, get_game
from tests.harness import ADMIN_TOKEN
from tests.server.contests.tournament.support import create, finished

MATCHES = 4


def measure(server, game):
    facts = server.get(f"/games/{game}")
    seats, bot = facts["seats"]["default"], f"house:{get_game(game).default_house_bot}"
    entrants = [{"name": f"Bot {number}", "bot": bot} for number in range(seats)]
    length = {"games" if seats == 2 else "rounds": MATCHES}
    cup = create(server, game=game, config={}, seats=seats, entrants=entrants, **length)
    played, cells = finished(server, cup)["decided"], []
    for viewpoints in ("one", "all", "one"):  # the first warms the workers up
        began = time.perf_counter()
        path = f"/tournaments/{cup['id']}/archive?viewpoints={viewpoints}"
        zipped = server.request("GET", path, ADMIN_TOKEN).raise_for_status().content
        took = time.perf_counter() - began
        files = zipfile.ZipFile(io.BytesIO(zipped)).infolist()
        size = sum(file.file_size for file in files if file.filename.startswith("data/matches/"))
        cells.append(f"{viewpoints}: {size / played / 1000:.0f} kB, {took / played:.2f} s")
    print(game, *cells[1:], sep="\t", flush=True)


if __name__ == "__main__":
    with fresh_server() as site:
        for name in game_names():
            measure(site, name)
