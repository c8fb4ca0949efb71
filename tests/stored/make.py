"""Make this version's fixtures: `python -m tests.stored.make`. See docs/contributing.md."""

import asyncio
import gzip
import shutil
import sqlite3
import tempfile
from contextlib import AsyncExitStack, closing
from importlib.metadata import version
from pathlib import Path

import httpx
import orjson

from fogline_engines import all_games
from fogline_engines.training.series import has_series
from tests.harness import ADMIN_TOKEN, ROOT, Server
from tests.polling import eventually
from tests.server.contests.tournament.support import create, finished
from tests.services import Postgres
from tests.stored.documented import PARTS, describe_part
from tests.stored.dumps import dump
from tests.stored.interface import describe
from tests.stored.releases import HERE, PASSWORD, frame_digests

DAY_MS = 86_400_000
NO_CLOCK = {"move_ms": DAY_MS, "first_move_ms": DAY_MS}


async def play(server, bots, match, moves, *, resign):
    """The bots make this many moves between them, and then the last may resign."""
    async with AsyncExitStack() as stack:
        sockets = [await stack.enter_async_context(server.socket(token)) for token in bots.values()]

        async def say(socket, kind, **fields):
            await socket.send(kind, match=match, id=1, **fields)
            heard = [await socket.receive()]
            while heard[-1]["type"] != "ack":
                assert heard[-1]["type"] != "error", heard[-1]
                heard.append(await socket.receive())
            return [each for each in heard if each.get("match") == match]

        while moves > 0:
            for socket in sockets:
                if (turn := (await say(socket, "watch"))[-1])["type"] == "turn":
                    await say(
                        socket, "act", turn=turn["turn"], action=turn.get("legal", [None])[-1]
                    )
                    moves -= 1
        for socket in sockets if resign else ():
            if (await say(socket, "watch"))[-1]["type"] != "end":
                await say(socket, "resign")


async def fill(server, folder):
    """Returns what a test must know of the database that this leaves."""
    guest, cookie = server.guest("Zoë")
    account, session = server.guest("李")
    server.request("PUT", "/me/password", session, json={"password": PASSWORD}).raise_for_status()
    bots = {f"bot {n}": server.post("/bots", session, name=f"bot {n}")["token"] for n in range(5)}

    async def among_bots(game, moves, resign, seats=None, **options):
        seated = dict(list(bots.items())[: seats or game.seats.default])
        match = server.start_match(game.name, list(seated), clock=NO_CLOCK, **options)
        await play(server, seated, match, moves, resign=resign)
        return match

    over, live, series = [], [], []
    for game in all_games():
        config = game.sample_configs[-1]
        seats = game.seat_range(game.read_config(config)).default
        house = [f"house:{game.default_house_bot}"] + ["house:random"] * (seats - 1)
        played = server.start_match(game.name, house, config=config, rated=True)
        resigned = await among_bots(game, 6, True, rated=True)
        for ending, match in (("played", played), ("resigned", resigned)):
            assert server.wait_until_over(match)["status"] == "finished"
            file = server.request("GET", f"/matches/{match}/replay").raise_for_status().content
            (folder / f"{game.name}-v{game.rules_version}-{ending}.fogline").write_bytes(file)
            over.append(match)
        if has_series(game):
            series.append(await among_bots(game, 6, True, games=2))
            over.append(f"{series[-1]}.1")
    over.append(server.request("POST", "/replays", content=file).raise_for_status().json()["id"])
    entrants = [{"name": name, "bot": "house:random"} for name in ("Ann", "Ben", "Cy")]
    tournament = f"/tournaments/{finished(server, create(server, entrants=entrants))['id']}"
    scheduled = create(server, entrants=entrants, start="manual")["id"]
    lobby = server.post("/lobbies", ADMIN_TOKEN, game="stage", seats=[guest, None])["id"]
    for game in all_games():
        live.append(await among_bots(game, 3, False))
        if has_series(game):
            live.append(await among_bots(game, 3, False, games=2))
    eventually(lambda: not any(ladder["behind"] for ladder in server.get("/ladders")))

    routes = [
        "/matches?limit=200",
        f"/lobbies/{lobby}",
        f"/tournaments/{scheduled}",
        *(f"/players/{name}" for name in (guest, account, "bot 0")),
        *(f"/matches/{match}" for match in (*over, *series, *live)),
        *(f"/matches/{match}/{part}" for match in over for part in ("moves", "ratings")),
        *(tournament + part for part in ("", "/standings", "/pairings")),
        *(f"/ladders/{game.name}{part}" for game in all_games() for part in ("", "/players/bot 0")),
    ]
    answers = {
        route: server.request("GET", route, ADMIN_TOKEN).raise_for_status().json()
        for route in routes
    }
    frames = {
        match: {
            str(viewer): frame_digests(server, match, viewer)
            for viewer in answers[f"/matches/{match}"]["viewers"]
        }
        for match in (*over, *live)
        if "games" not in answers[f"/matches/{match}"]
    }
    people = {"guest": guest, "cookie": str(cookie), "account": account, "bots": bots}
    waiting = {"live": live, "lobby": lobby, "scheduled": scheduled}
    return {**people, **waiting, "over": over, "answers": answers, "frames": frames}


def pack(path, contents):
    path.write_bytes(gzip.compress(contents, mtime=0))


def write_interface(server, folder):
    parts = {
        "interface.json": describe(httpx.get(f"{server.url}/openapi.json", timeout=60).json()),
        "documented.json": {part: describe_part(part, server) for part in PARTS},
    }
    for name, facts in parts.items():
        (folder / name).write_bytes(orjson.dumps(facts, option=orjson.OPT_INDENT_2))


def write_sqlite(scratch, folder):
    """With the replay files and the interface, which are the same on any database."""
    with Server(scratch) as server:
        pack(folder / "facts.json.gz", orjson.dumps(asyncio.run(fill(server, folder))))
        write_interface(server, folder)
        server.stop()
    with closing(sqlite3.connect(scratch / "data" / "fogline.db")) as database:
        database.execute("VACUUM INTO ?", [str(scratch / "whole.db")])
    pack(folder / "fogline.db.gz", (scratch / "whole.db").read_bytes())


def write_postgres(scratch, folder):
    with Postgres() as postgres:
        url = postgres.new_database()
        with Server(scratch, database_url=url) as server:
            facts = asyncio.run(fill(server, scratch))
            server.stop()
        pack(folder / "postgres-facts.json.gz", orjson.dumps(facts))
        pack(folder / "postgres.sql.gz", dump(url))


def copy_programs(folder):
    ignored = shutil.ignore_patterns("__pycache__", "*.fogline", "lux_weights.*")
    shutil.copytree(ROOT / "examples", folder / "examples", ignore=ignored)
    shutil.copy(ROOT / "docs" / "adding-a-game.md", folder)


def main():
    release = HERE / version("fogline")
    with tempfile.TemporaryDirectory() as name:
        scratch, folder = Path(name), Path(name) / "release"
        folder.mkdir()
        write_postgres(scratch, folder)
        write_sqlite(scratch, folder)
        copy_programs(folder)
        shutil.copytree(folder, release, dirs_exist_ok=True)
    print(f"Wrote {release}")


if __name__ == "__main__":
    main()
