"""A CFR policy for Kuhn poker plays itself through a server. The first player's value is −1/18."""

import argparse
import asyncio
import math
import statistics
from itertools import count

import pyspiel

from benchmarks.server.support import fresh_server
from examples.kuhn_cfr_bot import Equilibrium, solved
from fogline_client import Client
from fogline_engines import Seed, get_game
from tests.harness import ADMIN_TOKEN

GAME, AT_ONCE = "openspiel.kuhn_poker", 10


async def first_players_scores(server, matches):
    """The deals and the bots' draws are seeded, so every run gives the same scores."""
    scores = {}

    class Seeded(Equilibrium):
        def start(self, match):
            self.seed = int(match.seed_hash, 16) + match.seat
            super().start(match)

    async with (
        Client(server.url, ADMIN_TOKEN) as organizer,
        server.player(Seeded) as (_, first),
        server.player(Seeded) as (_, second),
    ):

        async def table():
            while (seed := next(numbers)) < matches:
                seats = [first.name, second.name]
                lobby = await organizer.create_lobby(GAME, seats, seed=f"{seed:032x}")
                result = (await first.play_match(lobby["match"])).result
                assert result["reason"] == "played_out"
                scores[seed] = result["scores"][0]

        numbers = count()
        await asyncio.gather(*(table() for _ in range(AT_ONCE)))
    return [scores[seed] for seed in range(matches)]


def interval(scores):
    """At 95%."""
    mean, error = statistics.fmean(scores), statistics.stdev(scores) / math.sqrt(len(scores))
    return mean - 1.96 * error, mean + 1.96 * error


def exact_values(matches):
    """The policy's expected score as first player: over all deals, and over those of the run."""
    game = get_game(GAME)
    config = game.config_model()
    dealt = [game.start(config, Seed.of(seed), [None] * 2).spiel for seed in range(matches)]
    theirs = dealt[0].get_game()

    def value(state):
        return pyspiel.expected_returns(state, solved(str(theirs)), -1, True)[0]

    return value(theirs.new_initial_state()), statistics.fmean(map(value, dealt))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--matches", type=int, default=20_000)
    with fresh_server(games=GAME) as server:
        scores = asyncio.run(first_players_scores(server, parser.parse_args().matches))
    low, high = interval(scores)
    print(f"{len(scores):,} matches: mean {statistics.fmean(scores):+.4f}")
    print(f"95% interval {low:+.4f} to {high:+.4f}; −1/18 is {-1 / 18:+.4f}")
    print(
        "exactly {:+.5f} over all deals, and {:+.4f} over these".format(*exact_values(len(scores)))
    )


if __name__ == "__main__":
    main()
