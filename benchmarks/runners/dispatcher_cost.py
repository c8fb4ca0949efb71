"""The CPU time of one round of the dispatcher, with many uploaded bots. No match is played.

python -m benchmarks.runners.dispatcher_cost [--bots 2000]
"""

import argparse
import asyncio
import statistics
import tempfile
import time
from datetime import UTC, datetime, timedelta

from fogline_server.contests.dispatcher import Dispatcher
from fogline_server.contests.ladder.ratings import Rating
from fogline_server.contests.tournament.roster import parse_entry
from fogline_server.contests.tournament.service import Tournaments
from fogline_server.contests.tournament.settings import MAX_ENTRANTS, TournamentSettings
from fogline_server.matches.bus import Bus
from fogline_server.settings import Settings
from fogline_server.store.contests import ratings
from fogline_server.store.database import open_database
from fogline_server.store.runners import runners
from fogline_server.store.submissions import policy, submissions, uploaded_bots
from fogline_server.submissions.model import Submission

ROUNDS = 9


def add_submissions(connection, names, number, status):
    now = datetime.now(UTC)
    for name in names:
        about = {"game": "lux", "filename": "bot.py", "hash": name, "size": 1, "has_file": True}
        own = {"bot": name, "number": number, "status": status, "submitted_by": name}
        row = Submission(**about, **own, submitted_at=now).model_dump()
        submissions.add(connection, row | {"aborted_checks": 0, "check_after": now})


def fill_ladder(connection, names):
    add_submissions(connection, names, 1, "passed")
    for name in names:
        uploaded_bots.ensure(connection, name, "lux")
        uploaded_bots.amend(connection, name, "lux", active=1)
    rated = (
        Rating(player=n, version="#1", mu=i % 50, recent=[0.1] * 30) for i, n in enumerate(names)
    )
    ratings.save(connection, "lux", [each.model_dump(mode="json") for each in rated], [])
    policy.save(connection, {"ladder_pace": None})
    runners.ensure(connection, "runner")


async def measure(database, settings, count):
    bus, names = Bus(), [f"team-{number}" for number in range(count)]
    dispatcher, tournaments, slots = (
        Dispatcher(database, bus, settings),
        Tournaments(database, bus),
        0,
    )

    async def report(what, freed):
        nonlocal slots
        times = []
        for _ in range(ROUNDS):
            slots += freed
            await database.write(runners.add_instance, "instance", "runner", slots)
            began = time.process_time()
            await dispatcher.step()
            times.append(time.process_time() - began)
        print(f"{1000 * statistics.median(times):6.1f} ms  {what}")

    cup = TournamentSettings(name="Cup", game="lux", deadline=datetime.now(UTC) + timedelta(1))
    groups = [names[first : first + MAX_ENTRANTS] for first in range(0, count, MAX_ENTRANTS)]
    for group in groups:
        await tournaments.create(cup, [parse_entry("", name, "", "", None) for name in group])
    await database.write(fill_ladder, names)
    await report(f"{len(groups)} tournaments wait for their deadline, and no slot is free", 0)
    await report(f"also a ladder of {count:,}, and one free slot", 1)
    await report("the same, with ten free slots", 10)
    await database.write(add_submissions, names, 2, "queued")
    await report(f"also {count:,} entry checks are queued, and one slot is free", 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bots", type=int, default=2000)
    with tempfile.TemporaryDirectory() as folder:
        settings = Settings(data_dir=folder, database_url=None)
        with open_database(settings.database) as database:
            asyncio.run(measure(database, settings, parser.parse_args().bots))


if __name__ == "__main__":
    main()
