"""`kill -9` at random moments under load, then all that the bots saw against what is stored.

python -m benchmarks.server.kill_rounds [--rounds 200] [--postgres]
"""

import argparse
import asyncio
from contextlib import ExitStack

from benchmarks.server.support import fresh_server
from tests.forking import Forker
from tests.guarantees.faults.kills import kill_rounds
from tests.harness import Process
from tests.services import Postgres


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=200)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--postgres", action="store_true")
    options = parser.parse_args()
    Process.forker = Forker()  # or most of the run would go on imports
    with ExitStack() as stack:
        url = stack.enter_context(Postgres()).new_database() if options.postgres else ""
        server = stack.enter_context(fresh_server(database_url=url))
        moves = asyncio.run(kill_rounds(server, options.rounds, options.seed))
    print(f"{options.rounds} kills; all {moves:,} acknowledged moves are stored as they were sent.")
    print("Every view shown agrees with the record, and no clock ran out.")


if __name__ == "__main__":
    main()
