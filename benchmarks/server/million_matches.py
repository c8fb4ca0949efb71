"""How long lists and leaderboards take to answer with a million stored matches.

python -m benchmarks.server.million_matches [--postgres]

The matches are copies of one real row, without moves, since no list reads those.
"""

import argparse
import random
import statistics
import time
from contextlib import ExitStack
from itertools import product

import httpx
import sqlalchemy as sa

from benchmarks.server.support import fresh_server
from fogline_server.contests.ladder.ratings import Change, Rating
from fogline_server.settings import Settings
from fogline_server.store import tables
from fogline_server.store.contests import tables as contest_tables
from tests.services import Postgres

BOTS = [f"bot{number}" for number in range(10_000)]
#: One plays half of all matches, none of them Hexwar, which is the worst case for its filters.
BUSIEST, RARE_GAME = "house:random", "hexwar"
MATCHES_PER_INSERT = 20_000


def rows_of(number, model, chance):
    """For each table, the rows of one rated match."""
    players, game = chance.sample(BOTS, 2), chance.choice(["lux", "lux", "pennies"])
    if number % 2:
        players[1] = BUSIEST
    elif number % 5000 == 0:
        game = RARE_GAME
    match, status = f"m{number}", "aborted" if number % 997 == 0 else "finished"
    facts = {"number": number, "id": match, "game": game, "players": players, "status": status}
    yield tables.matches, model | facts
    entry = {"match_id": match, "game": game, "sequence": number}
    yield contest_tables.rated_matches, entry | {"arranged_by": "ladder", "versions": ["", ""]}
    for player in players:
        yield tables.participants, {"player": player, "match_number": number, "game": game}
        own = {"player": player, "sequence": number}
        numbers = dict.fromkeys(["mu", "sigma", "rating", "change"], 1.0)
        change = Change(**own, **numbers, match=match, at=None, version="", verdict="win")
        yield contest_tables.rating_changes, own | {"game": game, "document": change.model_dump()}


def fill(engine, count):
    chance = random.Random(0)
    with engine.begin() as connection:
        model = dict(connection.execute(tables.matches.select()).mappings().one())
        for first in range(2, count + 1, MATCHES_PER_INSERT):
            pending = {}
            for number in range(first, min(first + MATCHES_PER_INSERT, count + 1)):
                for table, row in rows_of(number, model, chance):
                    pending.setdefault(table, []).append(row)
            for table, rows in pending.items():
                connection.execute(table.insert(), rows)
        ratings = []
        for game, player in product(("lux", "pennies"), (*BOTS, BUSIEST)):
            rating = Rating(player=player, mu=chance.gauss(25, 5), recent=[1.0] * 30).model_dump()
            columns = {name: rating[name] for name in ("player", "version", "current", "rating")}
            ratings.append(columns | {"game": game, "document": rating})
        connection.execute(contest_tables.ratings.insert(), ratings)
        if engine.dialect.name == "postgresql":
            connection.exec_driver_sql("ANALYZE")  # as its autovacuum would have by now


def paths(count):
    filters = product(
        ["", "game=lux", f"game={RARE_GAME}"],
        ["", "player=bot7", f"player={BUSIEST}"],
        ["", "status=live", "status=finished", "status=aborted"],
        ["", f"before={count // 2}"],
    )
    yield from ("/matches?" + "&".join(filter(None, chosen)) for chosen in filters)
    yield from ("/ladders", "/ladders/lux", "/ladders/lux?offset=9900", "/lobbies", "/tournaments")
    yield from (f"/ladders/lux/players/{player}" for player in ("bot7", BUSIEST))


def milliseconds(client, path):
    began = time.perf_counter()
    client.get(path).raise_for_status()
    return 1000 * (time.perf_counter() - began)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=1_000_000)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).new_database() if options.postgres else ""
        server = stack.enter_context(fresh_server(database_url=url))
        server.wait_until_over(server.start_match("pennies", [BUSIEST] * 2))
        server.stop()
        engine = sa.create_engine(Settings(**server.settings).database)
        fill(engine, options.matches)
        engine.dispose()
        server.start()
        client = stack.enter_context(httpx.Client(base_url=f"{server.url}/api/v1"))
        times = {
            path: statistics.median(milliseconds(client, path) for _ in range(9))
            for path in paths(options.matches)
        }
    print(f"{options.matches:,} matches, {len(BOTS):,} rated players; the median of 9 requests")
    print(f"{statistics.median(times.values()):6.1f} ms  the median of {len(times)} lists")
    for path in sorted(times, key=times.get, reverse=True)[:5]:
        print(f"{times[path]:6.1f} ms  {path}")


if __name__ == "__main__":
    main()
